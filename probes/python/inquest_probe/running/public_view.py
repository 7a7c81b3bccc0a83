"""Sees an object of the user's own class as its callers do: by its public fields, and what its methods answer."""

from __future__ import annotations

import copy
import inspect
from collections import deque
from itertools import islice
from typing import Any

from ..adapters import Parts
from ..channel import Message
from .construction import Construction
from .spelling import parts_of, snapshot

_PROTOCOLS = {"__len__": "len", "__iter__": "list", "__str__": "str", "__bool__": "bool"}
_MOST_READERS = 24
_MOST_ITEMS = 100


class PublicView:
    def __init__(self, construction: Construction, module_name: str, words: set[str]) -> None:
        self._construction = construction
        self._module_name = module_name
        self._words = words

    def of(self, value: Any, key: str) -> Message | str:
        seen = snapshot(value, self._public_parts)
        if isinstance(seen, dict) and self._is_own(value):
            with self._construction.aside():
                seen["entries"] += self._answers(value, key)
        return seen

    def _is_own(self, value: Any) -> bool:
        return bool(type(value).__module__ == self._module_name)

    def _public_parts(self, value: Any) -> str | Parts:
        parts = parts_of(value)
        if isinstance(parts, str) or not self._is_own(value):
            return parts
        return parts[0], [(label, part) for label, part in parts[1] if not label.startswith("_")]

    def _answers(self, value: Any, key: str) -> list[list[Any]]:
        kind = type(value)
        members = {name: inspect.getattr_static(kind, name, None) for name in sorted(self._words)}
        properties = [name for name, each in members.items() if isinstance(each, property) and name[0] != "_"]
        protocols = [name for name in _PROTOCOLS if inspect.isfunction(members.get(name))]
        answers = []
        for name in [*properties, *protocols, *self._construction.public_methods(kind)][:_MOST_READERS]:
            label = name if name in properties else f"{name}()"
            try:
                # A method may change the object, and the next one should not see that.
                answer = getattr(_shallow_twin(value), name)
                if name not in properties:
                    arguments, keywords, given = self._construction.arguments_for(answer, f"{key}<then {name}>", True)
                    label = f"{name}({given})"
                    answer = answer(*arguments, **keywords)
                answers.append([label, snapshot(_drained(answer), self._public_parts)])
            except Exception as error:
                answers.append([label, f"(raises {type(error).__name__})"])
        return answers


def _shallow_twin(value: Any) -> Any:
    twin = copy.copy(value)
    fields = getattr(twin, "__dict__", {})
    fields.update(
        {name: copy.copy(each) for name, each in fields.items() if isinstance(each, (list, dict, set, deque))}
    )
    return twin


def _drained(answer: Any) -> Any:
    if inspect.iscoroutine(answer):
        try:
            answer.send(None)
        except StopIteration as end:
            return end.value
    return list(islice(answer, _MOST_ITEMS)) if hasattr(type(answer), "__next__") else answer
