"""Keeps what an expression that the engine put into the code came to: the first times, and the latest."""

from __future__ import annotations

import builtins
from collections.abc import Callable

from ..adapters import adapted_sight
from ..channel import Message
from ..show import message_of, show

_KEPT_AT_EACH_END = 50


class Evaluations:
    def __init__(self) -> None:
        self._kept: list[Message] = []
        self._times = 0
        vars(builtins)["__inquest_evaluated__"] = self

    def __enter__(self) -> None:
        pass

    def __exit__(self, _: object, error: BaseException | None, __: object) -> bool:
        if isinstance(error, Exception):
            self._keep("error", f"{type(error).__name__}: {message_of(error, 200)}")
        return isinstance(error, Exception)

    def note(self, value: object) -> None:
        self._keep("value", show(value, adapted_sight))

    def call(self, expression: Callable[[], object]) -> None:
        with self:
            self.note(expression())

    def take(self) -> list[Message] | None:
        """What follows belongs to the next result."""
        kept, self._kept, self._times = self._kept, [], 0
        return kept or None

    def _keep(self, kind: str, text: str) -> None:
        self._times += 1
        if len(self._kept) == 2 * _KEPT_AT_EACH_END:
            del self._kept[_KEPT_AT_EACH_END]
        self._kept.append({"time": self._times, kind: text})
