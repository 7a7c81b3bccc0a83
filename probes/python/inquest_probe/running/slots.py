"""What the engine has inferred of each slot, as far as stand-ins go by it.

A slot is named after the last step that reaches it: `total`, `.count`, `load()`, `rows[]`, `config['port']`. A
stand-in can work out its parts' slots from its own, so an alias makes no difference, and two versions share them.
"""

from __future__ import annotations

from typing import Any

from ..channel import Message

TYPES: dict[str, type] = {each.__name__: each for each in (str, dict, list, set, tuple, bytes, int, float, bool)}
ARRAY: Message = {"kind": "instance", "type": "numpy.ndarray"}


def call_slot(slot: str) -> str:
    return f"{slot.lstrip('.')}()"


class Slot:
    def __init__(self, hints: Message) -> None:
        self.sites: list[Message] = hints["sites"]
        self.fits: list[str] = hints["fits"]
        self.declared: list[Message] = hints["declared"]
        self.values: list[Message] = hints["values"]
        self.keys: list[str] = hints["keys"]
        self.lengths: list[int] = hints["lengths"]
        self.raises: list[str] = hints["raises"]
        self.members: set[str] = set(hints["members"])


class Slots(dict[str, Slot]):
    def __init__(self, hints: Message) -> None:
        super().__init__((name, Slot(each)) for name, each in hints["slots"].items())
        # The keys that some version can do without, and those that every version takes for granted.
        self.optional_keys: set[str] = set(hints["optionalKeys"])
        self._assumed_keys: set[str] = set(hints["assumedKeys"])

    def is_always_there(self, key: Any) -> bool:
        return type(key) is str and key in self._assumed_keys

    def allows(self, name: str, kind: str) -> bool:
        return name not in self or kind in self[name].fits

    def part_of(self, name: str, key: Any) -> str:
        """The slot of one element or entry: its own if the code tells it apart, or else that of them all."""
        own = f"{name}['{key}']" if type(key) is str else f"{name}[{key}]" if type(key) is int else ""
        return own if own in self else f"{name}[]"
