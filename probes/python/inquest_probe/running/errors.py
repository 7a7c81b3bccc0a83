"""Reads from an error which types of value were at fault, and which would have done."""

from __future__ import annotations

import re
import traceback
from typing import Any

from ..channel import Message
from ..project import is_library
from .construction import Unconstructed
from .plans import plan_of
from .world import World

_TYPE_WORDS = re.compile(r"\b(NoneType|None|StandIn|bool|int|float|str|bytes|list|tuple|set|dict)\b")
_NEUTRAL = {"NoneType": "none", "None": "none", "StandIn": "object"}
_WANTED: list[tuple[str, list[Any]]] = [
    (r"bytes-like|\bbytes\b|buffer", [b"data"]),
    (r"Expecting value|JSON object", ['{"key": 1}']),
    (r"invalid literal|could not convert", ["3"]),
    (r"\bstr(ings?)?\b|unicode", ["text"]),
    (r"integer|\bint\b|number|by zero|domain|serializable|pickle", [3, 1]),
    (r"mapping|dictionary|\bdict\b", [{"key": 1}]),
    (r"iterable|sequence|\blist\b|empty|out of range|no len", [[1, 2, 3], list(range(12))]),
    (r"index out of range", [0]),
]


# Compiled here, or each new copy of the process would compile them again.
_WANTED_BY_PATTERN = [(re.compile(pattern), values) for pattern, values in _WANTED]
_UNPACKING = re.compile(r"to unpack \(expected (?:at least )?(\d+)")


def advice_on(error: BaseException, message: str) -> Message:
    wanted = [plan_of(value) for pattern, values in _WANTED_BY_PATTERN if pattern.search(message) for value in values]
    if count := _UNPACKING.search(message):
        wanted = [{"kind": "tuple", "length": int(count[1])}]
    if type(error) is KeyError and error.args and (key := plan_of(error.args[0])) and key["kind"] in ("str", "int"):
        wanted = [{"kind": "dict", "keys": [key]}]
    blamed = {_NEUTRAL.get(word, word) for word in _TYPE_WORDS.findall(message)}
    return {"blamed": sorted(blamed), "wanted": wanted}


def origin_of(error: BaseException, message: str, world: World) -> str | None:
    """Whether an error that no `raise` statement asked for says something of the code, or only of its inputs."""
    if isinstance(error, AssertionError) or any(error is each for each in world.invented_errors):
        return "intended"
    if isinstance(error, Unconstructed):
        return "stand-in"
    if type(error) is KeyError and error.args and world.slots.is_always_there(error.args[0]):
        return "stand-in"
    if re.search(r"StandIn|broadcast|not aligned|cannot reshape|\bdimension|axis \d", message):
        return "stand-in"
    if world.has_numerical_inputs and world.program.number == 0:
        # An array or a frame that the first version cannot work with is not one that it is given.
        return "stand-in"
    if world.has_guessed and isinstance(error, (TypeError, AttributeError)) and _arose_in_library(error):
        return "stand-in"
    return "misfit" if isinstance(error, (TypeError, AttributeError)) or "to unpack" in message else None


def _arose_in_library(error: BaseException) -> bool:
    files = [frame.f_code.co_filename for frame, _ in traceback.walk_tb(error.__traceback__)]
    return any(is_library(file) and "inquest_probe" not in file for file in files)
