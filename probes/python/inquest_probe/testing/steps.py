"""Records each statement that a test runs in the project's own functions, with the variables that it names."""

from __future__ import annotations

import _thread
import dis
import gc
import inspect
import re
import warnings
from collections.abc import Callable
from sys import settrace
from types import CodeType, FrameType
from typing import Any

from ..adapters import listen_for_sql
from ..channel import Message
from ..project import Project
from ..show import message_of, shorten
from .observer import Observer, Tracer
from .sightings import Shown, Sightings
from .values import parameters_of, way_out

_MOST_WARNINGS = 20
# A plain list of columns would leave no room for the conditions.
_COLUMNS = re.compile(r"^SELECT [^()]{40,}?\sFROM")
_COMPREHENSIONS = {"<listcomp>", "<setcomp>", "<dictcomp>", "<genexpr>"}
_AWAITING = inspect.CO_COROUTINE | inspect.CO_ASYNC_GENERATOR
_NAMING = {*dis.hasname, *dis.haslocal, *dis.hasfree}


class _Code:
    """What is known of one function before it runs."""

    def __init__(self, code: CodeType, file: str) -> None:
        self.code = code
        self.file = file
        self.locals = {*code.co_varnames, *code.co_cellvars, *code.co_freevars}
        self.variables: dict[int, set[str]] = {}
        self.members: set[str] = set()
        self._read(code)

    def _read(self, code: CodeType) -> None:
        starts, line = dict(dis.findlinestarts(code)), code.co_firstlineno
        for each in dis.get_instructions(code):
            line = starts.get(each.offset) or line
            if each.opcode not in _NAMING:
                continue
            # One instruction may load two variables.
            names = each.argval if isinstance(each.argval, tuple) else (each.argval,)
            is_member = "ATTR" in each.opname or "METHOD" in each.opname
            held = self.members if is_member else self.variables.setdefault(line, set())
            held.update(name for name in names if isinstance(name, str) and name.isidentifier())
        for inner in code.co_consts:
            if isinstance(inner, CodeType) and inner.co_name in _COMPREHENSIONS:
                self._read(inner)


class _Frame:
    def __init__(self, observer: StepObserver, code: _Code) -> None:
        self.observer = observer
        self.code = code
        self.number: int | None = None
        # The line before, and the one that is about to run.
        self._lines: list[int] = []
        self._unwinding = False

    def trace(self, frame: FrameType, event: str, arg: Any) -> Tracer:
        observer = self.observer
        if event == "exception":
            self._unwinding = True
        elif event == "line":
            self._unwinding = False
            observer.total += 1
            if observer.is_recording():
                self._lines = [*self._lines[-1:], frame.f_lineno]
                self._tell(frame, {"is": "line", "line": frame.f_lineno})
        elif event == "return" and self.number is not None and observer.is_recording():
            how = way_out(frame, arg, self._unwinding)
            if how == "yielded" and frame.f_code.co_flags & _AWAITING:
                # Only a value that an asynchronous generator yields is wrapped. The rest are waits.
                if type(arg).__name__ != "async_generator_wrapped_value":
                    return self.trace
                arg = gc.get_referents(arg)[0]
            self._lines = self._lines[-1:]
            self._tell(frame, {"is": "leave", "how": how}, () if how == "raised" else (arg,))
        return self.trace

    def enter(self, frame: FrameType, is_at_start: bool) -> None:
        code = frame.f_code
        self.number = self.observer.next_number()
        name = "" if code.co_name == "<lambda>" else code.co_name
        event = {"is": "enter", "frame": self.number, "file": self.code.file, "line": code.co_firstlineno, "name": name}
        given = frame.f_locals
        names = parameters_of(code) if is_at_start else []
        self.observer.tell(event, {name: given[name] for name in names if name in given}, (), self.code)

    def _tell(self, frame: FrameType, event: Message, value: tuple[object, ...] = ()) -> None:
        if self.number is None:
            self.enter(frame, False)
        code, own, outer = self.code, frame.f_locals, frame.f_globals
        variables = {}
        for name in sorted({name for line in self._lines for name in code.variables.get(line, ())}):
            scope = own if name in code.locals else outer
            if name in scope:
                variables[name] = scope[name]
        self.observer.tell({**event, "frame": self.number}, variables, value, code)


