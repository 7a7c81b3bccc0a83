"""Finds the real class that a value must be of, where only its use says so."""

from __future__ import annotations

import sys
from collections.abc import Callable
from typing import Any

from ..adapters import Use, every_adapter
from . import imports
from .bytecode import attributes_set_by
from .program import Program
from .slots import Slots
from .world import World


def library_kind(slots: Slots, program: Program, name: str) -> str | None:
    """A class's dotted name, by the adapter that knows the signs."""
    slot = slots.get(name)
    if slot is None or any("value" in each or each["type"] != "none" for each in slot.declared):
        return None
    items = (slots.get(slots.part_of(name, key)) for key in slot.keys)
    of_items = {member for each in items if each for member in each.members}
    use = Use(name.lstrip("._"), slot.members, of_items, program.all_text, program.sources)
    named = (each.kind_by_use(use) for each in every_adapter() if hasattr(each, "kind_by_use"))
    return next((each for each in named if each and imports.exists(each)), None)


def kind_by_use(world: World, name: str, is_own: Callable[[type], bool], may_be_plain: bool) -> Any:
    if not (slot := world.slots.get(name)) or name in world.program.surroundings.module:
        return None
    constructs = world.plan.get("constructs")
    if constructs and not may_be_plain and slot.members and (own := _own_kinds(world, slot.members, is_own)):
        # Of several, the one that the value is named after.
        word = name.strip("._[]()").replace("_", "").lower()
        return min(own, key=lambda each: (word not in each.__name__.lower(), each.__name__.lower() not in word))
    module, _, member = (library_kind(world.slots, world.program, name) or "").rpartition(".")
    # The members of a path or a date are common words, so a stand-in is tried too.
    if module and ((constructs and not may_be_plain) or not (imports.is_standard(module) and slot.members)):
        world.shared.note_use(module)
        return getattr(imports.load(module), member, None)
    return None


def _own_kinds(world: World, members: set[str], is_own: Callable[[type], bool]) -> list[type]:
    program, found = world.program, []
    for name in program.shared_class_names:
        value = world.look_up(name)
        is_module = type(value) is type(sys)
        for each in vars(value).values() if is_module else [value]:
            if isinstance(each, type) and is_own(each) and members <= _members_of(each):
                found.append(each)
    return found


def _members_of(kind: type) -> set[str]:
    names = set(dir(kind))
    for base in kind.__mro__:
        names |= {*getattr(base, "__annotations__", ()), *attributes_set_by(vars(base).get("__init__"))}
    return names
