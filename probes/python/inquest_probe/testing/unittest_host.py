"""Runs tests with unittest."""

from __future__ import annotations

import contextlib
import importlib
import itertools
import os
import re
import sys
import unittest
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from ..channel import Message
from .failures import UNEXPECTED_PASS
from .host import code_of, describe_test, id_of_file
from .recorder import Recorder


def load_with_unittest(recorder: Recorder, files: list[str]) -> UnittestHost:
    host = UnittestHost(recorder)
    start_folder = os.getcwd()
    for file in files:
        with host.loading(file):
            module = importlib.import_module(module_name(file, start_folder))
            host.add(file, cases_in(unittest.defaultTestLoader.loadTestsFromModule(module)))
    return host


class UnittestHost:
    name = "unittest"

    def __init__(self, recorder: Recorder) -> None:
        self.tests: list[Message] = []
        self._recorder = recorder
        self._cases: dict[str, unittest.TestCase] = {}
        self._start_folder = os.getcwd()

    @contextlib.contextmanager
    def loading(self, file: str) -> Iterator[None]:
        """What goes wrong inside becomes the file's result."""
        self._recorder.begin(id_of_file(file, self._start_folder), None, "import")
        try:
            yield
        except unittest.SkipTest as skipped:
            self._recorder.skip(str(skipped))
        except BaseException as error:
            self._recorder.fail(error)
        self._recorder.end()

    def add(self, file: str, cases: Iterable[unittest.TestCase], left_out: bool = False) -> None:
        file_id = id_of_file(file, self._start_folder)
        for case in cases:
            # A doctest or a plain function has no method of its own, and is known by its id.
            named = case.id().endswith(case._testMethodName)
            *suites, title = [type(case).__qualname__, case._testMethodName] if named else [case.id()]
            # `load_tests` often adds one method many times, each with other parameters.
            numbered = itertools.chain([title], (f"{title}[{count}]" for count in itertools.count(2)))
            title = next(each for each in numbered if "::".join([file_id, *suites, each]) not in self._cases)
            test_id = "::".join([file_id, *suites, title])
            self._cases[test_id] = case
            test = describe_test(test_id, file, [*suites, title], _code_of_case(case), left_out)
            self.tests.append({**test, "aliases": [case.id()]})

    def prepare_for(self, case: unittest.TestCase) -> None:
        """Called before the first test of each class."""

    def run(self, ids: Sequence[str], keep_going: Callable[[], bool]) -> None:
        # One suite a class, so that an error in tearDownClass falls on a test of that class.
        for _, group in itertools.groupby(ids, lambda test_id: type(self._cases[test_id])):
            if not keep_going():
                return
            own = list(group)
            self.prepare_for(self._cases[own[0]])
            result = _Result(self._recorder)
            _LazySuite(self._begin_each(own, result, keep_going)).run(result)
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


def cases_in(suite: unittest.TestSuite | unittest.TestCase) -> Iterator[unittest.TestCase]:
    if isinstance(suite, unittest.TestCase):
        yield suite
    else:
        for member in suite:
            yield from cases_in(member)


def module_name(file: str, start_folder: str) -> str:
    """The name that a file's packages give it. It is made importable, as `unittest discover` would."""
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
    return ".".join(parts)