class StepObserver(Observer):
    def __init__(self, project: Project, window: Message) -> None:
        super().__init__()
        self._project = project
        self._skip: int = window["skip"]
        self._most: int = window["most"]
        self._codes: dict[int, tuple[CodeType, _Code | None]] = {}
        self._lock = _thread.RLock()
        self._undo: list[Callable[[], None]] = []
        self.on_call = self._on_call
        self._start_afresh()

    def _start_afresh(self) -> None:
        self.total = self._tick = self._frames = 0
        self._events: list[Message] = []
        self._warnings: list[Message] = []
        self._sightings = Sightings(self._project, self._events)

    def start(self, test_code: CodeType | None) -> None:
        self._start_afresh()
        self._undo = [self._listen_for_warnings(), *listen_for_sql(self._note_sql)]
        super().start(test_code)

    def stop(self) -> None:
        super().stop()
        while self._undo:
            self._undo.pop()()

    def take(self) -> Message:
        return {"steps": {"events": list(self._events), "total": self.total, "warnings": list(self._warnings)}}

    def is_recording(self) -> bool:
        return self._skip <= self.total <= self._skip + self._most

    def next_number(self) -> int:
        with self._lock:
            self._frames += 1
            return self._frames

    def tell(self, event: Message, variables: dict[str, object], value: tuple[object, ...], code: _Code) -> None:
        with self._lock:
            note = self._sightings.note
            if value:
                event["value"] = note(value[0])
            shown: dict[str, Shown] = {name: note(each) for name, each in variables.items()}
            self._sightings.look(self._tick, code.members)
            self._events.append({**event, "variables": shown})
            self._tick += 1

    def _on_call(self, frame: FrameType, _event: str, _: Any) -> Tracer | None:
        code = frame.f_code
        if self.expired:
            settrace(None)
            return None
        known = self._codes.get(id(code))
        if known is None:
            is_function = code.co_flags & inspect.CO_OPTIMIZED and code.co_name not in _COMPREHENSIONS
            file = self._project.own_path(code.co_filename) if is_function else None
            known = self._codes[id(code)] = (code, _Code(code, file) if file else None)
        if known[1] is None:
            return None
        # A generator or a coroutine that goes on still has its tracer.
        if isinstance(resumed := getattr(frame.f_trace, "__self__", None), _Frame) and resumed.observer is self:
            return resumed.trace
        own = _Frame(self, known[1])
        if self.is_recording():
            own.enter(frame, True)
        return own.trace

    def _note_sql(self, text: str) -> None:
        if self.is_recording():
            self._events.append(
                {"is": "sql", "text": shorten(" ".join(_COLUMNS.sub("SELECT … FROM", text).split()), 400)}
            )

    def _listen_for_warnings(self) -> Callable[[], None]:
        """Each warning that the filters let through comes by here, whether the runner prints it or keeps it."""
        module: Any = warnings
        passing_on = module._showwarnmsg

        def listen(warning: warnings.WarningMessage) -> None:
            text = f"{warning.category.__name__}: {message_of(Warning(warning.message), 300)}"
            file = self._project.own_path(warning.filename)
            told: Message = {"text": text, "file": file, "line": warning.lineno} if file else {"text": text}
            if told not in self._warnings and len(self._warnings) < _MOST_WARNINGS:
                self._warnings.append(told)
            passing_on(warning)

        module._showwarnmsg = listen
        return lambda: setattr(module, "_showwarnmsg", passing_on)
