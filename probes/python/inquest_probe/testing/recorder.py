"""Turns what a test framework says of one test into results for the engine."""

from __future__ import annotations

import _thread
import contextlib
import faulthandler
import sys
from collections.abc import Callable
from os import write
from types import CodeType, FrameType

from ..channel import Message
from ..project import Project
from ..unpatched import time
from .evaluations import Evaluations
from .failures import describe_exception, describe_stop
from .observer import Observer

# The engine drops what was printed before this mark, so that it keeps the output of one test.
_OUTPUT_MARK = b"\0@inquest\0"


class Recorder:
    def __init__(self, project: Project, send: Callable[[Message], None]) -> None:
        self.project = project
        self.send = send
        self.observer = Observer()
        self.test_id: str | None = None
        self.phase = "setup"
        self.phase_started = 0.0
        self.failed = False
        self.timed_out = False
        self.on_phase: Callable[[], None] | None = None
        self._started = 0.0
        self._evaluations = Evaluations()
        self._failure: Message | None = None
        self._skip_reason: str | None = None
        self._labels: dict[str, int] = {}
        self._lock = _thread.RLock()

    def begin(self, test_id: str, code: CodeType | None, phase: str = "setup") -> None:
        self._failure = self._skip_reason = None
        self._labels = {}
        self.failed = self.timed_out = False
        self._started = time.monotonic()
        self.enter_phase(phase)
        self.test_id = test_id
        self.send({"event": "started", "id": test_id})
        with contextlib.suppress(OSError):
            write(2, _OUTPUT_MARK)
        self.observer.start(code)

    def enter_phase(self, phase: str) -> None:
        self.phase, self.phase_started = phase, time.monotonic()
        if self.on_phase:
            self.on_phase()

    def pause(self) -> None:
        """What follows is the runner's own setting up, such as migrating a database, which no test's limit covers."""
        faulthandler.cancel_dump_traceback_later()
        self.send({"event": "preparing"})

    def fail(self, error: BaseException, phase: str | None = None, setup_cure: str | None = None) -> None:
        """The first failure stands, since later ones tend to follow from it."""
        if self._failure is None:
            with self._untraced():
                self._failure = describe_exception(self.project, error, phase or self.phase)
            if setup_cure:
                self._failure["setupCure"] = setup_cure

    def stop_at(self, frame: FrameType | None, kind: str, message: str) -> None:
        self.timed_out = self.timed_out or kind == "timeout"
        if self._failure is None:
            self._failure = describe_stop(self.project, frame, self.phase, kind, message)

    def skip(self, reason: str) -> None:
        self._skip_reason = reason

    def begin_subtest(self) -> None:
        with self._untraced():
            self.observer.begin_subtest()

    def end_subtest(self, label: str, error: BaseException | None, skip_reason: str | None = None) -> None:
        with self._untraced():
            count = self._labels[label] = self._labels.get(label, 0) + 1
            failure = describe_exception(self.project, error, "call") if error else None
            self._report(label if count == 1 else f"{label} #{count}", failure, skip_reason)

    def end(self) -> None:
        with self._lock:
            if self.test_id is None:
                return
            self.observer.stop()
            # A test with subtests is counted through them, unless it fails outside them.
            if self._failure or not self._labels:
                self._report(None, self._failure, self._skip_reason)
            self.send({"event": "finished"})
            self.test_id = None

    def _report(self, subtest: str | None, failure: Message | None, skip_reason: str | None) -> None:
        self.failed = self.failed or failure is not None
        observer = self.observer
        result: Message = {
            "id": f"{self.test_id} {subtest}" if subtest else self.test_id,
            "testId": self.test_id,
            "status": "failed" if failure else "passed" if skip_reason is None else "skipped",
            "seconds": time.monotonic() - self._started,
            "tracing": "displaced" if observer.displaced else "cut-short" if observer.expired else "whole",
            "failure": failure,
            "skipReason": skip_reason,
            # What is seen while a file loads well goes with the first test.
            "evaluations": self._evaluations.take() if failure or self.phase != "import" else None,
            **observer.take(),
        }
        self.send({"event": "result", "result": {key: value for key, value in result.items() if value is not None}})

    @staticmethod
    def _untraced() -> contextlib.ExitStack:
        """Describing a value runs the user's code, which must not count as reached."""
        restore = contextlib.ExitStack()
        restore.callback(sys.settrace, sys.gettrace())
        sys.settrace(None)
        return restore
