"""The object that takes the place of anything missing. It supports Python's protocols, and its `State` answers."""

from __future__ import annotations

import operator
import sys
from collections.abc import Callable, Iterator
from typing import Any
from zlib import crc32

from .classes import class_for
from .spelling import STATE, Invented, is_stand_in, state_of
from .state import MAPPING_VIEWS, UNKNOWN, State
from .world import World

_ARITHMETIC = "add sub mul matmul truediv floordiv mod pow lshift rshift and or xor".split()
_ALWAYS_THERE = ("__name__", "__qualname__")


class _StandInType(type):
    def __getattr__(cls, name: str) -> Any:
        if name.startswith("_") or World.current is None:
            raise AttributeError(name)
        return State(World.current, "type(self)", "type").attribute(name)


class StandIn(Invented, metaclass=_StandInType):
    def __new__(cls, *arguments: Any, **keywords: Any) -> Any:
        """The user's code gets here by `type(self)(...)`."""
        assert World.current
        return State(World.current, "type(self)", "type").call(arguments, keywords, {"kind": "object"})

    def __getattr__(self, name: str) -> Any:
        state = state_of(self)
        # Libraries look for private names to learn what kind of object they have.
        if name.startswith("_") and sys._getframe(1).f_code.co_filename != state.world.program.filename:
            if name not in _ALWAYS_THERE:
                raise AttributeError(name)
        return state.path.rpartition(".")[2] if name in _ALWAYS_THERE else state.attribute(name)

    def __setattr__(self, name: str, value: Any) -> None:
        state = state_of(self)
        state.world.event("set", f"{state.path}.{name}", (value,))
        state.members[name] = value

    def __delattr__(self, name: str) -> None:
        state = state_of(self)
        state.world.event("unset", f"{state.path}.{name}")
        state.members[name] = UNKNOWN

    def __call__(self, /, *arguments: Any, **keywords: Any) -> Any:
        state = state_of(self)
        found = _as_mapping(state, arguments) if state.owner and not keywords else UNKNOWN
        return state.call(arguments, keywords) if found is UNKNOWN else found

    def __getitem__(self, index: Any) -> Any:
        return state_of(self).item(index)

    def __setitem__(self, index: Any, value: Any) -> None:
        state_of(self).store(index, value)

    def __delitem__(self, index: Any) -> None:
        state_of(self).remove(index)

    def __contains__(self, item: Any) -> bool:
        return bool(state_of(self).contains(item))

    def __iter__(self) -> Iterator[Any]:
        return iter(list(state_of(self).elements()))

    def __next__(self) -> Any:
        state = state_of(self)
        state.taken += 1
        if state.taken > state.length():
            raise StopIteration
        return state.elements()[state.taken - 1]

    async def __aiter__(self) -> Any:
        for each in self:
            yield each

    def __await__(self) -> Any:
        state = state_of(self)
        state.world.event("await", state.path)
        return state.world.supply(f"await {state.path}", f"{state.slot}<awaited>")
        yield

    def __enter__(self) -> Any:
        state_of(self).world.event("call", f"{state_of(self).path}.__enter__")
        return self

    def __exit__(self, *_: object) -> None:
        state_of(self).world.event("call", f"{state_of(self).path}.__exit__")

    async def __aenter__(self) -> Any:
        return self.__enter__()

    async def __aexit__(self, *_: object) -> None:
        self.__exit__()

    def __len__(self) -> int:
        return int(state_of(self).length())

    def __bool__(self) -> bool:
        return bool(state_of(self).truth())

    def __hash__(self) -> int:
        return crc32(state_of(self).path.encode(errors="replace"))

    def __index__(self) -> int:
        return int(_number(self))

    def __float__(self) -> float:
        return float(_number(self))

    def __array__(self, dtype: Any = None, copy: Any = None) -> Any:
        """Otherwise numpy would take it for sequences nested without end."""
        state, numpy = state_of(self), sys.modules["numpy"]
        if _computes_plainly(self) and state.number() is not UNKNOWN:
            return numpy.array(state.number(), dtype)
        return numpy.array([float(int(state.world.chance(f"{state.path}[{at}]") * 6) - 1) for at in range(3)], dtype)

    def __round__(self, digits: int | None = None) -> Any:
        return round(_number(self), digits)

    def __repr__(self) -> str:
        return f"<{state_of(self).path}>"

    def __str__(self) -> str:
        value = state_of(self).value()
        return repr(self) if value is UNKNOWN or not state_of(self).world.is_compared else str(value)

    def __format__(self, form: str) -> str:
        if form[-1:] in tuple("bdeEfFgGnoxX,") and "%" not in form:
            return format(_number(self), form)
        # A form with a percent sign may be one for dates, which text does not take.
        return format(str(self), "" if "%" in form else form)

    def __bytes__(self) -> bytes:
        return repr(self).encode(errors="replace")

    def __fspath__(self) -> str:
        return repr(self).replace("/", "_")

    def __copy__(self) -> Any:
        return state_of(self).derive("copy", self)

    def __deepcopy__(self, _: Any) -> Any:
        return state_of(self).derive("copy", self)

    def __mro_entries__(self, _: Any) -> tuple[type]:
        return (class_for(state_of(self), object),)


