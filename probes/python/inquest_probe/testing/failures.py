"""Describes why a test failed, and where."""

from __future__ import annotations

import gc
import re
import sys
import traceback
from collections.abc import Iterable
from types import FrameType, FunctionType

from ..channel import Message
from ..project import Project
from ..show import message_of

_MAX_MESSAGE = 4000
_OUTER_FRAMES, _INNER_FRAMES = 20, 40
_REFUSAL = re.compile(r"([\w.<>]+)\(\) (?:got|takes|missing) ")
_places_by_name: dict[str, list[Message]] = {}
_UNITTEST_FIXTURES = {
    **dict.fromkeys(("setUp", "asyncSetUp", "setUpClass", "setUpModule"), "setup"),
    **dict.fromkeys(("tearDown", "asyncTearDown", "tearDownClass", "tearDownModule"), "teardown"),
}


def describe_exception(project: Project, error: BaseException, phase: str) -> Message:
    frames: list[tuple[FrameType, int]] = []
    for link in _chain(error):
        walked = list(traceback.walk_tb(link.__traceback__))
        # A cause's traceback begins in the frame that caught it, which is on the stack already.
        frames += walked[1:] if frames and walked and any(walked[0][0] is seen for seen, _ in frames) else walked
    stack = _own_frames(project, frames)
    if phase == "call" and stack:
        phase = _UNITTEST_FIXTURES.get(stack[0]["name"], phase)
    failure: Message = {
        "phase": phase,
        "kind": "assertion" if isinstance(error, AssertionError) or type(error).__name__ == "Failed" else "exception",
        "type": type(error).__name__,
        "message": message_of(error, _MAX_MESSAGE),
        "stack": stack,
    }
    if isinstance(error, SyntaxError) and (file := project.own_path(error.filename or "")):
        failure["syntaxError"] = {"file": file, "line": error.lineno or 1, "message": error.msg}
    if isinstance(error, ModuleNotFoundError) and error.name:
        failure["missingModule"] = error.name
    if isinstance(error, TypeError) and (refusal := _REFUSAL.match(failure["message"])):
        failure["refusedBy"] = _functions_named(project, refusal[1])
    return failure


def describe_stop(project: Project, frame: FrameType | None, phase: str, kind: str, message: str) -> Message:
    """A failure with no exception: the test was stopped, or ended the process, at this frame."""
    frames = list(traceback.walk_stack(frame))[::-1] if frame else []
    return {
        "phase": phase,
        "kind": kind,
        "type": kind.title(),
        "message": message,
        "stack": _own_frames(project, frames),
    }


def _functions_named(project: Project, name: str) -> list[Message]:
    """A function that refuses its arguments never starts, so only the message tells of it."""
    if name not in _places_by_name:
        # Python 3.9 gives the bare name, and later versions the qualified one.
        field = "__qualname__" if sys.version_info >= (3, 10) else "__name__"
        codes = [
            each.__code__ for each in gc.get_objects() if type(each) is FunctionType and getattr(each, field) == name
        ]
        own = {
            (project.own_path(code.co_filename), code.co_firstlineno) for code in codes if name.endswith(code.co_name)
        }
        places = sorted((file, line) for file, line in own if file)
        _places_by_name[name] = [{"file": file, "line": line} for file, line in places] if len(places) <= 3 else []
    return _places_by_name[name]


def _chain(error: BaseException) -> list[BaseException]:
    """The exception, then what caused it: the fault is often where the first one arose."""
    chain = [error]
    while len(chain) < 5:
        last = chain[-1]
        members = getattr(last, "exceptions", None) if type(last).__name__.endswith("ExceptionGroup") else None
        cause = members[0] if members else last.__cause__ or (None if last.__suppress_context__ else last.__context__)
        if cause is None or any(cause is seen for seen in chain):
            break
        chain.append(cause)
    return chain


def _own_frames(project: Project, frames: Iterable[tuple[FrameType, int]]) -> list[Message]:
    stack = [
        {"file": file, "line": line or frame.f_code.co_firstlineno, "name": frame.f_code.co_name}
        for frame, line in frames
        if (file := project.own_path(frame.f_code.co_filename))
    ]
    return stack if len(stack) <= _OUTER_FRAMES + _INNER_FRAMES else stack[:_OUTER_FRAMES] + stack[-_INNER_FRAMES:]
