"""Records the functions and lines that a test reaches, and from which of its own lines."""

from __future__ import annotations

from inspect import CO_OPTIMIZED
from sys import settrace
from types import CodeType, FrameType
from typing import Any

from ..channel import Message
from ..project import Project
from .observer import Observer, Tracer


class _Unit:
    """One code object: a function, lambda, comprehension, class body or module."""

    __slots__ = ("calls", "code", "credit", "depth", "epoch", "file", "lines", "on_line", "test_lines")
    on_line: Tracer

    def __init__(self, code: CodeType, file: str) -> None:
        self.code = code
        self.file = file
        self.epoch = -1
        self.credit = 0
        self.calls = 0
        self.depth = 0
        # Each line reached, with the line of the test that first led there.
        self.lines: dict[int, int] = {}
        self.test_lines: set[int] = set()


class CoverageObserver(Observer):
    def __init__(self, project: Project, patience: int) -> None:
        """A function's lines stop being traced once `patience` of them in a row were nothing new."""
        super().__init__()
        self._project = project
        self._patience = patience
        self._units: dict[int, _Unit] = {}
        self._touched: list[_Unit] = []
        self._shared: dict[int, Message] = {}
        # The epoch moves with each line of the test, and gives every function fresh credit.
        self._epoch = 0
        self._test_line = 0
        self.on_call = self._make_call_tracer()

    def start(self, test_code: CodeType | None) -> None:
        self._drain()
        self._shared = {}
        self._test_line = 0
        super().start(test_code)

    def begin_subtest(self) -> None:
        self._shared = _merge(self._shared, self._drain())

    def take(self) -> Message:
        return {"reached": list(_merge(self._shared, self._drain()).values())}

    def _make_call_tracer(self) -> Tracer:
        # This runs on every call in the process, so it is a closure over locals.
        units, own_path = self._units, self._project.own_path
        foreign: set[str] = set()

        def on_test_line(frame: FrameType, event: str, _: Any) -> Tracer:
            if event == "line" and frame.f_lineno != self._test_line:
                self._test_line = frame.f_lineno
                self._epoch += 1
            return on_test_line

        def on_call(frame: FrameType, _event: str, _: Any) -> Tracer | None:
            code = frame.f_code
            if self.expired:
                settrace(None)
                return None
            if code.co_filename in foreign:
                return None
            if code is self.test_code:
                return on_test_line
            unit = units.get(id(code))
            if unit is None:
                file = own_path(code.co_filename)
                if file is None:
                    foreign.add(code.co_filename)
                    return None
                unit = units[id(code)] = self._make_unit(code, file)
            if unit.epoch != self._epoch:
                self._enter(unit, frame)
            unit.calls += 1
            return unit.on_line if unit.credit > 0 else None

        return on_call

    def _make_unit(self, code: CodeType, file: str) -> _Unit:
        unit = _Unit(code, file)
        lines = unit.lines

        def on_line(frame: FrameType, event: str, _: Any) -> Tracer:
            if frame.f_lineno in lines:
                unit.credit -= 1
                if unit.credit <= 0:
                    frame.f_trace_lines = False
            elif event == "line" and frame.f_lineno:
                lines[frame.f_lineno] = self._test_line
                unit.credit = self._patience
            return on_line

        unit.on_line = on_line
        return unit

    def _enter(self, unit: _Unit, frame: FrameType) -> None:
        unit.epoch = self._epoch
        unit.credit = self._patience
        if self._test_line in unit.test_lines:
            return
        depth = self._depth_of(frame)
        if not unit.test_lines:
            self._touched.append(unit)
        unit.depth = min(unit.depth, depth) if unit.test_lines else depth
        unit.test_lines.add(self._test_line)

    def _depth_of(self, frame: FrameType) -> int:
        """1 for a function that the test calls itself. Frames of libraries do not count."""
        depth, caller = 1, frame.f_back
        while caller is not None and caller.f_code is not self.test_code and depth < 12:
            depth += id(caller.f_code) in self._units
            caller = caller.f_back
        return depth

    def _drain(self) -> dict[int, Message]:
        touched, self._touched = self._touched, []
        self._epoch += 1
        reached = {}
        for unit in touched:
            lines = unit.lines.copy()
            reached[id(unit.code)] = {
                "file": unit.file,
                "line": unit.code.co_firstlineno,
                "topLevel": not unit.code.co_flags & CO_OPTIMIZED,
                "calls": unit.calls,
                "depth": unit.depth,
                "lines": list(lines),
                "firstFrom": list(lines.values()),
                "testLines": sorted(unit.test_lines),
            }
            unit.calls = 0
            unit.lines.clear()
            unit.test_lines.clear()
        return reached


def _merge(earlier: dict[int, Message], later: dict[int, Message]) -> dict[int, Message]:
    merged = {**earlier, **later}
    for key in earlier.keys() & later.keys():
        old, new = earlier[key], later[key]
        lines = {**dict(zip(new["lines"], new["firstFrom"])), **dict(zip(old["lines"], old["firstFrom"]))}
        merged[key] = {
            **new,
            "calls": old["calls"] + new["calls"],
            "depth": min(old["depth"], new["depth"]),
            "lines": list(lines),
            "firstFrom": list(lines.values()),
            "testLines": sorted({*old["testLines"], *new["testLines"]}),
        }
    return merged
