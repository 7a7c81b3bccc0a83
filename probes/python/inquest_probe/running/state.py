"""What is known of one stand-in. Its answers are settled as they are asked for, and never contradict each other."""

from __future__ import annotations

import sys
from abc import ABCMeta
from itertools import islice
from types import GeneratorType
from typing import Any

from ..channel import Message
from .bytecode import is_loading_method
from .call_roles import is_logging, logged, role_of
from .paths import derived_key, element_key, entry_key, member_key, question_key, result_key, unnamed_key
from .plans import OBJECT, SCALARS, constant_of, plan_of
from .slots import TYPES, call_slot
from .spelling import is_stand_in, shortened, spell, spell_arguments, state_of
from .world import World

YES: Message = {"kind": "bool", "value": True}
NO: Message = {"kind": "bool", "value": False}
UNKNOWN: Any = object()
# These give the next thing each time, so that a loop over them can end.
_READS = {"read", "readline", "recv", "fetchone"}
_ADVANCING = {"pop", "popleft", "next", "get_nowait", "poll", "accept", *_READS}
_LAZY: tuple[type, ...] = (GeneratorType, map, filter, zip, type({}.keys()), type({}.values()), type({}.items()))
_LAST_READ = "#4"
MAPPING_VIEWS = {"keys", "values", "items"}


