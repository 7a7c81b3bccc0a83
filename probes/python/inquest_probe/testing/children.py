"""Follows a test into the Python processes that it starts. Each leaves what it reached in a file as it ends."""

from __future__ import annotations

import atexit
import contextlib
from json import dumps, loads
from os import environ
from types import CodeType

from ..channel import Message
from ..project import Project
from ..unpatched import os
from .coverage import CoverageObserver

_ORDERS = "INQUEST_CHILDREN"
_HOOK = os.path.join(os.path.dirname(os.path.dirname(os.path.dirname(__file__))), "children")
_PATIENCE = 2000
_open = open


class FamilyObserver(CoverageObserver):
    def __init__(self, project: Project, patience: int, scratch: str) -> None:
        super().__init__(project, patience)
        self._folder = os.path.join(scratch, "children")
        self._path_before: str | None = None
        self._path = ""
        os.makedirs(self._folder, exist_ok=True)

    def start(self, test_code: CodeType | None) -> None:
        self._collect()
        self._path_before = environ.get("PYTHONPATH")
        self._path = environ["PYTHONPATH"] = os.pathsep.join(filter(None, [_HOOK, self._path_before]))
        environ[_ORDERS] = dumps([self._project.root, self._folder])
        super().start(test_code)

    def stop(self) -> None:
        super().stop()
        environ.pop(_ORDERS, None)
        # A value that the tests have set themselves stays.
        if environ.get("PYTHONPATH") == self._path:
            del environ["PYTHONPATH"]
            if self._path_before is not None:
                environ["PYTHONPATH"] = self._path_before

    def end_fork(self) -> None:
        _leave(super().take(), self._folder)

    def take(self) -> Message:
        pieces = super().take()["reached"]
        by_place = {_place_of(piece): piece for piece in pieces}
        # It is not known which line of the test a child ran for, so its header stands for them all.
        header = self.test_code.co_firstlineno if self.test_code else 0
        for piece in self._collect():
            own = by_place.get(_place_of(piece))
            if own is None:
                own = {**piece, "depth": piece["depth"] + 1, "lines": [], "firstFrom": [], "testLines": [header]}
                by_place[_place_of(piece)] = own
                pieces.append(own)
            added = [line for line in piece["lines"] if line not in own["lines"]]
            own["lines"] = own["lines"] + added
            own["firstFrom"] = own["firstFrom"] + [header] * len(added)
        return {"reached": pieces}

    def _collect(self) -> list[Message]:
        pieces: list[Message] = []
        # A test may have put a false disk in place of the real one.
        with contextlib.suppress(OSError, ValueError):
            for name in sorted(os.listdir(self._folder)):
                if name.endswith(".json"):
                    with _open(os.path.join(self._folder, name), encoding="utf-8") as file:
                        pieces += loads(file.read())["reached"]
                    os.remove(os.path.join(self._folder, name))
        return pieces


def _place_of(piece: Message) -> tuple[str, int, bool]:
    return piece["file"], piece["line"], piece["topLevel"]


def trace_this_child() -> None:
    if _ORDERS not in environ:
        return
    root, folder = loads(environ[_ORDERS])
    observer = CoverageObserver(Project(root), _PATIENCE)

    def finish() -> None:
        observer.stop()
        _leave(observer.take(), folder)

    atexit.register(finish)
    observer.start(None)


def _leave(record: Message, folder: str) -> None:
    draft = os.path.join(folder, str(os.getpid()))
    # A child may outlive the session and its folder.
    with contextlib.suppress(OSError):
        with _open(draft, "w", encoding="utf-8") as file:
            file.write(dumps(record))
        os.replace(draft, f"{draft}.json")
