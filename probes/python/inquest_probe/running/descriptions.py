"""How a report words a stand-in."""

from __future__ import annotations

from typing import Any

from .state import UNKNOWN


def describe_stand_in(state: Any) -> str:
    """A stand-in, with what it turned out to be."""
    if (value := state.value()) is not UNKNOWN:
        return f"<object equal to {state.world.show(value)}>"
    prefix, facts = f"{state.path}?", []
    for key, choice in list(state.world.choices.items()):
        question, answer = key.removeprefix(prefix), choice["value"].get("value")
        if key.startswith(prefix) and question not in ("type", "value", "omitted") and "?" not in question:
            words = {"truth": str(answer).lower(), "length": f"length {answer}"}.get(question)
            facts.append(words or (question if answer is True else f"not {question}" if answer is False else ""))
    if held := state.world.choices.get(f"{prefix}type"):
        facts = [fact for fact in facts if not fact.startswith("isinstance")]
        return f"<{', '.join([held['value']['value'].split()[0] + ' object', *filter(None, facts)][:5])}>"
    kind = (
        f"{state.maker.path} object" if state.maker and state.maker.path.rpartition(".")[2][:1].isupper() else "object"
    )
    return f"<{', '.join([kind, *filter(None, facts)][:5])}>"