def make_stand_in(world: World, path: str, slot: str, effect: str | None = None) -> Any:
    stand_in = object.__new__(StandIn)
    object.__getattribute__(stand_in, "__dict__")[STATE] = State(world, path, slot, effect)
    return stand_in


def _as_mapping(method: State, arguments: tuple[Any, ...]) -> Any:
    """These methods agree with `in`, subscripts and loops, as they do on a real mapping."""
    owner, name = method.owner, method.slot
    assert owner
    if name == ".get" and len(arguments) in (1, 2) and not method.effect and not _is_request(owner, arguments[0]):
        method.called = True
        method.world.event("query", method.path, arguments)
        return owner.item(arguments[0]) if owner.contains(arguments[0]) else (*arguments, None)[1]
    if name in (".setdefault", ".pop") and len(arguments) == 2 and not method.effect and owner.world.is_compared:
        method.called = True
        key, default = arguments
        is_there = owner.contains(key)
        found = owner.item(key) if is_there else default
        if name == ".pop" and is_there:
            owner.remove(key)
        elif name == ".setdefault" and not is_there:
            owner.store(key, default)
        return found
    if name.lstrip(".") not in MAPPING_VIEWS or arguments:
        return UNKNOWN
    method.called = True
    if name == ".keys":
        return _keys_of(owner)
    return [owner.item(key) if name == ".values" else (key, owner.item(key)) for key in owner.keys()]


def _keys_of(owner: State) -> Any:
    """A list of the keys, which leaves `in` to the mapping, as that may hold more than a loop shows."""
    return type("list", (list,), {"__contains__": lambda _, key: bool(owner.contains(key))})(owner.keys())


def _is_request(owner: State, first: Any) -> bool:
    return owner.path in ("requests", "httpx") or (type(first) is str and "://" in first)


def _number(stand_in: StandIn) -> Any:
    number = state_of(stand_in).number()
    if number is UNKNOWN:
        raise TypeError(f"{stand_in!r} must be a number here, not StandIn")
    return number


def _computes_plainly(value: Any) -> bool:
    """Whether the code uses it as it would a number, and not as something richer, such as an array."""
    if not is_stand_in(value):
        return True
    state = state_of(value)
    return state.slot in state.world.slots and bool(state.world.slots.allows(state.slot, "int"))


def _plain(value: Any, other: Any) -> Any:
    if not is_stand_in(value):
        return value
    state = state_of(value)
    is_numeric = type(other) in (int, float) or is_stand_in(other)
    return state.number() if is_numeric and state.value() is UNKNOWN else state.value()


def _operation(name: str, reflected: bool) -> Callable[..., Any]:
    compute = getattr(operator, f"__{name}__")

    def operate(self: StandIn, other: Any) -> Any:
        left, right = (other, self) if reflected else (self, other)
        if _computes_plainly(left) and _computes_plainly(right):
            plain = _plain(left, right), _plain(right, left)
            if plain[0] is not UNKNOWN and plain[1] is not UNKNOWN:
                return compute(*plain)
        return state_of(self).derive(name, left, right)

    return operate


def _unary(name: str) -> Callable[..., Any]:
    def operate(self: StandIn) -> Any:
        value = state_of(self).number() if _computes_plainly(self) else UNKNOWN
        return getattr(operator, name)(value) if value is not UNKNOWN else state_of(self).derive(name, self)

    return operate


def _comparison(name: str) -> Callable[..., Any]:
    def compare(self: StandIn, other: Any) -> Any:
        state = state_of(self)
        if not state.world.slots.allows(f"{state.slot}<compared>", "bool"):
            return state.derive(name, self, other)
        if name in ("eq", "ne"):
            return state.equals(other) == (name == "eq")
        return getattr(operator, name)(state.order(other), 0)

    return compare


for _name in _ARITHMETIC:
    setattr(StandIn, f"__{_name}__", _operation(_name, False))
    setattr(StandIn, f"__r{_name}__", _operation(_name, True))
for _name in ("neg", "pos", "abs", "invert"):
    setattr(StandIn, f"__{_name}__", _unary(_name))
for _name in ("eq", "ne", "lt", "le", "gt", "ge"):
    setattr(StandIn, f"__{_name}__", _comparison(_name))
