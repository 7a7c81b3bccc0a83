"""Real classes for the places where Python takes nothing else: bases, `raise`, `except` and patterns."""

from __future__ import annotations

import sys
from abc import ABCMeta
from enum import EnumMeta
from types import MemberDescriptorType as _Slot
from typing import Any

from .bytecode import attributes_set_by
from .spelling import KEY, STATE, is_stand_in, state_of
from .state import State

_MISSING_BASE = "__inquest_missing_base__"
_HEAP_TYPE = 1 << 9


def class_for(state: State, base: type) -> type:
    """The class that a stand-in is taken to be. Its instances invent whatever they lack."""
    name = state.path.rpartition(".")[2]
    if base is Exception and name[:1].isupper() and state.world.missing_errors.setdefault(name, state) is not state:
        # One error is often known by two paths, such as `requests.HTTPError` and `requests.exceptions.HTTPError`.
        state.classes[base] = class_for(state.world.missing_errors[name], base)
    if base not in state.classes:
        is_error = base is object and name.endswith(("Error", "Exception"))

        def attribute(self: Any, member: str) -> Any:
            return _missing(State(state.world, f"{type(self).__name__}()", "self"), member)

        def initialise(self: Any, *arguments: Any, **keywords: Any) -> None:
            if not isinstance(self, BaseException):
                state.world.event("call", f"{state.path}.__init__", arguments, keywords)

        members = {STATE: state, _MISSING_BASE: True, "__getattr__": attribute, "__init__": initialise}
        members["__init_subclass__"] = lambda *_, **__: None
        state.classes[base] = class_for(state, Exception) if is_error else _MissingType(name, (base,), members)
    return state.classes[base]


class _MissingType(ABCMeta):
    def __getattr__(cls, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        state = next(vars(each)[STATE] for each in cls.__mro__ if STATE in vars(each))
        return _missing(State(state.world, cls.__name__, "cls"), name)


def _missing(state: State, name: str, instance: Any = None) -> Any:
    frame = sys._getframe(2)
    asker = frame.f_code.co_filename
    is_own = asker == state.world.program.filename or "inquest_probe" in asker
    # An inherited method needs its fields too, wherever it was written.
    if name.startswith("__") or not (is_own or (instance is not None and frame.f_locals.get("self") is instance)):
        raise AttributeError(name)
    return state.attribute(name)


def has_missing_base(kind: type) -> bool:
    return any(_MISSING_BASE in vars(each) for each in kind.__mro__)


def partial_instance(kind: type, state: State) -> Any:
    """An instance with the class's real methods, whose `__init__` has not run. Its fields are invented when read."""
    if isinstance(kind, EnumMeta):
        members: list[Any] = list(kind)
        return members[state.pick("member", len(members))]

    def attribute(self: Any, name: str) -> Any:
        return _missing(state, name, self)

    namespace: dict[str, Any] = {"__module__": kind.__module__, "__qualname__": kind.__qualname__}
    # A dataclass keeps its defaults in the class, where they would hide the invented values.
    namespace |= {name: _Field(state, name) for name in getattr(kind, "__dataclass_fields__", ())}
    if state.world.is_compared:
        # A class variable that is None holds the place of a field.
        names = {name for each in kind.__mro__ for name, value in vars(each).items() if value is None}
        empty = (name for name in names if not name.startswith("__") and getattr(kind, name, 0) is None)
        namespace |= {name: _Field(state, name) for name in empty}
    if not any("__getattr__" in vars(each) and _MISSING_BASE not in vars(each) for each in kind.__mro__):
        namespace["__getattr__"] = attribute
    else:
        # Its own `__getattr__` would be asked for these, and mostly needs one of them to answer.
        fields = {name for each in kind.__mro__ for name in attributes_set_by(vars(each).get("__init__"))}
        defined = {name for each in kind.__mro__ for name, value in vars(each).items() if type(value) is not _Slot}
        namespace |= {name: _Field(state, name) for name in fields - defined}
    subclass: Any = type(kind)(kind.__name__, (kind,), namespace)
    subclass.__abstractmethods__ = frozenset()
    native: Any = next(each for each in kind.__mro__ if not each.__flags__ & _HEAP_TYPE)
    instance = native.__new__(subclass)
    # The code may make more of them, as `dataclasses.replace` does, and those stand for nothing.
    setattr(subclass, KEY, (instance, state.path))
    return instance


class _Field:
    def __init__(self, state: State, name: str) -> None:
        self._state = state
        self._name = name

    def __get__(self, instance: Any, _: Any = None) -> Any:
        return self._state.attribute(self._name)


def as_exception(value: Any) -> Any:
    if not is_stand_in(value):
        return value
    state = state_of(value)
    return class_for(state.maker or state, Exception)(*state.arguments)


def as_caught(value: Any) -> Any:
    if type(value) is tuple:
        return tuple(map(as_caught, value))
    return class_for(state_of(value), Exception) if is_stand_in(value) else value


def is_instance(value: Any, kinds: Any) -> bool:
    if type(kinds) is tuple:
        return any(is_instance(value, each) for each in kinds)
    if type(kinds).__name__ in ("UnionType", "Union"):
        return is_instance(value, tuple(kinds.__args__))
    if is_stand_in(value) and (is_stand_in(kinds) or isinstance(kinds, type)):
        return type(value) is kinds or bool(state_of(value).is_instance(kinds))
    if is_stand_in(kinds):
        return isinstance(value, tuple(state_of(kinds).classes.values()))
    return isinstance(value, kinds)


def is_subclass(kind: Any, kinds: Any) -> bool:
    if type(kinds) is tuple:
        return any(is_subclass(kind, each) for each in kinds)
    if is_stand_in(kind):
        return kind is kinds or bool(state_of(kind).ask(f"issubclass {kinds.__name__}"))
    return issubclass(kind, tuple(state_of(kinds).classes.values()) if is_stand_in(kinds) else kinds)


def pattern_class(kind: Any, positional: int) -> Any:
    """A class whose pattern matches just what `isinstance` accepts here."""
    if not is_stand_in(kind) and getattr(kind, "__module__", "builtins") == "builtins":
        return kind
    matcher = type("Matcher", (type,), {"__instancecheck__": lambda _, value: is_instance(value, kind)})
    names = (
        tuple(f"field{at}" for at in range(positional)) if is_stand_in(kind) else getattr(kind, "__match_args__", ())
    )
    return matcher(kind.__name__, (), {"__match_args__": names})


class Parent:
    """Takes the place of `super()` where the parent class is missing."""

    def __init__(self, state: State, real: Any) -> None:
        object.__setattr__(self, "parts", (state, real))

    def __getattribute__(self, name: str) -> Any:
        state, real = object.__getattribute__(self, "parts")
        return state.attribute(name) if real is None or not hasattr(real, name) else getattr(real, name)
