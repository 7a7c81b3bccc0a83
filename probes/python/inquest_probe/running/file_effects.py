"""Says what a run did to its disk. Two versions are compared by what came of their calls, whichever ones they made."""

from __future__ import annotations

import contextlib
import weakref
from collections.abc import Iterator
from typing import Any

from ..channel import Message
from ..unpatched import os
from .disk import STAMP, Disk, real_open
from .world import World

_SAME_AS = {"unlink": "remove", "replace": "rename"}
_MOST_BYTES = 100_000


class FileEffects:
    def __init__(self, disk: Disk) -> None:
        self._disk = disk
        self.forget()

    def forget(self) -> None:
        # By path: where it lies, its stream, the size that it began with, and the line that opened it.
        self._open: dict[str, tuple[str, Any, int, int]] = {}
        self._last: tuple[str, Message | None] = ("", None)
        self._is_inside = False

    @contextlib.contextmanager
    def as_one(self, kind: str, label: str, given: tuple[Any, ...], named: dict[str, Any]) -> Iterator[None]:
        """A person is shown the call that they wrote, and not its steps."""
        world, was_inside = World.current, self._is_inside
        if world and not world.is_compared and not was_inside:
            world.event(kind, label, given, named)
            self._is_inside = True
        try:
            yield
        finally:
            self._is_inside = was_inside

    def changed(self, kind: str, name: str, paths: list[str], rest: tuple[Any, ...]) -> None:
        world = World.current
        if world and world.is_compared:
            modes = () if name == "mkdir" and rest == (0o777,) else rest
            world.event(kind, f"os.{_SAME_AS.get(name, name)}", (*map(self._disk.label, paths), *modes))
        elif world and not self._is_inside:
            world.event(kind, f"os.{name}", (*paths, *rest))

    def opened(self, path: str, place: str, mode: str, stream: Any) -> None:
        world = World.current
        if world is None or self._is_inside:
            return
        if self._note_contents not in world.pending_effects:
            world.pending_effects.append(self._note_contents)
        if not world.is_compared:
            world.event("write", "open", (path, mode))
        # A stream that the code drops must still be closed by that.
        reference = weakref.ref(stream) if stream else lambda: None
        start = 0 if world.is_compared else os.path.getsize(place)
        self._open[self._disk.label(path)] = place, reference, start, world.line()

    def _note_contents(self) -> None:
        """A file counts once it is closed, however its text was cut up."""
        world = World.current
        for label, (place, reference, start, line) in sorted(self._open.items()):
            stream = reference()
            if world is None or not (stream is None or stream.closed or world.is_ending):
                continue
            del self._open[label]
            with contextlib.suppress(OSError, ValueError):
                if stream and not stream.closed:
                    stream.flush()
                with real_open(place, "rb") as written:
                    text = written.read(_MOST_BYTES)[start:].decode(errors="backslashreplace")
                os.utime(place, (STAMP + 1, STAMP + 1))
                if self._last[0] == label and world.is_compared and world.events and world.events[-1] is self._last[1]:
                    world.events.pop()
                name = label if world.is_compared else os.path.basename(label)
                is_told = text or world.is_compared
                if is_told and (event := world.event("write", f"<{name}>.write", (text,), settles=False)):
                    event["line"], self._last = line, (label, event)
