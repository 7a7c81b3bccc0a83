"""Plausible values of a given type. Each number and text in them is a choice, which the engine steers and shrinks."""

from __future__ import annotations

import collections.abc
import datetime
import operator
import re
import typing
from decimal import Decimal
from enum import EnumMeta
from types import SimpleNamespace
from typing import Any

from .plans import plan_of
from .stand_in import make_stand_in
from .state import State
from .world import World

_USUAL: dict[type, list[Any]] = {
    int: [2, 1, 3, 5, 0, 12],
    float: [2.5, 0.125, 10.0, 19.99, 1.005, 0.0, 120.0],
    str: ["alpha", "beta", "Gamma Ray", " delta "],
    bytes: [b"data", b"a\n"],
    bool: [True, False],
}
_BY_NAME: list[tuple[str, type, list[Any]]] = [
    (r"(^|_)(id|pk)$", int, [1, 1, 2, 3]),
    (r"email", str, ["ann@example.com", "Bob@Example.org"]),
    (r"url|link", str, ["https://example.com/a?b=1", "http://example.org/"]),
    (r"path|file", str, ["data/report.json", "notes.txt"]),
    (r"country", str, ["DE", "US"]),
]
_NUMBER = re.compile(r"-?\d{1,9}(\.\d+)?")
_DEEPEST = 5
_NOW = datetime.datetime(2024, 1, 15, 9, 30)


