"""Sees an object of the project's own class as its callers do: by its public fields, and what its methods answer."""

from __future__ import annotations

import contextlib
import functools
import inspect
from itertools import islice
from typing import Any

from ..channel import Message
from .construction import Construction
from .draws import Draws
from .spelling import is_stand_in, snapshot
from .world import Stopped

_MOST_READERS = 16
# None at first, since what shows at once makes the better witness.
_LATER_CALLS = (0, 1, 2, 4)
_MOST_ROUNDS = 4
_MOST_ITEMS = 100


def add_public_views(
    construction: Construction, state: Message, result: Any, variables: Message, has_failed: bool
) -> None:
    program = construction.world.program
    given = {key: each for key, each in construction.objects.items() if "<" not in key}
    shared = {name: each for name, each in variables.items() if name in program.words}
    state["result"] = _public_view(construction, result, "result")
    for key, each in {**shared, **given}.items():
        is_built = not (has_failed and construction.sources.get(key) == [])
        if not is_built or is_stand_in(each) or not construction.is_own(type(each)):
            continue
        last, seen = snapshot(each), _public_view(construction, each, key)
        if not (isinstance(seen, dict) and isinstance(last, dict)):
            continue
        if key not in program.parameters:
            # The other version may never have asked for this one, so only what was done to it counts.
            first = construction.first_seen.get(key, last)["entries"]
            altered = [entry for entry in last["entries"] if entry not in first]
            seen["entries"] = altered + [entry for entry in seen["entries"] if entry[0].endswith(")")]
        # The engine takes the entries of a snapshot that is named after its key for places of their own.
        state["arguments"][key] = {**seen, "type": key}
        state["altered"].pop(key, None)


def _public_view(construction: Construction, value: Any, key: str) -> Message | str:
    """It calls the object's methods, which may change it. So nothing else is looked at afterwards."""
    seen = snapshot(value)
    if not (isinstance(seen, dict) and construction.is_own(type(value))):
        return seen
    changing, draws = construction.world.program.changing_methods, Draws(construction, key, key)
    members = construction.public_members(type(value))
    methods = construction.public_methods(type(value))
    readers = [name for name, each in members.items() if isinstance(each, (property, functools.cached_property))]
    readers += [name for name in methods if name not in changing]
    readers = sorted(sorted(readers, key=lambda name: draws.world.chance(name))[:_MOST_READERS], key=readers.index)
    commands = [name for name in methods if name in changing]
    answering = {*readers, *construction.world.program.answering_methods}
    count = draws.pick("later calls", _LATER_CALLS) if commands else 0
    later = [draws.any_of(f"later {turn}", commands) for turn in range(count)]
    # In the end, each method is asked about each value that the object has met.
    rounds = range(min(_MOST_ROUNDS, max(map(len, construction.given.values()), default=1)) + 1 if later else 0)
    calls: list[tuple[str, int | None]] = [(name, 0) for name in readers]
    calls += [(name, None) for name in later]
    calls += [(name, turn) for turn in rounds for name in (*readers, *commands) if name in answering][:_MOST_READERS]
    answers: dict[str, Any] = {}
    made: list[str] = []
    # A version that runs out of steps gives fewer answers, and only those that both gave are compared.
    with contextlib.suppress(Stopped):
        for name, reuses in calls:
            own = f"{key}<then {name}{'' if reuses is not None else f' {len(made)}'}>"
            label, answer = _answer(construction, value, name, own if name in methods else None, reuses)
            answers.setdefault(f"{label} after {', '.join(made)}" if made else label, answer)
            made += [label] if name in commands else []
    return {**seen, "entries": [*seen["entries"], *map(list, answers.items())]}


def _answer(construction: Construction, value: Any, name: str, key: str | None, reuses: int | None) -> tuple[str, Any]:
    """A property has no `key`."""
    label, world = f"{name}()" if key else name, construction.world
    muted, world.muted = world.muted, False
    try:
        with construction.aside() as effects:
            answer = getattr(value, name)
            if key:
                arguments, keywords, given = construction.arguments_for(answer, key, reuses)
                label = f"{name}({given})"
                answer = answer(*arguments, **keywords)
            seen = snapshot(_drained(answer))
    except (Exception, SystemExit) as error:
        return label, f"(raises {type(error).__name__})"
    finally:
        world.muted = muted
    calls = [[f"call {n}", {"type": each["target"], "entries": each["arguments"]}] for n, each in enumerate(effects, 1)]
    return label, {"type": "outcome", "entries": [["result", seen], *calls]} if calls else seen


def _drained(answer: Any) -> Any:
    if inspect.iscoroutine(answer):
        try:
            answer.send(None)
        except StopIteration as end:
            return end.value
    return list(islice(answer, _MOST_ITEMS)) if hasattr(type(answer), "__next__") else answer
