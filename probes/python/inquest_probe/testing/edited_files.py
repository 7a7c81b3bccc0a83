"""Makes an overlaid file look saved, so that a cache which knows it by its text or its time tells the two apart."""

from __future__ import annotations

import builtins
import io
import os as real_os
from collections.abc import Callable
from typing import Any

from ..overlay import encoded
from ..read_log import note_read
from ..unpatched import os


class _Redirect:
    """Unlike a function, and like the built-in that it replaces, it does not bind when a class keeps it."""

    def __init__(self, original: Callable[..., Any], copies: dict[str, str]) -> None:
        self.__wrapped__ = original
        self._copies = copies
        self._names = {os.path.basename(path) for path in copies}

    def __getattr__(self, name: str) -> Any:
        return getattr(self.__wrapped__, name)

    def __call__(self, *args: Any, **options: Any) -> Any:
        if args and isinstance(args[0], (str, os.PathLike)):
            path = os.fsdecode(args[0])
            mode = args[1] if len(args) > 1 else options.get("mode", "r")
            if os.path.basename(path) in self._names and mode in ("r", "rb", "rt"):
                note_read(path)
                args = (self._copies.get(os.path.realpath(path), args[0]), *args[1:])
                # Until Python 3.10, pathlib hands over an opener that goes back to its own path.
                if type(getattr(options.get("opener"), "__self__", None)).__module__ == "pathlib":
                    del options["opener"]
        return self.__wrapped__(*args, **options)


def show_as_saved(texts: dict[str, str], scratch: str) -> None:
    if not texts:
        return
    copies = {}
    for index, (path, text) in enumerate(texts.items()):
        copy = copies[os.path.realpath(path)] = os.path.join(scratch, f"edited-{index}.py")
        with open(copy, "wb") as file:
            file.write(encoded(text))
    stat = _Redirect(real_os.stat, copies)
    # shutil and others ask these what `os.stat` can do.
    for able in (os.supports_fd, os.supports_dir_fd, os.supports_follow_symlinks):
        if real_os.stat in able:
            able.add(stat)
    real_os.stat = stat
    builtins.open = io.open = _Redirect(io.open, copies)
    io.open_code = _Redirect(io.open_code, copies)
