"""A pytest plugin that records value uses in the code that `INQUEST_CODE` lists, and writes `INQUEST_USES`."""

import builtins
import gzip
import json
import os
import random
import signal
import sys
import time
from collections import Counter
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import decode_source
from pathlib import Path
from types import CodeType, FrameType
from typing import Any, TypeVar

from abstraction import classify
from use_instrumenter import OBSERVER, Site, instrument

# A site counts once in a test and a few times in all, so that neither hot loops nor common helpers dominate.
USES_PER_SITE = 5
CASES_PER_TEST = 2
TESTS_PER_PACKAGE = 900
# Limits in processor time give about the same recording on a busy machine as on an idle one.
TEST_PROCESSOR_SECONDS = 0.5
SUITE_PROCESSOR_SECONDS = 5
TEST_SECONDS = 8
SUITE_SECONDS = 150
NOT_OWN_CODE = {"test", "tests", "testing", "_vendor", "_vendored", "conftest.py"}

Value = TypeVar("Value")
_own_code = [Path(path) for path in os.environ["INQUEST_CODE"].split(os.pathsep)]
_sites: list[Site] = []
_seen_in_test: set[int] = set()
_suite_start = (0.0, 0.0)
# Tests replace the clocks in `time`, and some libraries replace every module's copy of them too.
_clocks = [time.process_time, time.monotonic]


def _observe(index: int, value: Value) -> Value:
    if index not in _seen_in_test:
        _seen_in_test.add(index)
        classes = _sites[index].classes
        if len(classes) < USES_PER_SITE:
            classes.append(classify(value))
    return value


class _Loader(SourceFileLoader):
    def get_code(self, fullname: str) -> CodeType:
        # Instrumenting a module that a test imports is not the test's own time.
        remaining, interval = signal.setitimer(signal.ITIMER_PROF, 0)
        try:
            return instrument(decode_source(self.get_data(self.path)), self.path, _sites)
        finally:
            signal.setitimer(signal.ITIMER_PROF, remaining, interval)


class _Finder(PathFinder):
    @classmethod
    def find_spec(cls, fullname: str, path: Sequence[str] | None = None, target: Any = None) -> ModuleSpec | None:
        spec = super().find_spec(fullname, path, target)
        if spec and spec.origin and isinstance(spec.loader, SourceFileLoader) and _is_own_code(Path(spec.origin)):
            spec.loader = _Loader(fullname, spec.origin)
        return spec


def _is_own_code(file: Path) -> bool:
    return any(file.is_relative_to(own) and NOT_OWN_CODE.isdisjoint(file.relative_to(own).parts) for own in _own_code)


def _interrupt(_signal: int, _frame: FrameType | None) -> None:
    raise TimeoutError("The test ran out of time.")


def pytest_collection_finish(session: Any) -> None:
    """Run a shuffled sample, so that a suite that is cut short still reaches every part of its package."""
    global _suite_start
    random.Random(0).shuffle(session.items)
    cases: Counter[str] = Counter()
    sample = []
    for item in session.items:
        test = item.nodeid.partition("[")[0]
        cases[test] += 1
        if cases[test] <= CASES_PER_TEST:
            sample.append(item)
    session.items[:] = sample[:TESTS_PER_PACKAGE]
    _suite_start = (_clocks[0](), _clocks[1]())


def pytest_runtest_setup(item: Any) -> None:
    _seen_in_test.clear()
    if _clocks[0]() - _suite_start[0] > SUITE_PROCESSOR_SECONDS or _clocks[1]() - _suite_start[1] > SUITE_SECONDS:
        item.session.shouldstop = "The suite ran out of time."
    signal.signal(signal.SIGPROF, _interrupt)
    signal.signal(signal.SIGALRM, _interrupt)
    signal.setitimer(signal.ITIMER_PROF, TEST_PROCESSOR_SECONDS)
    signal.setitimer(signal.ITIMER_REAL, TEST_SECONDS)


def pytest_runtest_teardown() -> None:
    signal.setitimer(signal.ITIMER_PROF, 0)
    signal.setitimer(signal.ITIMER_REAL, 0)


def pytest_unconfigure() -> None:
    pytest_runtest_teardown()
    with gzip.open(os.environ["INQUEST_USES"], "wt", encoding="utf-8", compresslevel=1) as file:
        for site in _sites:
            if site.classes:
                before, after = site.context()
                row = {"name": site.name, "kind": site.kind, "before": before, "after": after, "classes": site.classes}
                file.write(json.dumps({"project": os.environ["INQUEST_PROJECT"], **row}) + "\n")
    # Threads that a test left running would keep the interpreter alive.
    sys.stdout.flush()
    os._exit(0)


setattr(builtins, OBSERVER, _observe)
sys.meta_path[sys.meta_path.index(PathFinder)] = _Finder
