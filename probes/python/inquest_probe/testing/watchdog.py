"""Stops tests that run too long, and notes those that end the process."""

from __future__ import annotations

import _thread
import faulthandler
import os
import signal
import sys
from typing import NoReturn

from ..unpatched import time
from .recorder import Recorder

real_exit = os._exit
_GRACE_SECONDS = 2.0


class Stopped(BaseException):
    """Raised inside a test whose time is up, so that its fixtures are still torn down."""


def report_exits(recorder: Recorder) -> None:
    owner = os.getpid()

    def exit_and_report(status: int) -> NoReturn:
        if os.getpid() == owner:
            recorder.stop_at(sys._getframe(1), "crash", f"os._exit({status}) ended the process")
            recorder.end()
        elif recorder.test_id is not None:
            recorder.observer.end_fork()
        real_exit(status)

    os._exit = exit_and_report


class Watchdog:
    """Watches from a thread, since plugins such as pytest-timeout own the alarm signal."""

    def __init__(
        self, recorder: Recorder, *, test_seconds: float, fixture_seconds: float, trace_seconds: float
    ) -> None:
        self._recorder = recorder
        self._test_seconds = test_seconds
        self._fixture_seconds = fixture_seconds
        self._trace_seconds = trace_seconds
        self._main = _thread.get_ident()
        self._running = False

    def __enter__(self) -> None:
        self._running = True
        self._recorder.on_phase = self._arm_last_resort
        if hasattr(signal, "SIGUSR2"):
            signal.signal(signal.SIGUSR2, self._interrupt)
        # Unlike one from `threading`, this thread does not show in a test's count of threads.
        _thread.start_new_thread(self._watch, ())

    def __exit__(self, *_: object) -> None:
        self._running = False
        self._recorder.on_phase = None
        faulthandler.cancel_dump_traceback_later()

    def _limit(self) -> float:
        return self._test_seconds if self._recorder.phase == "call" else self._fixture_seconds

    def _arm_last_resort(self) -> None:
        # Native code that never lets go of the interpreter stops our thread too, but not faulthandler's.
        faulthandler.dump_traceback_later(self._limit() + 2 * _GRACE_SECONDS, exit=True, file=2)

    def _interrupt(self, *_: object) -> None:
        if self._recorder.timed_out and self._recorder.test_id is not None:
            raise Stopped

    def _watch(self) -> None:
        recorder = self._recorder
        stopped_at = 0.0
        while self._running:
            time.sleep(0.02)
            if recorder.test_id is None or not self._running:
                continue
            limit, watched = self._limit(), recorder.phase_started
            spent = time.monotonic() - watched
            if spent > self._trace_seconds:
                recorder.observer.expired = True
            if recorder.timed_out:
                if time.monotonic() - stopped_at > _GRACE_SECONDS:
                    recorder.end()
                    real_exit(1)
            elif spent > limit and watched == recorder.phase_started:
                stopped_at = time.monotonic()
                recorder.stop_at(sys._current_frames().get(self._main), "timeout", f"still running after {limit:g} s")
                if hasattr(signal, "SIGUSR2"):
                    signal.pthread_kill(self._main, signal.SIGUSR2)
