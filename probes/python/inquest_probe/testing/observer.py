"""The part that all observers of a running test share: holding Python's trace hook."""

from __future__ import annotations

import sys
import threading
from collections.abc import Callable
from sys import gettrace, settrace
from types import CodeType, FrameType
from typing import Any, Optional

from ..channel import Message

Tracer = Callable[[FrameType, str, Any], Optional["Tracer"]]


class Observer:
    """Observes nothing. Subclasses set `on_call`."""

    on_call: Tracer | None = None

    def __init__(self) -> None:
        # Set from another thread when tracing has slowed the test for long enough.
        self.expired = False
        self.displaced = False
        self.test_code: CodeType | None = None

    def start(self, test_code: CodeType | None) -> None:
        self.expired = self.displaced = False
        self.test_code = test_code
        if self.on_call:
            threading.settrace(self.on_call)
            settrace(self.on_call)

    def stop(self) -> None:
        if self.on_call:
            self.displaced = not self.expired and gettrace() is not self.on_call
            sys.settrace(None)
            threading.settrace(None)

    def begin_subtest(self) -> None:
        """What was seen up to here belongs to every subtest."""

    def end_fork(self) -> None:
        """This process is a fork that the test made, and is about to end."""

    def take(self) -> Message:
        """The fields that this observer adds to a result. What follows belongs to the next result."""
        return {}
