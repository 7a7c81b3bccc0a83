"""Numbers for `id()` that two runs agree on, as they never do on addresses."""

from __future__ import annotations

from typing import Any
from zlib import crc32

_FIRST_ADDRESS = 0x7F00_0000_0000
_ALIGNMENT = 16


class Identities:
    def __init__(self, invented: dict[str, Any]) -> None:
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
            self._known[id(value)] = (_FIRST_ADDRESS + _ALIGNMENT * place, value)
        return self._known[id(value)][0]
