"""Spells values by what they are, for keys and for comparison. None of the user's code runs meanwhile."""

from __future__ import annotations

import os
import re
import sys
from collections import deque
from collections.abc import Callable
from itertools import islice
from types import BuiltinFunctionType, FunctionType, MethodType, ModuleType
from typing import Any
from zlib import crc32

from ..adapters import Parts, adapted_parts
from ..channel import Message
from ..project import is_library
from .plans import SCALARS

STATE = "__inquest_state__"
KEY = "__inquest_key__"
# A method by which one of the probe's own objects says what it stands for.
LABEL = "__inquest_label__"
# The environment as it is before any of the user's code has run.
INHERITED: dict[str, str] = {}
UNSEEN = "(unseen)"
_LONGEST_KEY = 100
_MOST_ITEMS = 100
_MOST_NODES = 2000
_ADDRESS = re.compile(r" at 0x[0-9a-fA-F]{6,}(?=[>;,])")
_SHAPES: list[tuple[Any, str]] = [((list, tuple, deque), "sequence"), (dict, "mapping"), ((set, frozenset), "set")]
_TRUSTED_REPR = {"builtins", "datetime", "decimal", "fractions", "pathlib", "re", "uuid", "ipaddress", "array"}


class Invented:
    """The base of stand-ins, so that they can be recognised without being asked."""


class Privacy:
    """Says of a class whether its instances are taken without their private fields."""

    applies_to: Callable[[type], bool] = staticmethod(lambda _: False)


def state_of(value: Any) -> Any:
    """What is known of a stand-in, or of a class that has one behind it. None for a real value."""
    kind = type(value)
    if kind in SCALARS:
        return None
    fields = _fields_of(value)
    return fields.get(STATE) if fields else None


def is_stand_in(value: Any) -> bool:
    return Invented in type(value).__mro__


def without_addresses(text: str) -> str:
    return _ADDRESS.sub("", text) if " at 0x" in text else text


def shortened(key: str) -> str:
    return key if len(key) <= _LONGEST_KEY else f"{key[: _LONGEST_KEY - 30]}…{crc32(key.encode(errors='replace')):08x}"


def spell(value: Any, depth: int = 0) -> str:
    if type(value) is list and len(value) <= _MOST_ITEMS and depth <= 3:
        return f"[{', '.join([spell(each, depth + 1) for each in value])}]"
    parts = parts_of(value)
    if isinstance(parts, str):
        return parts
    name, entries = parts
    if depth > 3:
        return f"{name}(…)"
    is_sequence = name in ("list", "tuple", "set")
    if name == "dict":
        entries = sorted(entries, key=lambda entry: entry[0])
    inner = ", ".join(("" if is_sequence else f"{label}: ") + spell(each, depth + 1) for label, each in entries)
    return f"[{inner}]" if name == "list" else f"{name}({inner})"


def spell_arguments(arguments: tuple[Any, ...], keywords: dict[str, Any]) -> str:
    named = (f"{name}={spell(value)}" for name, value in sorted(keywords.items()))
    return shortened(", ".join([*map(spell, arguments), *named]))


def snapshot(value: Any, take: Callable[[Any], str | Parts] | None = None) -> Message | str:
    """A tree whose leaves are text. Equal structure gives equal trees, for NaN, sets and cycles too."""
    take = take or parts_of
    whole = take(value)
    if isinstance(whole, str):
        return whole
    budget = _MOST_NODES

    def visit(each: Any, parts: Parts, above: tuple[int, ...]) -> Message | str:
        nonlocal budget
        address = id(each)
        if address in above:
            return f"<cycle {len(above) - above.index(address)} up>"
        budget -= len(parts[1])
        if budget < 0 or len(above) > 12:
            return f"<{parts[0]} …>"
        entries, path = [], (*above, address)
        for label, part in parts[1]:
            inner = take(part)
            entries.append([label, inner if isinstance(inner, str) else visit(part, inner, path)])
        for kinds, shape in _SHAPES:
            if issubclass(type(each), kinds):
                return {"type": parts[0], "entries": entries, "shape": shape}
        return {"type": parts[0], "entries": entries}

    return visit(value, whole, ())


