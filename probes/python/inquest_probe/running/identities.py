"""Numbers for `id()` that two runs agree on, as they never do on addresses."""

from __future__ import annotations

from typing import Any
from zlib import crc32

_FIRST_ADDRESS = 0x7F00_0000_0000
_ALIGNMENT = 16


class _Identity(int):
    """It also equals the true address, which is what imported code gets, as for the keys of `deepcopy`'s memo."""

    address: int

    def __new__(cls, number: int, address: int = 0) -> _Identity:
        made = super().__new__(cls, number)
        made.address = address
        return made

    def __eq__(self, other: object) -> bool:
        return int.__eq__(self, other) is True or (type(other) is int and other == self.address)

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return hash(self.address)

    __inquest_label__ = int.__repr__


class Identities:
    def __init__(self, invented: dict[str, Any], shift: int) -> None:
        self._first = _FIRST_ADDRESS + _ALIGNMENT * shift
        self._invented = invented
        # Each object is kept, so that no other comes to lie at its address.
        self._known: dict[int, tuple[int, Any]] = {}
        self._taken: set[int] = set()
        self._unnamed = 0

    def id(self, value: Any, /) -> int:
        """An invented value's number follows from its key. The others are numbered as they are asked for."""
        if id(value) not in self._known:
            key = min((key for key, each in self._invented.items() if each is value), default=None)
            self._unnamed += key is None
            place = self._unnamed if key is None else crc32(key.encode(errors="replace"))
            while place in self._taken:
                place += 1
            self._taken.add(place)
            self._known[id(value)] = (_Identity(self._first + _ALIGNMENT * place, id(value)), value)
        return self._known[id(value)][0]
