"""What a comparison of two versions needs to know of a run: what it altered, and how near its comparisons came."""

from __future__ import annotations

import datetime
import math
import os
import re
import sys
from decimal import Decimal
from types import FunctionType, ModuleType
from typing import Any

from ..adapters import adapter_named
from ..channel import Message
from ..project import is_library
from .spelling import snapshot

_MOST_COMPARISONS = 40
_MOST_A_LINE = 4
_LARGEST = 2**53
_EPOCH, _DAY = datetime.datetime(1970, 1, 1), datetime.timedelta(days=1)


class Watch:
    def __init__(self, module_name: str, words: set[str]) -> None:
        self._words = words
        self.compared: list[Message] = []
        self.callbacks: dict[str, Any] = {}
        self._module_name = module_name
        self._invented: dict[str, Any] = {}
        self._globals: dict[str, Any] = {}
        self._left: dict[int, Any] = {}
        self._counts: dict[int, int] = {}

    def note_invented(self, key: str, value: Any) -> None:
        if type(value) in (list, dict, set):
            self._invented[key] = snapshot(value)

    def note_globals(self, variables: dict[str, Any], names: Any) -> None:
        """These have just been given their first values."""
        self._globals |= self._places({name: variables[name] for name in names if name in variables})

    def note_callbacks(self, receiver: str, given: dict[Any, Any]) -> None:
        for label, each in given.items():
            if type(each) is FunctionType and each.__name__ == "<lambda>":
                self.callbacks.setdefault(f"the function given to {receiver} as argument {label}", each)

    def left(self, site: int, value: Any) -> Any:
        self._left[site] = value
        return value

    def right(self, site: int, value: Any) -> Any:
        left, right = _amount(self._left.pop(site, None)), _amount(value)
        if _is_number(left) and _is_number(right) and len(self.compared) < _MOST_COMPARISONS:
            line = sys._getframe(1).f_lineno
            count = self._counts[line] = self._counts.get(line, 0) + 1
            if count <= _MOST_A_LINE:
                self.compared.append({"line": line, "left": left, "right": right})
        return value

    def state(self, values: dict[str, Any], variables: dict[str, Any]) -> Message:
        invented = {key: snapshot(value) for key, value in values.items()}
        altered = {key: first for key, first in self._invented.items() if invented.get(key) != first}
        changed = {name: now for name, now in self._places(variables).items() if self._globals.get(name) != now}
        return {"invented": invented, "altered": altered, "globals": changed}

    def _places(self, variables: dict[str, Any]) -> dict[str, Any]:
        """The module's variables, and those of its own classes and of the modules that it imports."""
        places = {}
        for name, value in variables.items():
            if name.startswith("__"):
                continue
            places[name] = snapshot(value)
            if type(value) is ModuleType:
                places |= {f"{name}.{member}": snapshot(each) for member, each in _state_of(value).items()}
            for function in _functions_in(value, self._words):
                places |= _state_behind(function, self._module_name)
            if issubclass(type(value), type) and vars(value).get("__module__") == self._module_name:
                for member, each in vars(value).items():
                    if type(each) is not FunctionType and not (member.startswith("__") or member.endswith("_")):
                        if type(each).__module__ == "builtins" and not hasattr(type(each), "__get__"):
                            places[f"{name}.{member}"] = snapshot(each)
        return places


def _functions_in(value: Any, words: set[str]) -> list[Any]:
    is_own_module = type(value) is ModuleType and not is_library(vars(value).get("__file__") or os.__file__)
    found = [each for name, each in vars(value).items() if name in words] if is_own_module else [value]
    return [each for each in found if type(each) is FunctionType and not is_library(each.__code__.co_filename)]


def _state_behind(function: Any, own_module: str) -> dict[str, Any]:
    """The variables that a function of another of the project's modules works on, as one that registers does."""
    variables, module = function.__globals__, function.__globals__.get("__name__")
    names = [] if module in (own_module, "__main__") or "inquest_probe" in str(module) else function.__code__.co_names
    kept = (name for name in names if name in variables and not re.search("cache|memo|^__", name, re.IGNORECASE))
    plain = (name for name in kept if not callable(variables[name]) and type(variables[name]) is not ModuleType)
    return {f"{str(module).rpartition('.')[2]}.{name}": snapshot(variables[name]) for name in plain}


def _state_of(module: ModuleType) -> dict[str, Any]:
    file = vars(module).get("__file__")
    if file and not is_library(file):
        return {name: each for name, each in vars(module).items() if name[0] != "_" and not callable(each)}
    adapter = adapter_named(module.__name__)
    state: dict[str, Any] = adapter.settings(module) if hasattr(adapter, "settings") else {}
    return state


def _amount(value: Any) -> Any:
    """A time counts in days, as the number does that it is drawn from."""
    if issubclass(type(value), datetime.datetime):
        return (value.replace(tzinfo=None) - _EPOCH - (value.utcoffset() or 0 * _DAY)) / _DAY
    if type(value) is datetime.timedelta:
        return value / _DAY
    is_other_number = type(value).__name__ in ("float64", "int64") or (type(value) is Decimal and value.is_finite())
    return float(value) if is_other_number else value


def _is_number(value: Any) -> bool:
    return (type(value) is int or (type(value) is float and math.isfinite(value))) and abs(value) < _LARGEST
