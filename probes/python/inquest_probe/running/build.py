"""Builds the value that a plan describes. Containers are plain and complete, so they behave as real ones do."""

from __future__ import annotations

import copy
import errno
from functools import reduce
from typing import Any

from ..channel import Message
from . import imports
from .classes import as_caught, partial_instance
from .construction import Construction, Unconstructed
from .draws import Draws
from .paths import element_key, entry_key, unnamed_key
from .plans import SEQUENCES, constant_of
from .real_kinds import kind_by_use
from .slots import ARRAY
from .spelling import is_stand_in, spell, state_of
from .stand_in import make_stand_in
from .state import State
from .world import World

_ERROR_NUMBERS = (errno.ENOENT, errno.EEXIST, errno.EACCES, errno.EINTR, errno.EPIPE)
_DEEPEST = 5
_NEEDS_ARGUMENTS: dict[str, tuple[Any, ...]] = {
    "UnicodeDecodeError": ("utf-8", b"\xff", 0, 1, "invented"),
    "UnicodeEncodeError": ("ascii", "\xff", 0, 1, "invented"),
    "JSONDecodeError": ("invented", "", 0),
    "CalledProcessError": (1, "invented"),
    "TimeoutExpired": ("invented", 1),
    "HTTPError": ("invented", 500, "invented", None, None),
}


class Builder:
    def __init__(self, world: World, construction: Construction) -> None:
        self._world = world
        self._construction = construction
        self._open: list[str] = []

    def build(self, plan: Message, key: str, slot: str) -> Any:
        kind = plan["kind"]
        if kind == "raise":
            self._world.invented_errors.append(self._exception(plan["type"], key))
            raise self._world.invented_errors[-1]
        if kind in ("object", "dict", "list") and key not in self._construction.sources:
            kinds = kind_by_use(self._world, slot, self._construction.is_own, may_be_plain=kind != "object")
            if kinds not in self._construction.under_way and (real := self._real(kinds, key, slot)) is not None:
                return real
        if kind == "object" or key in self._open or len(self._open) > _DEEPEST:
            return make_stand_in(self._world, key, slot)
        if kind not in (*SEQUENCES, "dict", "instance", "reference"):
            return constant_of(plan)
        self._open.append(key)
        try:
            return self._compose(plan, key, slot)
        finally:
            self._open.pop()

    def _compose(self, plan: Message, key: str, slot: str) -> Any:
        world, kind = self._world, plan["kind"]
        if kind == "dict":
            names = [constant_of(each) for each in plan["keys"]]
            names += [world.part(unnamed_key(key, at), f"{slot}<key>") for at in range(plan.get("moreKeys", 0))]
            return {
                name: self._part(entry_key(key, spell(name)), world.slots.part_of(slot, name))
                for name in self._hashable(names, key)
            }
        if kind in SEQUENCES:
            items = [self._part(element_key(key, at), world.slots.part_of(slot, at)) for at in range(plan["length"])]
            return SEQUENCES[kind](self._hashable(items, key) if kind == "set" else items)
        if plan == ARRAY and (numpy := imports.load("numpy")):
            return self._real(numpy.ndarray, key, slot)
        try:
            if kind == "reference" and (root := plan["name"].partition(".")[0]) in world.program.parameters:
                found = reduce(getattr, plan["name"].split(".")[1:], world.supply(root, root))
                # Two arguments that are equal are seldom one object.
                return copy.copy(found) if type(found) in (list, dict, set) else found
            found = world.look_up(plan.get("name") or plan["type"])
            if kind == "reference":
                return found
            if (real := self._real(found, key, slot)) is not None:
                return real
            if isinstance(found, type) and found.__module__ in ("__main__", world.program.module_name):
                return partial_instance(found, State(world, key, slot))
            return self._instance_of(found, key, slot)
        except Unconstructed:
            raise
        except Exception:
            return make_stand_in(world, key, slot)

    def _hashable(self, items: list[Any], key: str) -> list[Any]:
        return [
            make_stand_in(self._world, f"{key}[{at}]", "*") if isinstance(each, (list, tuple, set, dict)) else each
            for at, each in enumerate(items)
        ]

    def _part(self, key: str, slot: str) -> Any:
        """A container is built before its parts are read, so a part cannot be one that raises."""
        if self._world.choose(key, slot)["kind"] == "raise":
            return make_stand_in(self._world, key, slot)
        return self._world.part(key, slot)

    def _real(self, kind: Any, key: str, slot: str) -> Any:
        """None where no real value can be made, or where the user has pinned a part of it."""
        world, construction = self._world, self._construction
        if not isinstance(kind, type) or any(pin.startswith((f"{key}.", f"{key}[")) for pin in world.pins):
            return None
        if kind.__module__ in ("datetime", "decimal", "uuid"):
            made = Draws(construction, key, slot).standard(kind)
            return construction.note(key, made, construction.source(made))
        if kind in (str, int, float, bool):
            made = Draws(construction, key, slot).part("plain").scalar(kind)
            return construction.note(key, made, construction.source(made))
        try:
            make = (
                construction.make_part
                if construction.under_way or key not in world.program.parameters
                else construction.make
            )
            return make(kind, key, slot) if construction.can_make(kind) else None
        except Unconstructed:
            if world.is_compared:
                raise
            return None

    def _instance_of(self, kind: Any, key: str, slot: str) -> Any:
        stand_in = make_stand_in(self._world, key, slot)
        if is_stand_in(kind):
            state_of(stand_in).maker = state_of(kind)
            state_of(stand_in).take_type([state_of(kind).path, "object"])
        elif type(kind).__name__ in ("EnumMeta", "EnumType"):
            return partial_instance(kind, state_of(stand_in))
        else:
            state_of(stand_in).take_type([each.__name__ for each in kind.__mro__])
        return stand_in

    def _clues(self, key: str) -> str:
        """At times, the texts that the code searches for, since a handler may look for one in the message."""
        world = self._world
        clues = " ".join(sorted(world.slots.optional_keys)) if world.is_compared else ""
        return f": {clues}" if clues and world.chance(f"{key} clues") < 0.4 else ""

    def _exception(self, name: str, key: str) -> BaseException:
        try:
            kind = as_caught(self._world.look_up(name))
            kind = kind[0] if isinstance(kind, tuple) else kind
            error = kind(*_NEEDS_ARGUMENTS.get(kind.__name__, (f"invented for {key}{self._clues(key)}",)))
            if self._world.is_compared and isinstance(error, OSError):
                error.errno = _ERROR_NUMBERS[int(self._world.chance(f"{key} errno") * len(_ERROR_NUMBERS))]
        except Exception:
            error = None
        return error if isinstance(error, BaseException) else Exception(f"invented for {key}")
