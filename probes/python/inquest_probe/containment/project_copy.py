"""With nothing to stop its writes, code works in a copy of the project, where any that slips past the guard lands."""

from __future__ import annotations

import contextlib
import shutil

from ..project import is_inside
from ..unpatched import os

_MOST_FILES = 5000
_MOST_BYTES = 200 << 20


class ProjectCopy:
    def __init__(self, root: str, scratch: str) -> None:
        self.root = os.path.realpath(root)
        self.path = os.path.join(scratch, "project-copy")
        self._start = os.getcwd()

    def enter(self) -> None:
        """Brings the copy up to date, and goes to the folder in it that matches the one that the process began in."""
        self._files, self._bytes = 0, 0
        start = os.path.relpath(self._start, self.root) if is_inside(self._start, self.root) else "."
        os.makedirs(os.path.join(self.path, start), exist_ok=True)
        pending = [(self.root, self.path)]
        for source, target in pending:
            pending.extend(self._mirror(source, target))
        os.chdir(os.path.join(self.path, start))

    def _mirror(self, source: str, target: str) -> list[tuple[str, str]]:
        """Gives the folders that are still to do."""
        names = os.listdir(source) if os.access(source, os.R_OK) else []
        for gone in set(os.listdir(target)).difference(names):
            _remove(os.path.join(target, gone))
        folders = []
        for name in sorted(names):
            real, copy = os.path.join(source, name), os.path.join(target, name)
            # What cannot be read cannot be read in the project either.
            with contextlib.suppress(OSError):
                if not self._fits(real):
                    _remove(copy)
                    os.symlink(real, copy, os.path.isdir(real))
                elif os.path.isdir(real):
                    if os.path.islink(copy) or not os.path.isdir(copy):
                        _remove(copy)
                        os.mkdir(copy)
                    folders.append((real, copy))
                elif _stamp(real) != _stamp(copy):
                    _remove(copy)
                    shutil.copy2(real, copy)
        return folders

    def _fits(self, path: str) -> bool:
        """What is installed, or beyond the limits, is linked instead, so that it can still be read."""
        if os.path.islink(path) or is_inside(self.path, path) or self._files >= _MOST_FILES:
            return False
        if os.path.isdir(path):
            is_environment = any(os.path.exists(os.path.join(path, each)) for each in ("pyvenv.cfg", "conda-meta"))
            return not is_environment and os.path.basename(path) not in (".git", "node_modules")
        size = os.path.getsize(path)
        if not os.path.isfile(path) or self._bytes + size > _MOST_BYTES:
            return False
        self._files, self._bytes = self._files + 1, self._bytes + size
        return True


def _stamp(path: str) -> tuple[int, int] | None:
    status = os.lstat(path) if os.path.lexists(path) else None
    return (status.st_size, status.st_mtime_ns) if status else None


def _remove(path: str) -> None:
    if os.path.isdir(path) and not os.path.islink(path):
        shutil.rmtree(path)
    elif os.path.lexists(path):
        os.remove(path)
