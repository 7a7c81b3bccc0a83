"""Tells the user's own files from libraries."""

from __future__ import annotations

import functools
import sys
from stat import S_ISREG
from typing import Any

from .unpatched import os

_PROBE = os.path.dirname(os.path.dirname(__file__))
_LIBRARY_FOLDERS = {"site-packages", "dist-packages", "__pypackages__", "node_modules"}


def is_inside(path: str, folder: str) -> bool:
    path, folder = os.path.normcase(path), os.path.normcase(folder)
    return path == folder or path.startswith(folder.rstrip(os.sep) + os.sep)


@functools.cache
def is_library(path: str) -> bool:
    """Of the standard library, or of an installed package."""
    return is_inside(path, os.path.dirname(os.__file__)) or not _LIBRARY_FOLDERS.isdisjoint(path.split(os.sep))


def is_own_class(kind: type) -> bool:
    file = getattr(sys.modules.get(str(kind.__module__)), "__file__", None)
    return isinstance(file, str) and not is_library(file)


def own_modules() -> list[Any]:
    files = ((each, vars(each).get("__file__")) for each in list(sys.modules.values()) if type(each) is type(sys))
    return [each for each, file in files if isinstance(file, str) and not is_library(file) and _PROBE not in file]


def _is_file(path: str) -> bool:
    try:
        return S_ISREG(os.stat(path).st_mode)
    except (OSError, ValueError):
        return False


class Project:
    def __init__(self, root: str) -> None:
        self.root = os.path.realpath(root)
        self._start_folder = os.getcwd()
        self._known: dict[str, str | None] = {}
        outside = (sys.prefix, sys.base_prefix, os.path.dirname(os.path.dirname(__file__)))
        # A project under /usr/src is still a project when Python's prefix is /usr.
        self._outside = [folder for folder in map(os.path.realpath, outside) if not is_inside(self.root, folder)]

    def own_path(self, filename: str) -> str | None:
        """The real path of a code object's file, or None if it is not the user's own."""
        if filename not in self._known:
            path = os.path.realpath(os.path.join(self._start_folder, filename))
            own = (
                is_inside(path, self.root)
                and _is_file(path)
                and not _LIBRARY_FOLDERS.intersection(path[len(self.root) :].split(os.sep))
                and not any(is_inside(path, folder) for folder in self._outside)
            )
            self._known[filename] = path if own else None
        return self._known[filename]

    def installed_copies(self) -> list[str]:
        """Loaded packages that come from a library folder although the project has one of the same name."""
        found = []
        for name, module in list(sys.modules.items()):
            if "." in name or type(module) is not type(sys):
                continue
            file = vars(module).get("__file__")
            if not isinstance(file, str) or not _LIBRARY_FOLDERS.intersection(file.split(os.sep)):
                continue
            homes = (os.path.join(self._start_folder, folder, name) for folder in ("", "src", "lib"))
            if any(_is_file(home + ".py") or _is_file(os.path.join(home, "__init__.py")) for home in homes):
                found.append(name)
        return sorted(found)
