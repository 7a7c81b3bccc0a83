"""JSON lines to and from the engine, on descriptors that the user's code does not know."""

from __future__ import annotations

import _thread
import io
import os
import sys
from json import JSONEncoder, loads
from os import write
from typing import Any, BinaryIO

Message = dict[str, Any]

# Start-up hooks may print before the probe takes the stream over, so the engine reads marked lines only.
MARK = "\n@inquest "
_encode = JSONEncoder(separators=(",", ":"), check_circular=False).encode


class Channel:
    def __init__(self, reader: BinaryIO, writer: int) -> None:
        self._reader = reader
        self._writer = writer
        self._lock = _thread.RLock()

    @classmethod
    def take_over_standard_streams(cls) -> Channel:
        """Leaves the user's code an empty input, and sends all that it prints to standard error.

        Extra descriptors would be simpler, but do not pass through the launcher of a Windows venv.
        """
        channel = cls(os.fdopen(os.dup(0), "rb"), os.dup(1))
        empty = os.open(os.devnull, os.O_RDONLY)
        os.dup2(empty, 0)
        os.close(empty)
        os.dup2(2, 1)
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(encoding="utf-8", errors="backslashreplace", line_buffering=True)
        return channel

    def send(self, message: Message, aliases: dict[str, str] | None = None) -> None:
        """Wherever a key of `aliases` occurs in the message's strings, its value is sent."""
        text = _encode(message)
        for name, alias in (aliases or {}).items():
            text = text.replace(_encode(name)[1:-1], _encode(alias)[1:-1])
        data = memoryview((MARK + text + "\n").encode("ascii"))
        with self._lock:
            while data:
                data = data[write(self._writer, data) :]

    def receive(self) -> Message | None:
        """Returns None once the engine has no more to ask."""
        line = self._reader.readline()
        message: Message | None = loads(line) if line else None
        return message
