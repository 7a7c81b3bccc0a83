"""Tells the engine which files are opened, in the format of `engine/process/read-log.ts`."""

from __future__ import annotations

import contextlib
import sys
from stat import S_ISREG
from typing import Any

from .unpatched import os

LOG = os.environ.pop("INQUEST_READ_LOG", None)

_WRITE_FLAGS = os.O_WRONLY | os.O_RDWR | os.O_APPEND | os.O_CREAT | os.O_TRUNC
_LIBRARY_FOLDERS = ("site-packages", "dist-packages", "__pycache__")
_PASSED_OVER = tuple(os.path.dirname(path) + os.sep for path in (LOG, os.__file__, __file__) if path)
_told: set[str] = set()


def log_reads() -> None:
    if LOG:
        sys.addaudithook(_audit)


def note_read(path: object) -> None:
    """For a file whose text comes from elsewhere: an unsaved edit, or its bytecode."""
    _tell("r", path)


def _audit(event: str, args: tuple[Any, ...]) -> None:
    if event == "open":
        _tell("w" if args[2] & _WRITE_FLAGS else "r", args[0])
    # A name beside a folder's descriptor, as `rmtree` gives it, is not one in the working folder.
    elif event == "os.rename" and args[3] in (None, -1):
        _tell("w", args[1])
    elif event == "os.remove" and args[1] in (None, -1):
        _tell("w", args[0])


def _tell(kind: str, given: object) -> None:
    if not LOG or not isinstance(given, (str, bytes, os.PathLike)):
        return
    # The call itself says what is wrong with its path.
    with contextlib.suppress(OSError, ValueError, TypeError):
        path = os.path.abspath(os.fsdecode(given))
        if path.startswith(_PASSED_OVER) or any(folder in path for folder in _LIBRARY_FOLDERS):
            return
        saved_at = _saved_at(path) if kind == "r" else 0
        line = f"{kind} {saved_at} {path}\n"
        if saved_at is not None and line not in _told:
            _told.add(line)
            _append(LOG, line)


def _saved_at(path: str) -> int | None:
    """None for a folder or a device."""
    try:
        status = os.stat(path)
    except FileNotFoundError:
        return 0
    return status.st_mtime_ns // 1_000_000 if S_ISREG(status.st_mode) else None


def _append(log: str, line: str) -> None:
    """No descriptor is kept, since the user's code may close it and get its number for a file of its own."""
    descriptor = os.open(log, os.O_WRONLY | os.O_APPEND)
    try:
        os.write(descriptor, line.encode())
    finally:
        os.close(descriptor)
