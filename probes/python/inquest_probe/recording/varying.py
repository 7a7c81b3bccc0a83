"""Changes one part of a live value, as the engine says."""

from __future__ import annotations

import contextlib
import copy
import dataclasses
import enum
from typing import Any

from ..adapters import adapter_for
from ..channel import Message
from ..running.spelling import parts_of, spell

_GONE = object()


def varied(value: Any, path: list[str], change: Message, undo: contextlib.ExitStack) -> Any:
    """A copy, for a value that is mere data. Any other object is changed itself, until `undo` closes."""
    if not path:
        return _changed(value, change)
    parts = parts_of(value)
    if isinstance(parts, str):
        raise LookupError(path[0])
    label, old = path[0], dict(parts[1])[path[0]]
    new = varied(old, path[1:], change, undo)
    return value if new is old else _with_part(value, label, old, new, undo)


def _changed(value: Any, change: Message) -> Any:
    if change["kind"] == "drop":
        return _GONE
    if change["kind"] == "empty":
        return type(value)()
    if change["kind"] == "next":
        if not isinstance(value, enum.Enum):
            raise TypeError(value)
        members = list(type(value))
        return members[(members.index(value) + change["steps"]) % len(members)]
    # A float stays a float, and a decimal a decimal.
    return type(value)(change["value"] if type(value) in (bool, int, float, str) else str(change["value"]))


def _with_part(value: Any, label: str, old: Any, new: Any, undo: contextlib.ExitStack) -> Any:
    if isinstance(value, dict):
        result = copy.copy(value)
        result[next(key for key in value if spell(key) == label)] = new
        return result
    if isinstance(value, (list, tuple)):
        items = [*value[: int(label)], *(() if new is _GONE else (new,)), *value[int(label) + 1 :]]
        return value._make(items) if hasattr(value, "_make") else tuple(items) if isinstance(value, tuple) else items
    if with_part := getattr(adapter_for(type(value)), "with_part", None):
        return with_part(value, label, new)
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        # Its constructor may check the fields, or work one out from the others.
        return dataclasses.replace(value, **{label: new})
    setattr(value, label, new)
    undo.callback(setattr, value, label, old)
    return value
