"""Looks at values one level at a time, and tells of each object when it is new or has changed."""

from __future__ import annotations

import sys
from collections import deque
from enum import Enum
from itertools import islice
from types import (
    AsyncGeneratorType,
    BuiltinFunctionType,
    CoroutineType,
    FunctionType,
    GeneratorType,
    MethodType,
    ModuleType,
)
from typing import Any, Union

from ..adapters import Sight, adapted_sight
from ..channel import Message
from ..project import Project
from ..show import shorten, show

Shown = Union[str, int]

_MOST_PARTS = 30
_MOST_OBJECTS_A_LOOK = 25
_PLAIN = {type(None), bool, int, float, complex, str, bytes}
_CODE = (FunctionType, BuiltinFunctionType, MethodType, type)
# Holding one of these would put off its clean-up, and the warning that it was never awaited.
_FLEETING = (GeneratorType, CoroutineType, AsyncGeneratorType)
_SEQUENCES = (list, tuple, deque)


class Sightings:
    def __init__(self, project: Project, events: list[Message]) -> None:
        self._project = project
        self._events = events
        # Each object is held, or another could take its id.
        self._numbers: dict[int, tuple[int, object]] = {}
        self._latest: dict[int, tuple[int, Message]] = {}
        self._files: dict[int, str | None] = {}
        self._waiting: list[tuple[int, object]] = []

    def note(self, value: object) -> Shown:
        """A plain value's text, or an object's number. The object is looked at in the next `look`."""
        kind = type(value)
        if kind in _PLAIN or issubclass(kind, Enum):
            return show(value)
        if issubclass(kind, _CODE + _FLEETING):
            return f"<{'class' if issubclass(kind, type) else kind.__name__} {getattr(value, '__name__', '')}>"
        known = self._numbers.setdefault(id(value), (len(self._numbers), value))
        self._waiting.append(known)
        return known[0]

    def look(self, tick: int, names: set[str]) -> None:
        """`names` are those that the code at hand mentions, which are all that matter of a module."""
        looked: set[int] = set()
        for number, value in self._waiting:
            if number in looked:
                continue
            if len(looked) == _MOST_OBJECTS_A_LOOK:
                break
            looked.add(number)
            since, old = self._latest.get(number, (None, None))
            try:
                new = self._describe(value, old, names)
            except Exception:
                # Another thread may change a container while it is read.
                continue
            self._latest[number] = tick, new
            if new != old:
                self._events.append({"is": "object", "id": number, **new, **({} if old is None else {"since": since})})
        self._waiting = []

    def _describe(self, value: Any, old: Message | None, names: set[str]) -> Message:
        kind = type(value)
        if kind is ModuleType:
            return self._module(value, old, names)
        name = "" if kind is dict or issubclass(kind, list) else kind.__name__
        sight = adapted_sight(value)
        file = self._file_of(kind)
        fields = [] if sight or not file else _fields_of(value)
        if sight:
            described = self._adapted(sight, name)
        elif issubclass(kind, dict):
            parts = [
                (key if type(key) is str else show(key), part) for key, part in islice(dict.items(value), _MOST_PARTS)
            ]
            described = {"type": name, "shape": "map", "parts": self._parts(parts + fields)}
            # A subclass may make up what it lacks.
            if kind is dict:
                described["size"] = len(value)
        elif issubclass(kind, _SEQUENCES) and not hasattr(kind, "_fields"):
            base: Any = next(each for each in _SEQUENCES if issubclass(kind, each))
            items = [(str(index), item) for index, item in enumerate(islice(base.__iter__(value), _MOST_PARTS))]
            size = base.__len__(value) + len(fields)
            described = {"type": name, "shape": "list", "parts": self._parts(items + fields), "size": size}
        elif issubclass(kind, tuple):
            described = {"type": name, "shape": "fields", "parts": self._parts(list(zip(value._fields, value)))}
        elif file and not issubclass(kind, (BaseException, str, int, float, set, frozenset)):
            described = {"type": name, "shape": "fields", "parts": self._parts(fields)}
        else:
            # A library's `__repr__` may be slow, so it is asked once.
            text = old["text"] if old and not issubclass(kind, (set, bytearray)) else show(value)
            described = {"type": name, "shape": "opaque", "text": text, "parts": self._parts(fields)}
        return {**described, "file": file} if file else described

    def _adapted(self, sight: Sight, name: str) -> Message:
        parts = [
            [label, part if label.startswith("row ") else self.note(part)] for label, part in sight.parts[:_MOST_PARTS]
        ]
        if sight.text is None:
            return {"type": name, "shape": "fields", "parts": parts}
        return {"type": name, "shape": "opaque", "text": shorten(sight.text, 300), "parts": parts}

    def _module(self, module: ModuleType, old: Message | None, names: set[str]) -> Message:
        members = vars(module)
        is_own = self._project.own_path(members.get("__file__") or "") is not None
        wanted = sorted({*names, *(label for label, _ in (old["parts"] if old else ()))}) if is_own else []
        parts = [(name, members[name]) for name in wanted if name in members and not callable(members[name])]
        return {"type": "module", "shape": "fields", "text": f"<module {module.__name__}>", "parts": self._parts(parts)}

    def _parts(self, parts: list[tuple[str, object]]) -> list[list[Shown]]:
        return [[label, self.note(part)] for label, part in parts[:_MOST_PARTS]]

    def _file_of(self, kind: type) -> str | None:
        if id(kind) not in self._files:
            module = sys.modules.get(str(kind.__module__))
            self._files[id(kind)] = self._project.own_path(vars(module).get("__file__") or "") if module else None
        return self._files[id(kind)]


def _fields_of(value: object) -> list[tuple[str, object]]:
    """No property is read, and no `__getattr__` asked."""
    fields: dict[str, object] = {}
    for kind in type(value).__mro__:
        slots = vars(kind).get("__slots__", ())
        for name in (slots,) if isinstance(slots, str) else slots:
            try:
                if not name.startswith("__"):
                    fields[name] = vars(kind)[name].__get__(value)
            except (AttributeError, KeyError):
                continue
    try:
        fields.update(islice(object.__getattribute__(value, "__dict__").items(), _MOST_PARTS))
    except AttributeError:
        pass
    return [(str(name), field) for name, field in fields.items()]
