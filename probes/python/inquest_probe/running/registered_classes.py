"""A class that has registered itself with a framework cannot be defined again for each run.

So the one that the project's import made is kept, and for the length of a run it has that version's own methods.
"""

from __future__ import annotations

import builtins
import contextlib
import functools
from enum import EnumMeta
from types import FunctionType, ModuleType
from typing import Any

from ..adapters import adapter_for
from .stand_in import make_stand_in
from .world import World

_METHODS = (FunctionType, property, classmethod, staticmethod, functools.cached_property)


class RegisteredClasses:
    def __init__(self, module: ModuleType | None, redefined: set[str], owner: str | None) -> None:
        """`module` is the real one. Its classes of the names `redefined` have other fields than this version's."""
        own = {name: each for name, each in vars(module).items() if _is_of(each, module)} if module else {}
        is_kept = any(map(is_registered, own.values()))
        # A column knows its enumeration by identity.
        self._classes = {
            name: each
            for name, each in own.items()
            if is_kept and name not in redefined and (is_registered(each) or isinstance(each, EnumMeta))
        }
        self._owner = owner
        self.undo = contextlib.ExitStack()

    def build_class(self, body: Any, name: str, /, *bases: Any, **keywords: Any) -> Any:
        real = self._classes.get(body.__qualname__)
        if real is None:
            try:
                return builtins.__build_class__(body, name, *bases, **keywords)
            except Exception:
                # A base may refuse it, as a form does without its model. Its own methods are real all the same.
                if not (bases and name == self._owner and World.current):
                    raise
                return builtins.__build_class__(body, name, make_stand_in(World.current, "base", "base"))
        written = builtins.__build_class__(body, name)
        methods = {key: each for key, each in vars(written).items() if _is_method(each)}
        for key, each in list(vars(real).items()):
            if key in methods or (
                type(each) is FunctionType
                and each.__qualname__ == f"{name}.{key}"
                and each.__module__ == real.__module__
            ):
                self.undo.callback(type.__setattr__, real, key, each)
                type.__delattr__(real, key)
        for key, each in methods.items():
            type.__setattr__(real, key, each)
            self.undo.callback(type.__delattr__, real, key)
            function = getattr(each, "fget", None) or getattr(each, "__func__", each)
            # So that `super()` finds the real bases.
            for cell in getattr(function, "__closure__", None) or ():
                if cell.cell_contents is written:
                    cell.cell_contents = real
        return real


def _is_of(value: Any, module: ModuleType | None) -> bool:
    return isinstance(value, type) and module is not None and value.__module__ == module.__name__


def is_registered(kind: type) -> bool:
    adapter = adapter_for(kind)
    return hasattr(adapter, "is_registered") and adapter.is_registered(kind)


def _is_method(member: Any) -> bool:
    return isinstance(member, _METHODS) or type(member).__name__ == "cached_property"
