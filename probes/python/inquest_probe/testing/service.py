"""Loads test files, then runs what the engine asks for until it has no more to ask."""

from __future__ import annotations

import gc
import importlib.util
import os
import sys
import threading
import warnings
from collections.abc import Callable

from ..channel import Channel, Message
from ..containment.guard import Guard
from ..forking import CAN_FORK
from ..overlay import Overlay
from ..project import Project
from ..recording.observer import BoundaryObserver
from ..running.workers import in_copy
from ..unpatched import time
from .children import FamilyObserver
from .django_host import run_django
from .edited_files import show_as_saved
from .host import Host
from .observer import Observer
from .recorder import Recorder
from .steps import StepObserver
from .subtests import count_subtests
from .trials import Trials
from .unittest_host import load_with_unittest
from .values import ValueObserver
from .watchdog import Watchdog, real_exit, report_exits


def serve(channel: Channel, request: Message) -> None:
    _Service(channel, request).start()


def _may_fork() -> bool:
    # A thread that the project started while loading would be missing in a copy.
    return CAN_FORK and threading.active_count() == 1


def _in_quiet_copy(work: Callable[[], str]) -> Message | str:
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".*fork", DeprecationWarning)
        return in_copy(work)


class _Service:
    def __init__(self, channel: Channel, request: Message) -> None:
        self._channel = channel
        self._request = request
        self._project = Project(request["root"])
        self._overlay = Overlay()
        self._overlay.add(request["overlay"])
        if not all(map(os.path.exists, request["overlay"])):
            self._overlay.replace(request["overlay"])
        self._ran_at_load: set[tuple[str, int]] | None = None
        self._recorder = Recorder(self._project, channel.send)
        self._load_watchdog = self._watchdog(request["load"])
        self._guard: Guard | None = None
        self._boundaries: BoundaryObserver | None = None

    def start(self) -> None:
        request, recorder = self._request, self._recorder
        # As under `python -m pytest` and `python -m unittest`.
        sys.path.insert(0, os.getcwd())
        has_pytest = importlib.util.find_spec("pytest") is not None
        # The last choice stands even if it is missing, so that the failure names it.
        *preferred, last = request["frameworks"]
        framework = next((name for name in preferred if importlib.util.find_spec(name)), last)
        version = sys.version.split()[0]
        self._channel.send({"event": "hello", "version": version, "hasPytest": has_pytest, "framework": framework})
        if not request["files"] or (framework == "pytest" and not has_pytest):
            return
        show_as_saved(request["overlay"], request["scratch"])
        if request.get("containment"):
            self._guard = Guard(request, allows_processes=True)
        if recording := request.get("recording"):
            self._boundaries = BoundaryObserver(self._overlay, recording, lambda: recorder.test_id)
            # The baseline may import a module that has since been deleted.
            self._overlay.replace(request["overlay"])
        count_subtests(recorder)
        report_exits(recorder)
        recorder.observer = self._observer(request["load"])
        if request.get("exactTrials"):
            self._ran_at_load = ran = set()
            sys.settrace(lambda frame, *_: ran.add((frame.f_code.co_filename, frame.f_code.co_firstlineno)))
        self._load_watchdog.__enter__()
        if framework == "pytest":
            from .pytest_host import run_pytest

            run_pytest(recorder, self._overlay, request, self._answer_requests)
        elif framework == "django":
            run_django(recorder, request, self._answer_requests)
        else:
            self._answer_requests(load_with_unittest(recorder, request["files"]))

    def _answer_requests(self, host: Host) -> None:
        self._load_watchdog.__exit__()
        if self._ran_at_load is not None:
            sys.settrace(None)
        copies = self._project.installed_copies()
        self._channel.send({"event": "tests", "framework": host.name, "tests": host.tests, "installedCopies": copies})
        self._send_done()
        if self._guard:
            self._guard.enter_copy()
        trials = Trials(
            host, self._recorder, self._overlay, self._guard.refused if self._guard else [], self._ran_at_load
        )
        is_used = False
        while (request := self._channel.receive()) is not None:
            if request["command"] == "trial":
                self._channel.send({"event": "trial", "trial": trials.run(request)})
            elif request["command"] == "run-in-copy":
                if not is_used and _may_fork():
                    self._run_in_copy(host, request)
                self._send_done()
            elif request["command"] == "renew":
                if not is_used:
                    self._serve_in_copy(host, request)
                self._channel.send({"event": "renewed", "isRenewed": False})
            else:
                is_used = True
                self._run(host, request)
                self._send_done()
        # pytest ends with several full collections, which take long in a large project.
        gc.freeze()

    def _run_in_copy(self, host: Host, request: Message) -> None:
        def run() -> str:
            gc.freeze()
            report_exits(self._recorder)
            self._run(host, request)
            sys.stdout.flush()
            return "finished"

        _in_quiet_copy(run)

    def _serve_in_copy(self, host: Host, request: Message) -> None:
        """Returns once the copy is told to leave, or at once if there can be none. This process stays as loaded."""
        renew = _may_fork() and self._boundaries and self._boundaries.renewal(request["text"], request["recording"])
        if not renew:
            return

        def serve() -> str:
            gc.freeze()
            report_exits(self._recorder)
            if not renew():
                return "spent"
            if self._guard:
                self._guard.enter_copy()
            self._channel.send({"event": "renewed", "isRenewed": True})
            while (order := self._channel.receive()) is not None and order["command"] == "run":
                self._run(host, order)
                self._send_done()
            return "finished"

        if not isinstance(_in_quiet_copy(serve), str):
            # The engine takes the end of this process for that of the running test.
            real_exit(1)

    def _run(self, host: Host, request: Message) -> None:
        recorder = self._recorder
        recorder.observer = self._observer(request)
        recorder.timed_out = False
        budget = request.get("budgetSeconds")
        deadline = time.monotonic() + (budget or 0)

        def keep_going() -> bool:
            # Without a budget, stopping at the first hang is what keeps many of them from adding up.
            return not recorder.timed_out if budget is None else time.monotonic() < deadline

        with self._watchdog(request):
            host.run(request["ids"], keep_going)

    def _send_done(self) -> None:
        refused = self._guard.refused if self._guard else []
        self._channel.send({"event": "done", "loaded": sorted(self._overlay.loaded), "refused": refused})

    def _observer(self, request: Message) -> Observer:
        if request["record"] == "boundaries" and self._boundaries:
            self._boundaries.variations = request.get("variations", {})
            self._boundaries.only_calls = request.get("onlyCalls", False)
            return self._boundaries
        if request["record"] == "values":
            return ValueObserver(self._project, request["watch"])
        if request["record"] == "steps":
            return StepObserver(self._project, request["window"])
        if request["record"] == "coverage":
            patience = 2000 if request.get("budgetSeconds") is None else 100
            return FamilyObserver(self._project, patience, self._request["scratch"])
        return Observer()

    def _watchdog(self, request: Message) -> Watchdog:
        seconds = request["testSeconds"]
        # Tracing stops well before the limit, so that it cannot make a slow test look like a hanging one.
        return Watchdog(
            self._recorder,
            test_seconds=seconds,
            fixture_seconds=max(seconds, request.get("budgetSeconds") or 0),
            trace_seconds=seconds / 3,
        )
