"""Runs tests in a fork of the loaded process, which costs milliseconds where a new process costs a second."""

from __future__ import annotations

import contextlib
import gc
import json
import os
import select
import signal
import sys
import warnings
from types import CodeType, FunctionType
from typing import NoReturn

from ..channel import Message
from ..forking import CAN_FORK
from ..overlay import Overlay
from ..unpatched import time
from .host import Host
from .hot_swap import HotSwap
from .observer import Observer
from .recorder import Recorder
from .watchdog import real_exit, report_exits

_EXTRA_MEMORY = 2 << 30
_WAITING_SECONDS = 3


class Trials:
    def __init__(
        self,
        host: Host,
        recorder: Recorder,
        overlay: Overlay,
        refused: list[str],
        ran_at_load: set[tuple[str, int]] | None,
    ) -> None:
        """With `ran_at_load`, it takes on no edit whose effect on the loaded modules a trial would miss."""
        self._ran_at_load = ran_at_load
        self._refused = refused
        self._host = host
        self._recorder = recorder
        self._overlay = overlay
        self._hot_swap = HotSwap(recorder.project, overlay)

    def run(self, request: Message) -> Message:
        """Runs the tests until one fails, with the request's edited files in place."""
        if not CAN_FORK:
            return {"status": "unsupported"}
        try:
            plans = [self._hot_swap.plan(path, text) for path, text in request["overlay"].items()]
            others = [edit for edit, plan in zip(request["overlay"].items(), plans) if plan is None]
            constants = [self._hot_swap.plan_constant(*edit) if self._ran_at_load is None else None for edit in others]
        except (SyntaxError, ValueError):
            return {"status": "invalid"}
        if not all(constants) or not self._is_exact([swap for plan in plans for swap in plan or []]):
            return {"status": "unsupported"}
        reader, writer = os.pipe()
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            child = os.fork()
        if child == 0:
            try:
                os.close(reader)
                for function, code in (swap for plan in plans for swap in plan or []):
                    function.__code__ = code
                for rebind in filter(None, constants):
                    rebind()
                # A module that is imported only during the test gets the edit by the usual way.
                self._overlay.add(request["overlay"])
                signal.signal(signal.SIGPROF, signal.SIG_DFL)
                signal.setitimer(signal.ITIMER_PROF, request["seconds"])
                self._run_in_child(request["ids"], writer)
            finally:
                real_exit(1)
        os.close(writer)
        # The limit is on processor time, so that a busy machine does not turn a pass into a timeout.
        answer = _await_answer(reader, request["seconds"] + _WAITING_SECONDS)
        os.close(reader)
        with contextlib.suppress(OSError):
            os.kill(child, signal.SIGKILL)
            if os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == -signal.SIGPROF:
                return {"status": "timed-out"}
        return answer

    def _is_exact(self, swaps: list[tuple[FunctionType, CodeType]]) -> bool:
        ran = self._ran_at_load
        # A doctest was read from its docstring while loading.
        return ran is None or not any(
            (new.co_filename, function.__code__.co_firstlineno) in ran or ">>>" in (function.__doc__ or "")
            for function, new in swaps
        )

    def _run_in_child(self, ids: list[str], writer: int) -> NoReturn:
        # Collecting would touch, and so copy, every page of the parent.
        gc.freeze()
        _limit_memory()
        results: list[Message] = []

        def keep(message: Message) -> None:
            if message["event"] == "result":
                results.append(message["result"])

        self._recorder.send = keep
        self._recorder.observer = Observer()
        self._recorder.failed = False
        report_exits(self._recorder)
        self._host.run(ids, lambda: not self._recorder.failed)
        with open(writer, "w", encoding="ascii") as pipe:
            pipe.write(json.dumps({"status": "ran", "results": results, "refused": self._refused}) + "\n")
        real_exit(0)


def _await_answer(reader: int, seconds: float) -> Message:
    deadline = time.monotonic() + seconds
    answer = b""
    while not answer.endswith(b"\n"):
        if not select.select([reader], [], [], max(0, deadline - time.monotonic()))[0]:
            return {"status": "timed-out"}
        chunk = os.read(reader, 1 << 16)
        if not chunk:
            return {"status": "crashed"}
        answer += chunk
    message: Message = json.loads(answer)
    return message


def _limit_memory() -> None:
    """An edit can turn a loop that fills a list into an endless one."""
    if sys.platform == "linux":
        import resource

        with contextlib.suppress(OSError, ValueError), open("/proc/self/statm", encoding="ascii") as sizes:
            limit = int(sizes.read().split()[0]) * resource.getpagesize() + _EXTRA_MEMORY
            resource.setrlimit(resource.RLIMIT_AS, (limit, limit))