class Draws:
    """What is asked while one value is made. Both versions get the same answers."""

    def __init__(self, construction: Any, key: str, slot: str) -> None:
        self.construction, self.key, self.slot = construction, key, slot
        self.world: World = construction.world
        self.program = self.world.program
        self.name = re.sub(r"\W", "", slot)
        self.source = construction.source
        # What the code never names is left to the seed.
        self.is_steered = True
        self._sample: int | None = None

    def pick(self, question: str, options: Any) -> Any:
        """The first option is the usual one."""
        if not self.is_steered:
            return self.any_of(question, options)
        return options[State(self.world, self.key, self.slot).pick(question, len(options)) % len(options)]

    def any_of(self, question: str, options: Any) -> Any:
        """For one of many small parts, which the search need not steer one by one."""
        return options[int(self.world.chance(f"{self.key} {question}", self._sample) * len(options))]

    def as_sample(self) -> Draws:
        """All its small parts then follow from one number, which the search varies."""
        self._sample = self.part("sample").scalar(int, list(range(100)))
        return self

    def part(self, label: str, name: str = "") -> Draws:
        """It is drawn as the field that it most likely becomes, so that the code's own conditions steer it."""
        known = (each for each in (f".{name}", f"._{name}") if each in self.world.slots)
        part = Draws(self.construction, f"{self.key}<{label}>", next(known, name) if name else self.slot)
        part.is_steered, part._sample = self.is_steered, self._sample
        return part

    def pool(self, kind: type) -> list[Any]:
        """Everyday values, with those that the code compares with and their neighbours."""
        usual = next((each for word, own, each in _BY_NAME if own is kind and re.search(word, self.name)), None)
        if usual or kind not in (int, float, str):
            return usual or _USUAL[kind]
        slot = self.world.slots.get(self.slot)
        met = [plan.get("value") for plan in slot.values] if slot else []
        if kind is str:
            return [*_USUAL[str], *[each for each in met if type(each) is str] * 3]
        written = [float(each) for each in self.program.shared_literals if _NUMBER.fullmatch(str(each))][:8]
        return [*_USUAL[kind], *(kind(each + step) for each in written for step in (0, 0, 1, -1) if each + step > 0)]

    def scalar(self, kind: type, pool: list[Any] | None = None) -> Any:
        """The plan's value for it, if that is of its type."""
        world, pool = self.world, pool or self.pool(kind)
        if not self.is_steered:
            return kind(self.any_of("usual", pool))
        plan = world.decided.get(self.key) or world.plan["slots"].get(self.slot) or {}
        if plan.get("kind") not in (kind.__name__, "int" if kind is float else ""):
            plan = plan_of(self.any_of("usual", pool)) or {}
        world.decided[self.key] = plan
        world.record(self.key, self.slot, plan, None)
        return plan["value"].encode("latin-1", "replace") if kind is bytes else kind(plan["value"])

    def one_of(self, options: list[Any]) -> Any:
        """No option is more usual than another."""
        return options[self.scalar(int, list(range(len(options)))) % len(options)]

    def value(self, hint: Any) -> Any:
        """Of a type or an annotation. Where that says too little, the engine's own offer is taken."""
        origin, given = typing.get_origin(hint) or hint, typing.get_args(hint)
        is_deep = self.key.count("<") >= _DEEPEST
        if origin is typing.Annotated:
            return within(self.value(given[0]), *given[1:])
        if origin is typing.Union or getattr(origin, "__name__", "") == "UnionType":
            kinds = sorted(given, key=lambda each: (each is type(None)) != is_deep)
            return self.value(self.pick("type", kinds))
        if origin is typing.Literal or isinstance(hint, EnumMeta):
            return self.one_of(list(given or hint))
        if hint is type(None):
            return None
        if isinstance(origin, type):
            if origin in _USUAL:
                return self.scalar(origin)
            if origin.__module__ in ("datetime", "decimal", "uuid"):
                return self.standard(origin)
            # What such a mapping must hold shows only in its use.
            is_record = given[:1] == (str,) and given[-1] is Any
            if (
                given
                and not is_record
                and origin.__module__ in ("builtins", "collections.abc")
                and hasattr(origin, "__iter__")
            ):
                return self._collection(origin, given, 0 if is_deep else self.pick("length", (2, 1, 3, 0)))
            if not is_deep and self.construction.can_make(origin, is_part=True):
                return self.construction.make_part(origin, self.key, self.slot)
            # No number or text may take the place of a class that an annotation asks for.
            if self.program.asserts and self.construction.is_own(origin):
                return make_stand_in(self.world, self.key, self.slot)
        return self.world.part(self.key, self.slot)

    def standard(self, kind: type) -> Any:
        """A date, a decimal or the like. It comes from a number, so that it can be brought to a bound."""
        amount = self.part("amount")
        if kind is Decimal:
            return Decimal(repr(amount.scalar(float)).removesuffix(".0"))
        if kind.__name__ == "UUID":
            return kind(int=abs(amount.scalar(int, [1, 2, 3])))
        around = amount.pool(int)
        days = max(-9999, min(9999, amount.scalar(int, [*around, *(-each for each in around), 45, 350])))
        span = datetime.timedelta(days, hours=self.pick("hours", (0, 0, 5, 14, -9.5)))
        moment = _NOW + span
        if kind is datetime.datetime and self.program.all_words & {"utc", "UTC", "timezone", "astimezone", "tzinfo"}:
            return moment.replace(tzinfo=self.pick("zone", (datetime.timezone.utc, None)))
        made = {"datetime": moment, "date": moment.date(), "time": moment.time(), "timedelta": span}
        return made.get(kind.__name__, datetime.timezone.utc)

    def _collection(self, kind: Any, given: tuple[Any, ...], length: int) -> Any:
        if collections.abc.Mapping in kind.__mro__ or kind is dict:
            keys = [self.part(f"key {at}").value(given[0]) for at in range(length)]
            return {key: self.part(str(at)).value(given[-1]) for at, key in enumerate(keys)}
        hints = given if kind is tuple and given[-1] is not ... else given[:1] * length
        items = [self.part(str(at)).value(each) for at, each in enumerate(hints)]
        return kind(items) if kind.__module__ == "builtins" else items


def within(value: Any, *rules: Any) -> Any:
    """The nearest value that obeys rules such as `Gt(0)` or `MaxLen(2)`."""
    for rule in rules:
        if isinstance(value, (int, float, Decimal)):
            for name, step, choose in (("ge", 0, max), ("gt", 1, max), ("le", 0, min), ("lt", -1, min)):
                bound = getattr(rule, name, None)
                if bound is not None and not getattr(operator, name)(value, bound):
                    value = type(value)(choose(value, bound + step))
        elif isinstance(value, (str, list)):
            least, most = getattr(rule, "min_length", None) or 0, getattr(rule, "max_length", None)
            value = (value * least if len(value) < least else value)[:most]
    return value


def hint_of(annotation: Any, scope: dict[str, Any]) -> Any:
    """An annotation may be text, and may name what is missing."""
    try:
        holder = SimpleNamespace(__annotations__={"it": annotation})
        return typing.get_type_hints(holder, scope, {}, include_extras=True)["it"]
    except Exception:
        return Any
