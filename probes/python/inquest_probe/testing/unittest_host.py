"""Runs tests with unittest."""

from __future__ import annotations

import importlib
import itertools
import os
import re
import sys
import unittest
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from ..channel import Message
from .failures import UNEXPECTED_PASS
from .host import code_of, describe_test, id_of_file
from .recorder import Recorder


class UnittestHost:
    name = "unittest"

    def __init__(self, recorder: Recorder, files: list[str]) -> None:
        self.tests: list[Message] = []
        self._recorder = recorder
        self._cases: dict[str, unittest.TestCase] = {}
        start_folder = os.getcwd()
        for file in files:
            file_id = id_of_file(file, start_folder)
            recorder.begin(file_id, None, "import")
            try:
                self._add(file, file_id, unittest.defaultTestLoader.loadTestsFromModule(_import(file, start_folder)))
            except unittest.SkipTest as skipped:
                recorder.skip(str(skipped))
            except BaseException as error:
                recorder.fail(error)
            recorder.end()

    def _add(self, file: str, file_id: str, suite: unittest.TestSuite) -> None:
        for case in suite:
            if isinstance(case, unittest.TestSuite):
                self._add(file, file_id, case)
                continue
            # A doctest or a plain function has no method of its own, and is known by its id.
            named = case.id().endswith(case._testMethodName)
            titles = [type(case).__qualname__, case._testMethodName] if named else [case.id()]
            test_id = "::".join([file_id, *titles])
            self._cases[test_id] = case
            self.tests.append(describe_test(test_id, file, titles, _code_of_case(case), False))

    def run(self, ids: Sequence[str], keep_going: Callable[[], bool]) -> None:
        # One suite a class, so that an error in tearDownClass falls on a test of that class.
        for _, group in itertools.groupby(ids, lambda test_id: type(self._cases[test_id])):
            result = _Result(self._recorder)
            _LazySuite(self._begin_each(list(group), result, keep_going)).run(result)
            self._recorder.end()

    def _begin_each(
        self, ids: list[str], result: _Result, keep_going: Callable[[], bool]
    ) -> Iterator[unittest.TestCase]:
        for test_id in ids:
            self._recorder.end()
            if not keep_going():
                return
            self._recorder.begin(test_id, _code_of_case(self._cases[test_id]))
            # After a class or module fixture fails or skips, unittest passes over its tests in silence.
            result.repeat_fixture_outcome()
            yield self._cases[test_id]


class _LazySuite(unittest.TestSuite):
    _cleanup = False

    def __init__(self, cases: Iterator[unittest.TestCase]) -> None:
        super().__init__()
        self._cases = cases

    def __iter__(self) -> Iterator[unittest.TestCase]:
        return self._cases


class _Result(unittest.TestResult):
    def __init__(self, recorder: Recorder) -> None:
        super().__init__()
        self._recorder = recorder
        self.repeat_fixture_outcome: Callable[[], None] = lambda: None

    def startTest(self, test: unittest.TestCase) -> None:
        self._recorder.enter_phase("call")

    def stopTest(self, test: unittest.TestCase) -> None:
        self._recorder.enter_phase("teardown")

    def addError(self, test: unittest.TestCase, err: Any) -> None:
        self._note(lambda: self._recorder.fail(err[1]))

    addFailure = addError

    def addSkip(self, test: unittest.TestCase, reason: str) -> None:
        self._note(lambda: self._recorder.skip(reason))

    def addExpectedFailure(self, test: unittest.TestCase, err: Any) -> None:
        self._recorder.skip("it is marked as an expected failure")

    def addUnexpectedSuccess(self, test: unittest.TestCase) -> None:
        self._recorder.fail(AssertionError(UNEXPECTED_PASS))

    def _note(self, outcome: Callable[[], None]) -> None:
        outcome()
        if self._recorder.phase == "setup":
            self.repeat_fixture_outcome = outcome


def _code_of_case(case: unittest.TestCase) -> Any:
    return code_of(getattr(type(case), case._testMethodName, None))


def _import(file: str, start_folder: str) -> Any:
    """Imports a file under the name that its packages give it, as `unittest discover` would."""
    folder, name = os.path.split(os.path.splitext(file)[0])
    parts = [name]
    while os.path.isfile(os.path.join(folder, "__init__.py")) and folder != os.path.dirname(folder):
        folder, package = os.path.split(folder)
        parts.insert(0, package)
    if folder != start_folder and folder not in sys.path:
        sys.path.insert(0, folder)
    # A folder with no __init__.py is a package too, if the file imports from it as one.
    above = os.path.relpath(folder, start_folder).split(os.sep)
    with open(file, "rb") as source:
        if all(part.isidentifier() for part in above) and re.search(rb"(?m)^\s*from \.", source.read()):
            parts = above + parts
    return importlib.import_module(".".join(parts))
