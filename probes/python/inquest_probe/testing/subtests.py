"""Makes each `subTest` a result of its own, in the same way under unittest and every version of pytest."""

from __future__ import annotations

import contextlib
import unittest
from collections.abc import Iterator, Mapping
from typing import Any

from ..show import show
from .recorder import Recorder


def _label_of(message: object, parameters: Mapping[str, object]) -> str:
    """As unittest prints it: `[message] (name=value)`."""
    parts = [] if message is None else [f"[{message if isinstance(message, str) else show(message)}]"]
    if parameters:
        parts.append("(" + ", ".join(f"{name}={show(value)}" for name, value in parameters.items()) + ")")
    return " ".join(parts) or "(<subtest>)"


def count_subtests(recorder: Recorder) -> None:
    original = unittest.TestCase.subTest
    # For each open subtest: its parameters, and whether another one has started inside it.
    nesting: list[tuple[dict[str, object], list[bool]]] = []

    @contextlib.contextmanager
    def sub_test(case: Any, msg: object = None, **own: object) -> Iterator[None]:
        if recorder.test_id is None or getattr(case._outcome, "expecting_failure", False):
            with original(case, msg, **own):
                yield
            return
        parameters = {**(nesting[-1][0] if nesting else {}), **own}
        if nesting:
            nesting[-1][1].append(True)
        inner: list[bool] = []
        nesting.append((parameters, inner))
        label = _label_of(msg, parameters)
        recorder.begin_subtest()
        try:
            yield
        except unittest.SkipTest as skipped:
            recorder.end_subtest(label, None, str(skipped))
        except Exception as error:
            recorder.end_subtest(label, error)
        else:
            if not inner:
                recorder.end_subtest(label, None)
        finally:
            nesting.pop()

    unittest.TestCase.subTest = sub_test  # type: ignore[assignment]