class State:
    def __init__(self, world: World, path: str, slot: str, effect: str | None = None) -> None:
        self.world = world
        self.path = path
        self.slot = slot
        self.effect = effect
        self.maker: State | None = None
        self.owner: State | None = None
        self.arguments: tuple[Any, ...] = ()
        self.called = False
        self.members: dict[str, Any] = {}
        self.items: dict[str, Any] = {}
        self.taken = 0
        # How many of its methods have been called for their effect, and the stand-ins that have come out of it.
        self.commands = 0
        self.offspring: list[State] = []
        self.classes: dict[type, type] = {}

    def attribute(self, name: str) -> Any:
        if name in self.members:
            value = self.members[name]
        elif self._known(f"has .{name}") is False:
            value = UNKNOWN
        else:
            is_data = f"{name}()" not in self.world.slots and self.path not in ("self", "cls")
            key = member_key(self.path, name + (self.moment_of(f".{name}") if is_data else ""))
            value = self._own(self.world.supply(key, f".{name}", self._default_of(name)))
        if value is UNKNOWN:
            raise AttributeError(f"{self.path} has no attribute {name!r}")
        return value

    def moment_of(self, slot: str) -> str:
        """What is asked after a command may have another answer, which shows a read that has moved across it."""
        is_open = self.commands and self.world.is_compared and slot in self.world.program.signs.moved_reads
        return f" after call {self.commands}" if is_open else ""

    def _default_of(self, member: str) -> Message | None:
        """Nothing is predicted for what only another file reads, but a method that it calls must be callable."""
        if f".{member}" in self.world.slots:
            return None
        frame = sys._getframe(1)
        while frame.f_back and "inquest_probe" in frame.f_code.co_filename:
            frame = frame.f_back
        return OBJECT if is_loading_method(frame) else None

    def has_attribute(self, name: str) -> bool:
        if name in self.members:
            return self.members[name] is not UNKNOWN
        if (plan := self.world.decided.get(f"{self.path}.{name}")) and plan["kind"] == "raise":
            return False
        return f"{self.path}.{name}" in self.world.values or self.ask(f"has .{name}")

    def call(self, arguments: tuple[Any, ...], keywords: dict[str, Any], default: Message | None = None) -> Any:
        world, self.called, moment = self.world, True, ""
        world.count_call()
        if world.is_compared:
            # The missing function would read a generator to its end.
            arguments = tuple(list(islice(each, 100)) if type(each) in _LAZY else each for each in arguments)
            world.watch.note_callbacks(self.path, {**dict(enumerate(arguments)), **keywords})
        if is_logging(self.path):
            world.event(
                "log", self.path.replace(".warning", ".warn").replace(".warn", ".warning"), logged(arguments), keywords
            )
        else:
            handed = [self.owner, *(state_of(each) for each in (*arguments, *keywords.values()) if is_stand_in(each))]
            # As a session saves the rows that it has given out.
            for each in handed:
                handed += [part for part in each.offspring if part not in handed] if each else []
            held = {f"{each.path}.{name}": value for each in handed if each for name, value in each.members.items()}
            role = self.effect or role_of(world.slots, self.slot)
            world.event(role, self.path, arguments, keywords, held)
            if self.owner and role == "call":
                self.owner.commands += 1
            elif self.owner and role == "query":
                moment = self.owner.moment_of(call_slot(self.slot))
        given = spell_arguments(arguments, keywords)
        key = f"{self.path}({given}){moment}"
        if self.slot.lstrip(".") in _ADVANCING or self.effect == "input":
            first, key = world.decided.get(shortened(key)), world.numbered(key)
            if first and key.endswith(_LAST_READ) and self.slot.lstrip(".") in _READS:
                empty = {"kind": first["kind"], "value": ""} if first["kind"] in ("str", "bytes") else {"kind": "none"}
                world.decided.setdefault(shortened(key), empty)
        result = self._own(world.supply(result_key(key, self.path, given), call_slot(self.slot), default))
        if is_stand_in(result) and state_of(result).maker is None:
            state_of(result).maker, state_of(result).arguments = self, arguments
        return result

    def _label_of(self, index: Any) -> str:
        """Two versions may count the same element from either end."""
        is_from_end = self.world.is_compared and type(index) is int and index < 0
        if is_from_end and not self._is_mapping() and self.length() >= -index:
            index += self.length()
        return spell(index)

    def item(self, index: Any) -> Any:
        label = self._label_of(index)
        if label in self.items:
            value = self.items[label]
        elif self._known(f"has {label}") is False and (type(index) is not int or self._is_mapping()):
            value = UNKNOWN
        else:
            slot = self.slot if type(index) is slice else self.world.slots.part_of(self.slot, index)
            key = element_key(self.path, int(label)) if type(index) is int else entry_key(self.path, label)
            value = self._own(self.world.supply(key, slot))
        if value is UNKNOWN:
            raise KeyError(index)
        return value

    def store(self, index: Any, value: Any) -> None:
        label = self._label_of(index)
        self.world.event("set", f"{self.path}[{label}]", (value,))
        self.items[label] = value

    def remove(self, index: Any) -> None:
        label = self._label_of(index)
        self.world.event("unset", f"{self.path}[{label}]")
        self.items[label] = UNKNOWN

    def contains(self, item: Any) -> bool:
        label = spell(item)
        if label in self.items:
            return self.items[label] is not UNKNOWN
        if isinstance(value := self.value(), (list, tuple, set, dict)) or type(value) is type(item) is str:
            return item in value
        key = shortened(f"{self.path}[{label}]")
        if key in self.world.values:
            return True
        if plan := self.world.decided.get(key):
            if plan["kind"] == "raise" or (self.world.is_compared and self._known(f"has {label}") is None):
                # The other version has read it without asking.
                return bool(plan["kind"] != "raise")
        empty = self._known("truth") is False or self._known("length") == 0
        return not empty and self.ask(f"has {label}") and self._settle("truth", YES)

    def elements(self) -> list[Any]:
        if isinstance(value := self.value(), (list, tuple, set, dict, str)):
            return list(value)
        if self._has_member(MAPPING_VIEWS):
            return self.keys()
        slots = (self.world.slots.part_of(self.slot, at) for at in range(self.length()))
        return [self._own(self.world.part(element_key(self.path, at), slot)) for at, slot in enumerate(slots)]

    def keys(self) -> list[Any]:
        return [self.world.part(unnamed_key(self.path, at), f"{self.slot}<key>") for at in range(self.length())]

    def length(self) -> int:
        if isinstance(value := self.value(), (list, tuple, set, dict, str, bytes)):
            return len(value)
        known = self.world.slots[self.slot].lengths if self.slot in self.world.slots else []
        truth = self._known("truth")
        lengths = [n for n in dict.fromkeys([*known, 2, 0, 1, 3, 4, 5]) if truth is None or bool(n) == truth]
        return int(self._choose("length", [{"kind": "int", "value": n} for n in lengths]))

    def truth(self) -> bool:
        if (value := self.value()) is not UNKNOWN:
            return bool(value)
        length = self._known("length")
        return self.ask("truth") if length is None else bool(length)

    def value(self) -> Any:
        """The plain value that it has turned out to equal, if any."""
        plan = self.world.decided.get(f"{self.path}?value")
        if plan is None or plan["kind"] == "reference":
            return UNKNOWN
        self._settle("value", plan)
        return constant_of(plan)

    def number(self, near: float | None = None) -> Any:
        """Its value as a number, which is chosen beside the first number that it is compared with."""
        if f"{self.path}?value" not in self.world.decided:
            nearby = [2, 1, 0, -1, 10] if near is None else [near + 1, near, near - 1]
            options = [plan for each in nearby if self._may_equal(each) and (plan := plan_of(each))]
            self._choose("value", options or [{"kind": "int", "value": 7 if self.truth() else 0}])
        value = self.value()
        return value if isinstance(value, (int, float)) else UNKNOWN

    def equals(self, other: Any) -> bool:
        peer: State | None = state_of(other) if is_stand_in(other) else None
        if peer and peer.value() is not UNKNOWN:
            other, peer = peer.value(), None
        if (value := self.value()) is not UNKNOWN:
            return peer.equals(value) if peer else bool(value == other)
        if peer:
            return self._equals_stand_in(peer)
        if other is None:
            return False
        label, plan = spell(other), plan_of(other)
        if twin := self._twin():
            return twin == label
        if (plan and not self._may_equal(other)) or not self.ask(f"== {label}"):
            return False
        return self._settle("value", plan or {"kind": "reference", "name": label})

    def order(self, other: Any) -> int:
        """Negative, zero or positive, as it is less than, equal to or greater than the other."""
        peer: State | None = state_of(other) if is_stand_in(other) else None
        if peer:
            other = peer.number() if peer.value() is UNKNOWN else peer.value()
        value = self.number(other) if isinstance(other, (int, float)) else self.value()
        if value is not UNKNOWN and other is not UNKNOWN:
            return int(value > other) - int(value < other)
        label = peer.path if peer else spell(other)
        return int(self._choose(f"order {label}", [{"kind": "int", "value": n} for n in (1, -1)]))

    def is_instance(self, kind: Any) -> bool:
        if (missing := state_of(kind)) is not None:
            maker = self.maker
            name = missing.path.rpartition(".")[2] if self.world.is_compared else missing.path
            if maker is not None and f".{maker.path}".endswith(f".{name}"):
                return True
            # An instance of one missing class is seldom one of another too.
            is_typed = self.world.is_compared and maker is not None and self._known("type") is not None
            return bool(self._choose(f"isinstance {name}", [NO, YES] if is_typed else [YES, NO]))
        if (value := self.value()) is not UNKNOWN:
            return isinstance(value, kind)
        names = [each.__name__ for each in kind.__mro__]
        held = str(self._known("type") or "object").split()
        if kind.__name__ in held:
            # A replay is given the type, and must still report that it mattered.
            return kind is object or self._settle("type", {"kind": "str", "value": " ".join(held)})
        if any(self._known(f"isinstance {name}") is False for name in names):
            return False
        if isinstance(kind, ABCMeta):
            return self.ask(f"isinstance {kind.__name__}")
        # A stand-in is never a plain value: the plan offers a real one for that.
        if kind in SCALARS or kind in TYPES.values() or held[0] not in names:
            return False
        return self.ask(f"isinstance {kind.__name__}") and self.take_type(names)

    def take_type(self, names: list[str]) -> bool:
        self.world.choices.pop(f"{self.path}?type", None)
        return self._settle("type", {"kind": "str", "value": " ".join(names)})

    def derive(self, operation: str, *operands: Any) -> Any:
        key = derived_key(f"{operation}({', '.join(map(spell, operands))})", self.path, self.slot)
        return self.world.part(key, f"{self.slot}<derived>", {"kind": "object"})

    def ask(self, question: str) -> bool:
        return bool(self._choose(question, [YES, NO]))

    def pick(self, question: str, count: int) -> int:
        return int(self._choose(question, [{"kind": "int", "value": n} for n in range(count)]))

    def _is_mapping(self) -> bool:
        items = self.world.slots.get(f"{self.slot}[]")
        return self._has_member({"get", *MAPPING_VIEWS}) or bool(items and "KeyError" in items.raises)

    def _has_member(self, names: set[str]) -> bool:
        return self.slot in self.world.slots and bool(self.world.slots[self.slot].members & names)

    def _choose(self, question: str, options: list[Message]) -> Any:
        return self.world.ask(question_key(self.path, question, self.slot), f"{self.slot}?{question}", options)

    def _known(self, question: str) -> Any:
        plan = self.world.decided.get(f"{self.path}?{question}")
        return plan and plan.get("value")

    def _settle(self, question: str, plan: Message) -> bool:
        self.world.record(question_key(self.path, question, self.slot), f"{self.slot}?{question}", plan, None, [])
        return True

    def _may_equal(self, value: Any) -> bool:
        return (
            self._known(f"== {spell(value)}") is not False
            and self._known("type") is None
            and self._known("truth") in (None, bool(value))
            and self._known("length") in (None, len(value) if hasattr(value, "__len__") else self._known("length"))
        )

    def _twin(self) -> str | None:
        """The key of the thing that it equals, where no literal spells that thing."""
        plan = self.world.decided.get(f"{self.path}?value")
        return plan.get("name") if plan else None

    def _equals_stand_in(self, peer: State) -> bool:
        mine, theirs = self._twin() or self.path, peer._twin() or peer.path
        if mine == theirs:
            return True
        # Two named constants, such as the members of a missing enumeration, differ.
        free = [each for each in (self, peer) if not each._twin() and not each.slot.lstrip(".").isupper()]
        if not free or {self._known("truth"), peer._known("truth")} == {True, False}:
            return False
        asker = min(free, key=lambda each: each.path)
        name = theirs if asker is self else mine
        if not asker.ask(f"== {name}"):
            return False
        for each in free:
            each._settle("value", {"kind": "reference", "name": name})
        return True

    def _own(self, value: Any) -> Any:
        """What comes out of a connection or a process is as much a part of the outside as it is."""
        if is_stand_in(value):
            state = state_of(value)
            if state.owner is None:
                self.offspring.append(state)
            state.effect, state.owner = state.effect or self.effect, state.owner or self
        return value
