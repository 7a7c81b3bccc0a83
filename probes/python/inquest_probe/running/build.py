"""Builds the value that a plan describes. Containers are plain and complete, so they behave as real ones do."""

from __future__ import annotations

import errno
from typing import Any

from ..channel import Message
from . import imports
from .arrays import SHAPES, build_array
from .classes import as_caught, partial_instance
from .construction import Construction, Unconstructed
from .paths import element_key, entry_key, unnamed_key
from .plans import SEQUENCES, constant_of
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
            return self._array(numpy, key, slot)
        try:
            found = world.look_up(plan.get("name") or plan["type"])
            if kind == "reference":
                return found
            if self._construction.can_make(found):
                return self._construction.make(found, plan["type"], key, slot)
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

    def _array(self, numpy: Any, key: str, slot: str) -> Any:
        world, state = self._world, State(self._world, key, slot)
        array = build_array(
            numpy,
            SHAPES[state.pick("shape", len(SHAPES))],
            lambda at: world.chance(f"{key}[{at}]"),
            world.program.words,
        )
        minds_type = slot in world.slots and "dtype" in world.slots[slot].members
        return array.astype((float, int, bool)[state.pick("dtype", 3)]) if minds_type else array

    def _instance_of(self, kind: Any, key: str, slot: str) -> Any:
        examples = {"datetime": (2024, 1, 15, 9, 30), "date": (2024, 1, 15), "timedelta": (1,), "Decimal": ("2.5",)}
        stand_in = make_stand_in(self._world, key, slot)
        if is_stand_in(kind):
            state_of(stand_in).maker = state_of(kind)
            state_of(stand_in).take_type([state_of(kind).path, "object"])
        elif kind.__name__ in examples and kind.__module__ in ("datetime", "decimal"):
            return kind(*examples[kind.__name__])
        elif kind.__name__ == "ndarray":
            return self._array(imports.load("numpy"), key, slot)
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
