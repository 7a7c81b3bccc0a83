"""The class of a value, under the names that engine/experiments/inputs/prediction/value-classes.ts gives."""

from typing import Any

_SIZED: dict[Any, str] = {str: "str", list: "list", tuple: "tuple", set: "set", frozenset: "set", dict: "dict"}
_NUMBERS: dict[Any, str] = {int: "int", float: "float"}


def classify(value: object) -> str:
    """A subclass counts as its built-in base. None of the value's own code runs, as that could change the test."""
    if value is None:
        return "none"
    if value is True or value is False:
        return "true" if value else "false"
    bases = type(value).__mro__
    for base in bases:
        # A metaclass may define its own hash, and no built-in type has one.
        if type(base) is not type:
            continue
        if base in _SIZED:
            return _SIZED[base] + ("-nonempty" if _built_in(base, "__len__")(value) else "-empty")
        if base in _NUMBERS:
            if not _built_in(base, "__bool__")(value):
                return _NUMBERS[base] + "-zero"
            return _NUMBERS[base] + ("-negative" if _built_in(base, "__lt__")(value, 0) else "-positive")
    if any("__enter__" in vars(base) or "__aenter__" in vars(base) for base in bases):
        return "resource"
    return "callable" if callable(value) else "object"


def _built_in(base: type, method: str) -> Any:
    return vars(base)[method]
