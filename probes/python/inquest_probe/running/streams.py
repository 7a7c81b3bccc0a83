"""The standard streams of the code that runs."""

from __future__ import annotations

import io
from typing import Any

from .effects import record
from .world import World

_MOST_OUTPUT = 20_000


class Output(io.StringIO):
    encoding = "utf-8"

    def __init__(self, world: World, merged: Output | None = None) -> None:
        """What is written here also goes to `merged`, which holds both streams in order."""
        super().__init__()
        self._world = world
        self._merged = merged

    def __repr__(self) -> str:
        return "<stderr>" if self._merged else "<stdout>"

    __inquest_label__ = __repr__

    def write(self, text: str) -> int:
        if self._merged:
            self._merged.write(text)
        room = _MOST_OUTPUT - self.tell()
        if room > 0 and not self._world.muted:
            super().write(text if len(text) < room else f"{text[:room]}…")
        return len(text)

    def close(self) -> None:
        pass

    def reconfigure(self, **_: Any) -> None:
        pass

    @property
    def buffer(self) -> Any:
        write = staticmethod(lambda data: self.write(bytes(data).decode(errors="replace")))
        return type("Buffer", (io.BytesIO,), {"write": write})()


class Input(io.StringIO):
    def __init__(self) -> None:
        super().__init__()
        self._filled = False

    def __repr__(self) -> str:
        return "<stdin>"

    __inquest_label__ = __repr__

    def _fill(self) -> None:
        if not self._filled:
            self._filled = True
            self.write(record("input", "sys.stdin.read", {"kind": "str", "value": "first line\nsecond line\n"}, (), {}))
            self.seek(0)

    def read(self, size: int | None = -1) -> str:
        self._fill()
        return super().read(size)

    def readline(self, size: int = -1) -> str:  # type: ignore[override]
        self._fill()
        return super().readline(size)
