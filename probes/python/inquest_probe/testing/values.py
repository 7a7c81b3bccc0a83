"""Records the arguments, locals and results of chosen functions."""

from __future__ import annotations

import dis
import inspect
from collections import deque
from sys import settrace
from types import CodeType, FrameType
from typing import Any

from ..adapters import adapted_sight
from ..channel import Message
from ..project import Project
from ..show import message_of, show
from .observer import Observer, Tracer

_CALLS_KEPT = 5
_MAX_VARIABLES = 20
# Counts, not clocks, bound the work, so that the same run records the same calls.
_LINES_FOLLOWED = 400
_CALLS_RECORDED_IN_FULL = 150
_RETURNS = {dis.opmap[name] for name in ("RETURN_VALUE", "RETURN_CONST") if name in dis.opmap}
_RERAISES = {dis.opmap["RERAISE"], dis.opmap["RAISE_VARARGS"]}
_RESUMABLE = inspect.CO_GENERATOR | inspect.CO_COROUTINE | inspect.CO_ASYNC_GENERATOR


def parameters_of(code: CodeType) -> list[str]:
    count = code.co_argcount + code.co_kwonlyargcount
    count += bool(code.co_flags & inspect.CO_VARARGS) + bool(code.co_flags & inspect.CO_VARKEYWORDS)
    return list(code.co_varnames[:count])


def way_out(frame: FrameType, value: object, is_unwinding: bool) -> str:
    """A tracer hears `return` however a frame is left."""
    opcode = frame.f_code.co_code[frame.f_lasti]
    if opcode in _RETURNS:
        return "returned"
    is_paused = value is not None or (not is_unwinding and opcode not in _RERAISES)
    return "yielded" if frame.f_code.co_flags & _RESUMABLE and is_paused else "raised"


class _Watch:
    def __init__(self, target: Message) -> None:
        self.target = target
        self.seen = 0
        self.calls: deque[_Call] = deque(maxlen=_CALLS_KEPT)

    def wants_next_call(self) -> bool:
        """The last calls are nearest to the failure. The first ones stand in if this run makes fewer."""
        self.seen += 1
        expected: int = self.target["calls"]
        return self.seen <= _CALLS_KEPT or expected - 2 * _CALLS_KEPT < self.seen <= expected + _CALLS_RECORDED_IN_FULL


class _Call:
    def __init__(self, frame: FrameType) -> None:
        code = frame.f_code
        variables = frame.f_locals
        names = [name for name in parameters_of(code) if name in variables]
        self.frame: FrameType | None = frame
        self._line = code.co_firstlineno
        self._arguments = {name: show(variables[name], adapted_sight) for name in names}
        # Ids are kept, never objects, which would outlive their last use and change what a test sees.
        self._assigned = {name: (id(value), self._line) for name, value in variables.items()}
        self._followed = 0
        self._lines: set[int] = set()
        # The latest exception with its line, and whether no line has run since.
        self._raised = ("an exception", self._line)
        self._unwinding = False
        self._locals: list[Message] = []
        self._exit: Message = {}
        self._first_line = code.co_firstlineno
        self._hidden = set(code.co_freevars)

    def trace(self, frame: FrameType, event: str, arg: Any) -> Tracer:
        for name, value in list(frame.f_locals.items()):
            if self._assigned.get(name, (None,))[0] != id(value):
                self._assigned[name] = (id(value), self._line)
        self._line = frame.f_lineno or self._line
        if event == "line":
            self._unwinding = False
            self._followed += 1
            self._lines.add(self._line)
            frame.f_trace_lines = self._followed < _LINES_FOLLOWED
        elif event == "exception":
            self._raised = (f"{arg[0].__name__}: {message_of(arg[1], 200)}", self._line)
            self._unwinding = True
        elif event == "return":
            self._leave(frame, arg)
        return self.trace

    def _leave(self, frame: FrameType, value: object) -> None:
        how = way_out(frame, value, self._unwinding)
        if self._raised[0].startswith("GeneratorExit") and self._exit:
            pass  # A generator that is thrown away has no more to tell than its last yield.
        elif how == "returned":
            self._snapshot(frame, "returned", show(value, adapted_sight))
        elif how == "yielded":
            self._snapshot(frame, "yielded", show(value, adapted_sight))
            return
        else:
            self._snapshot(frame, "raised", self._raised[0])
            self._exit["line"] = self._raised[1]
        self.frame = None

    def _snapshot(self, frame: FrameType, kind: str, value: str) -> None:
        self._exit = {"kind": kind, "value": value, "line": self._line}
        self._locals = []
        for name, variable in list(frame.f_locals.items()):
            if len(self._locals) < _MAX_VARIABLES and name.isidentifier() and not name.startswith("__"):
                text = show(variable, adapted_sight)
                if self._arguments.get(name) != text and not (name in self._hidden and callable(variable)):
                    line = self._assigned.get(name, (0, self._line))[1]
                    # An argument that was changed in place has its new value only by the end.
                    in_place = name in self._arguments and line == self._first_line
                    self._locals.append({"name": name, "value": text, "line": self._line if in_place else line})

    def describe(self) -> Message:
        if not self._exit and self.frame is not None:
            self._snapshot(self.frame, "running", "")
        arguments = [{"name": name, "value": text, "line": self._first_line} for name, text in self._arguments.items()]
        return {
            "arguments": arguments[:_MAX_VARIABLES],
            "locals": self._locals,
            "exit": self._exit,
            "lines": sorted(self._lines),
        }


class ValueObserver(Observer):
    def __init__(self, project: Project, targets: list[Message]) -> None:
        """Each target has a file, the lines on which its code may start, and how often it was called before."""
        super().__init__()
        self._project = project
        self._watches = [_Watch(target) for target in targets]
        self._by_code: dict[int, tuple[CodeType, _Watch | None]] = {}
        self.on_call = self._on_call

    def _on_call(self, frame: FrameType, _event: str, _: Any) -> Tracer | None:
        code = frame.f_code
        if self.expired:
            settrace(None)
            return None
        known = self._by_code.get(id(code))
        if known is None:
            known = self._by_code[id(code)] = (code, self._find_watch(code))
        watch = known[1]
        if watch is None:
            return None
        wanted = watch.wants_next_call()
        for call in watch.calls:
            if call.frame is frame:
                return call.trace if wanted else self._skip_resumption(frame)
        if not wanted:
            return self._skip_resumption(frame)
        watch.calls.append(_Call(frame))
        return watch.calls[-1].trace

    @staticmethod
    def _skip_resumption(frame: FrameType) -> Tracer | None:
        # A generator keeps its tracer between resumptions unless it is taken away.
        frame.f_trace = None
        return None

    def _find_watch(self, code: CodeType) -> _Watch | None:
        file = self._project.own_path(code.co_filename)
        for watch in self._watches:
            target = watch.target
            if (target["file"], target["name"]) == (file, code.co_name):
                if target["startLine"] <= code.co_firstlineno <= target["endLine"]:
                    return watch
        return None

    def take(self) -> Message:
        calls = [[call.describe() for call in reversed(watch.calls)] for watch in self._watches]
        for watch in self._watches:
            watch.seen = 0
            watch.calls.clear()
        return {"calls": calls}