def parts_of(value: Any) -> str | Parts:
    kind: Any = type(value)
    if kind in SCALARS:
        text = hex(value) if kind is int and value.bit_length() > 2000 else repr(value)
        text = without_addresses(text) if kind is str else text
        return text if len(text) <= 500 else f"{text[:400]}…{crc32(text.encode(errors='replace')):08x}"
    if kind in (FunctionType, MethodType):
        return "<function>"
    if (state := state_of(value)) and (is_stand_in(value) or issubclass(kind, type)):
        return str(state.path)
    name: str = kind.__name__
    if label := _fields_of(kind).get(LABEL):
        return str(label(value))
    if issubclass(kind, (type, ModuleType, BuiltinFunctionType)):
        return str(value.__name__)
    if kind is slice:
        bounds = (value.start, value.stop, value.step)[: 2 + (value.step is not None)]
        return ":".join("" if each is None else spell(each) for each in bounds)
    if kind is type(os.environ) or (kind is dict and _holds_environment(value)):
        # Reports get shared, so they hold only what the code did to the user's environment.
        variables = value.copy()
        own = [(spell(key), each) for key, each in variables.items() if not _is_inherited(key, each)]
        gone = [(spell(key), "(removed)") for key in INHERITED if key not in variables]
        return "environment", own + gone
    if issubclass(kind, dict):
        # Every dict keeps its order.
        name = "dict" if name == "OrderedDict" else name
        return name, _capped([(_label(key), each) for key, each in islice(dict.items(value), _MOST_ITEMS)], len(value))
    if issubclass(kind, (set, frozenset)):
        members = sorted(islice(value, _MOST_NODES), key=_label)[:_MOST_ITEMS]
        return name, _capped([(str(at), each) for at, each in enumerate(members)], len(value))
    for base in (list, tuple, deque):
        if issubclass(kind, base):
            items = base.__iter__(value)
            entries = [(str(at), each) for at, each in enumerate(islice(items, _MOST_ITEMS))]
            rest = [
                spell(each) if type(each) in SCALARS else type(each).__name__ for each in islice(items, _MOST_NODES)
            ]
            digest = [("checksum of the rest", crc32(" ".join(rest).encode(errors="replace")))] if rest else []
            return name, _capped(entries, base.__len__(value)) + digest
    if kind.__module__ == "logging" and name.endswith("Logger"):
        # Its fields hold a cache and every other logger.
        return f"<logger {value.name}>"
    if adapted := adapted_parts(value):
        return adapted
    if issubclass(kind, BaseException):
        return name, [("args", BaseException.args.__get__(value))]  # type: ignore[attr-defined]
    if str(kind.__module__).partition(".")[0] in _TRUSTED_REPR:
        text = f"<{name}>" if hasattr(kind, "__next__") else without_addresses(repr(value))
        return text if len(text) <= 500 else f"{text[:500]}…"
    fields = {**_slots_of(value), **(_fields_of(value) or {})}
    if "_name_" in fields:
        return f"{name}.{fields['_name_']}"
    if Privacy.applies_to(kind):
        fields = {field: each for field, each in fields.items() if not str(field).startswith("_")}
    invented, key = vars(kind).get(KEY, (None, name))
    return key if invented is value else name, [(str(key), each) for key, each in sorted(fields.items())[:_MOST_ITEMS]]


def live_parts_of(value: Any) -> str | Parts:
    """A test's objects lead to whole libraries. Of their own objects, only plain public fields are taken."""
    parts, kind = parts_of(value), type(value)
    if isinstance(parts, str):
        return UNSEEN if callable(value) and not isinstance(value, type) or hasattr(kind, "__next__") else parts
    file = getattr(sys.modules.get(str(kind.__module__)), "__file__", None)
    is_data = isinstance(value, (dict, list, tuple, set, frozenset, deque, BaseException))
    if is_data or not (file and is_library(file)) or adapted_parts(value):
        return parts
    plain = [(f"({name})", each) for name, each in parts[1] if name[0] != "_" and type(each) in SCALARS]
    return parts[0], [*plain, ("_rest", _unseen)]


_labels_under_way = 0


def _label(key: Any) -> str:
    """A key may be an object that holds the very collection that it is in."""
    global _labels_under_way
    if type(key) not in SCALARS and _labels_under_way > 1:
        return f"<{type(key).__name__}>"
    _labels_under_way += 1
    try:
        return spell(key)
    finally:
        _labels_under_way -= 1


def _unseen() -> None:
    """Like any function, it is taken as unseen."""


def _is_inherited(name: Any, value: Any) -> bool:
    return type(name) is type(value) is str and INHERITED.get(name) == value


def _holds_environment(mapping: dict[Any, Any]) -> bool:
    enough = max(len(INHERITED) // 2, 3)
    return len(mapping) > enough and sum(_is_inherited(*each) for each in islice(mapping.items(), _MOST_NODES)) > enough


def _capped(entries: list[tuple[str, Any]], length: int) -> list[tuple[str, Any]]:
    return entries if length <= len(entries) else [*entries, ("length", length)]


def _fields_of(value: Any) -> Any:
    try:
        return (type if issubclass(type(value), type) else object).__getattribute__(value, "__dict__")
    except (AttributeError, TypeError):
        return None


def _slots_of(value: Any) -> dict[str, Any]:
    found = {}
    for base in type(value).__mro__:
        for name, member in vars(base).items() if "__slots__" in vars(base) else ():
            if type(member).__name__ == "member_descriptor":
                try:
                    found[name] = member.__get__(value)
                except AttributeError:
                    continue
    return found
