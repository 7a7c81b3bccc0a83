"""Describes why a test failed, and where."""

from __future__ import annotations

import gc
import re
import sys
import traceback
from collections.abc import Iterable
from types import FrameType, FunctionType
from typing import Any

from ..channel import Message
from ..project import Project
from ..show import message_of, shorten
from .setup_failures import cure_for_setup

UNEXPECTED_PASS = "it is marked as an expected failure, but passed"
_CHECKS = ("Failed", "DocTestFailure")
_MAX_MESSAGE = 4000
_OUTER_FRAMES, _INNER_FRAMES = 20, 40
_REFUSAL = re.compile(r"([\w.<>]+)\(\) (?:got|takes|missing) ")
_places_by_name: dict[str, list[Message]] = {}
_UNITTEST_FIXTURES = {
    **dict.fromkeys(("setUp", "asyncSetUp", "setUpClass", "setUpModule"), "setup"),
    **dict.fromkeys(("tearDown", "asyncTearDown", "tearDownClass", "tearDownModule"), "teardown"),
}


def describe_exception(project: Project, error: BaseException, phase: str) -> Message:
    if type(error).__name__ == "MultipleDoctestFailures":
        error = vars(error)["failures"][0]
    if type(error).__name__ == "UnexpectedException":
        error = vars(error)["exc_info"][1]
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
        "kind": "assertion" if isinstance(error, AssertionError) or type(error).__name__ in _CHECKS else "exception",
        "type": type(error).__name__,
        "message": shorten(_framework_message(error), _MAX_MESSAGE) or message_of(error, _MAX_MESSAGE),
        "stack": stack,
    }
    if type(error).__name__ == "SurveyTaken":
        failure["message"] = str(error)
    if isinstance(error, SyntaxError) and (file := project.own_path(error.filename or "")):
        failure["syntaxError"] = {"file": file, "line": error.lineno or 1, "message": error.msg}
    if isinstance(error, ModuleNotFoundError) and error.name:
        # A module missing from one of the project's own packages is a slip in the code, not in the environment.
        parent = error.name.rpartition(".")[0]
        files = [frame.f_code.co_filename for frame, _ in frames if frame.f_globals.get("__package__") == parent]
        files.append(getattr(sys.modules.get(parent), "__file__", None) or "")
        if not (parent and any(map(project.own_path, files))):
            failure["missingModule"] = error.name
    if failure["message"].startswith(("[XPASS(strict)]", UNEXPECTED_PASS)):
        failure["testFault"] = "It is marked as an expected failure, but it passes. Remove the mark."
    if type(error).__name__ == "FixtureLookupError":
        failure["testFault"] = f"It asks for a fixture that does not exist: {failure['message']}."
    if cure := cure_for_setup(error):
        failure["setupCure"] = cure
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


def _framework_message(error: Any) -> str:
    """These errors keep what they mean in fields, and leave the wording to a reporter that is not used here."""
    kind = type(error).__name__
    if kind == "FixtureLookupError":
        return str(error.msg or f"fixture {error.argname!r} not found")
    if kind == "DocTestFailure":
        return f"{error.example.source.strip()} gave {error.got.strip()}, not {error.example.want.strip()}"
    return ""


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
