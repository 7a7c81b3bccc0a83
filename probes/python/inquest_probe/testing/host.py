"""What the service needs of a test framework."""

from __future__ import annotations

import contextlib
import inspect
import os
from collections.abc import Callable, Sequence
from types import CodeType
from typing import Protocol

from ..channel import Message


class Host(Protocol):
    """A framework that has loaded the test files and is ready to run any of their tests."""

    name: str
    tests: list[Message]

    def run(self, ids: Sequence[str], keep_going: Callable[[], bool]) -> None:
        """Runs these tests in order, asking before each whether to go on, and tears everything down."""


def id_of_file(path: str, start_folder: str) -> str:
    # On Windows, no relative path leads to another drive.
    with contextlib.suppress(ValueError):
        path = os.path.relpath(path, start_folder)
    return path.replace(os.sep, "/")


def code_of(function: object) -> CodeType | None:
    """The code that the test's author wrote, under any decorators."""
    with contextlib.suppress(Exception):
        function = getattr(getattr(function, "hypothesis", None), "inner_test", function)
        if callable(function):
            code = inspect.unwrap(function).__code__
            return code if isinstance(code, CodeType) else None
    return None


def describe_test(test_id: str, file: str, titles: list[str], code: CodeType | None, left_out: bool) -> Message:
    test: Message = {"id": test_id, "file": os.path.realpath(file), "titles": titles, "leftOut": left_out}
    if code is not None:
        test["definition"] = {"file": os.path.realpath(code.co_filename), "line": code.co_firstlineno}
    return test
