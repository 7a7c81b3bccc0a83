"""The file system as one run sees it: a real folder in scratch, into which each path is brought when it first matters.

What the user has is copied there before it is changed, and what is missing may be invented there.
"""

from __future__ import annotations

import io
import stat
from collections.abc import Callable

from ..channel import Message
from ..project import is_inside
from ..unpatched import os
from .contents import usual_contents
from .paths import question_key
from .world import World

FILE, FOLDER, MISSING = "isfile", "isdir", "missing"
STAMP = 1_700_000_000
real_open = io.open
_MOST_ENTRIES = 2000
_MOST_BYTES = 16 << 20


class Disk:
    def __init__(self, scratch: str, is_scratch: Callable[[str], bool]) -> None:
        self._root = os.path.join(scratch, "disk")
        self.is_scratch = is_scratch
        self._settled: set[str] = set()
        # Nothing more turns up in these, as they have been listed or were not there.
        self._closed: set[str] = set()
        # Files whose contents are still to be copied, or invented.
        self._unfilled: set[str] = set()
        self.folder: str | None = None

    def forget(self) -> None:
        if os.path.isdir(self._root):
            _remove_tree(self._root)
        self._settled, self._closed, self._unfilled, self.folder = set(), set(), set(), None

    def full(self, path: str) -> str:
        return os.path.abspath(os.path.join(self.folder, path) if self.folder else path)

    def label(self, path: str) -> str:
        """One name for a file, however the code spelled it."""
        full, start = self.full(path), os.getcwd()
        return os.path.relpath(full, start) if is_inside(full, start) else full

    def holds(self, place: str) -> bool:
        return is_inside(place, self._root)

    def locate(self, path: str, usual: str | None, changes: bool = False, reads: bool = True) -> str:
        """Where to act instead. `usual` is what a missing path is likeliest to be, or None for no invention."""
        full = self.full(path)
        kind = _kind_of(full)
        if not path or "\0" in path or self.is_scratch(full) or kind not in (FILE, FOLDER, MISSING):
            return full if self.folder and path else path
        is_untouched = full not in self._settled and not self._is_shut_out(full)
        if is_untouched and not changes and (kind != MISSING or usual is None):
            return full if self.folder else path
        if changes:
            self._settle(os.path.dirname(full), usual and FOLDER)
        self._settle(full, usual)
        if reads:
            self._fill(full)
        elif changes:
            # It is being replaced or removed, so what it held no longer matters.
            self._unfilled.discard(full)
        return self._place(full)

    def complete(self, path: str, is_deep: bool = False) -> None:
        """Brings in a folder's entries, before it is listed, moved or removed."""
        full = self.full(path)
        if full in self._settled and full not in self._closed and os.path.isdir(self._place(full)):
            is_real = _kind_of(full) == FOLDER
            entries = dict.fromkeys(os.listdir(full)) if is_real else self._invent_entries(full)
            for name in list(entries)[: max(0, _MOST_ENTRIES - len(self._settled))]:
                self._settle(os.path.join(full, name), None, entries[name])
            self._closed.add(full)
        for inner in [each for each in self._settled if is_deep and os.path.dirname(each) == full != each]:
            self._fill(inner)
            self.complete(inner, True)

    def _is_shut_out(self, full: str) -> bool:
        while full not in self._settled and os.path.dirname(full) != full:
            full = os.path.dirname(full)
        return full in self._closed

    def _place(self, full: str) -> str:
        drive, rest = os.path.splitdrive(full)
        return os.path.join(self._root, drive.strip(":\\/"), rest.lstrip("\\/"))

    def _settle(self, full: str, usual: str | None, known: str | None = None) -> None:
        if full in self._settled:
            return None
        is_shut_out = self._is_shut_out(full)
        self._settled.add(full)
        parent, place = os.path.dirname(full), self._place(full)
        if parent == full:
            return os.makedirs(place, exist_ok=True)
        kind = MISSING if is_shut_out else known or _kind_of(full)
        if kind == MISSING and usual and not is_shut_out:
            kind = self._ask(full, "on disk", [usual, usual, *sorted({FILE, FOLDER, MISSING} - {usual})])
        if kind in (FILE, FOLDER):
            self._settle(parent, FOLDER)
        if kind == FOLDER and os.path.isdir(os.path.dirname(place)):
            os.mkdir(place)
            return os.utime(place, (STAMP, STAMP))
        if kind == FILE and os.path.isdir(os.path.dirname(place)):
            real_open(place, "wb").close()
            self._unfilled.add(full)
        return self._closed.add(full)

    def _fill(self, full: str) -> None:
        place, world = self._place(full), World.current
        if full not in self._unfilled or world is None:
            return
        self._unfilled.remove(full)
        if not os.path.isfile(place):
            return
        times: tuple[float, float] = (STAMP, STAMP)
        if _kind_of(full) == FILE:
            with real_open(full, "rb") as source:
                contents, status = source.read(_MOST_BYTES), os.stat(full)
            os.chmod(place, stat.S_IMODE(status.st_mode) | stat.S_IWUSR)
            times = (status.st_mtime, status.st_mtime)
        else:
            usual = usual_contents(world, self.label(full))
            text = world.supply(f"contents of {self.label(full)}", "<contents>", {"kind": "str", "value": usual})
            contents = text if isinstance(text, bytes) else str(text).encode(errors="replace")
        with real_open(place, "wb") as stream:
            stream.write(contents)
        os.utime(place, times)

    def _invent_entries(self, full: str) -> dict[str, str | None]:
        """They have the endings that the code looks for, and names that tell this folder from others."""
        world = World.current
        assert world
        if self._ask(full, "holds", ["files", "files", "nothing"]) == "nothing":
            return {}
        texts = (each.rpartition("*")[2] for each in world.program.shared_literals if type(each) is str)
        endings = [each for each in texts if each[:1] == "." and each[1:].isalnum()][:3]
        names = ["first.txt", "second.txt", *(f"{os.path.basename(full)}{each}" for each in endings)]
        has_folder = world.is_compared and os.path.basename(full) != "inner"
        return {**dict.fromkeys(names, FILE), **({"inner": FOLDER} if has_folder else {})}

    def _ask(self, full: str, question: str, answers: list[str]) -> str:
        assert World.current
        options: list[Message] = [{"kind": "str", "value": each} for each in answers]
        key = question_key(repr(self.label(full)), question, "<path>")
        return str(World.current.ask(key, f"{os.path.basename(full)}?{question}", options))


def _kind_of(path: str) -> str:
    try:
        mode = os.stat(path).st_mode
    except (OSError, ValueError):
        return MISSING
    return FILE if stat.S_ISREG(mode) else FOLDER if stat.S_ISDIR(mode) else "special"


def _remove_tree(folder: str) -> None:
    os.chmod(folder, 0o700)
    for entry in os.scandir(folder):
        (_remove_tree if entry.is_dir(follow_symlinks=False) else os.remove)(entry.path)
    os.rmdir(folder)
