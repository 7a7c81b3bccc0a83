"""Notes which statements ran under a lock or in a transaction. One run cannot show what those are for."""

from __future__ import annotations

import sys
from typing import Any

from .spelling import is_stand_in

_LOCKS = {"lock", "Lock", "RLock", "Condition", "Semaphore", "BoundedSemaphore", "FileLock", "UnixFileLock"}


class Guards:
    def __init__(self) -> None:
        self._met: dict[int, tuple[Any, Any]] = {}
        # By statement: what was held as it completed.
        self.held: dict[int, str] = {}

    def meet(self, value: Any) -> Any:
        name = type(value).__name__
        if not is_stand_in(value) and (name in _LOCKS or name == "Atomic"):
            self._met.setdefault(id(value), (value, getattr(value, "_value", None)))
        return value

    def note(self, number: int) -> None:
        if self._met:
            kinds = (_kind_held(each, free) for each, free in self._met.values())
            if kind := next(filter(None, kinds), None):
                self.held[number] = kind


def _kind_held(guard: Any, free: Any) -> str | None:
    if type(guard).__name__ == "Atomic":
        return "a transaction" if sys.modules["django.db"].connection.in_atomic_block else None
    if free is not None:
        return "a lock" if guard._value < free else None
    is_held = getattr(guard, "_is_owned", None) or getattr(guard, "locked", None) or (lambda: guard.is_locked)
    return "a lock" if is_held() else None
