"""One call of a watched function: what it was given, and all that a caller could see of it afterwards."""

from __future__ import annotations

import contextlib
import dis
import os
from collections.abc import Iterable, Iterator
from types import BuiltinFunctionType, FunctionType, ModuleType, TracebackType
from typing import Any

from ..channel import Message
from ..project import is_library
from ..running.spelling import UNSEEN, live_parts_of, snapshot
from ..show import message_of, show
from .databases import Databases
from .varying import varied

_MOST_YIELDS = 100
_MOST_STEPS = 600
_RAISE = dis.opmap["RAISE_VARARGS"]


def _seen(value: Any) -> Message | str:
    try:
        return snapshot(value, live_parts_of)
    except Exception:
        return UNSEEN


class Unrecorded:
    """For calls beyond those that are kept."""

    def __init__(self, inputs: tuple[Any, ...]) -> None:
        self.inputs = inputs

    def __enter__(self) -> Unrecorded:
        return self

    def __exit__(self, *_: Any) -> None:
        pass

    def returned(self, value: Any) -> Any:
        return value

    yielded = delegated = returned

    def step(self, _line: int, _kind: str, _name: str, value: Any = None) -> Any:
        return value


class Call:
    def __init__(self, number: int, inputs: dict[str, Any], databases: Databases, printed: list[str]) -> None:
        self._names, self.inputs = list(inputs), list(inputs.values())
        self._databases, self._printed = databases, printed
        self._undo = contextlib.ExitStack()
        self._result: Any = None
        self._yields: list[Message | str] = []
        self.is_open = False
        # The function's module, and the names in it that the function mentions.
        self.surroundings: tuple[dict[str, Any], tuple[str, ...]] = ({}, ())
        self.record: Message = {"watch": number, "isVaried": False, "inputs": [], "ending": "unfinished"}

    def vary(self, variation: Message) -> None:
        # A value that its own class refuses cannot occur, and is not tried.
        with contextlib.suppress(Exception):
            at = variation["input"]
            self.inputs[at] = varied(self.inputs[at], variation["path"], variation["change"], self._undo)
            self.record["isVaried"] = True

    def __enter__(self) -> Call:
        self.record["inputs"] = self._inputs_now()
        self._before = self._databases.contents(), len(self._databases.queries), len(self._printed), dict(os.environ)
        self.is_open = True
        return self

    def returned(self, value: Any) -> Any:
        self._result = value
        return value

    def step(self, line: int, kind: str, name: str, value: Any = None) -> Any:
        """For a `read`, the value is a function that gives it."""
        steps = self.record.setdefault("steps", [])
        with contextlib.suppress(NameError):
            if len(steps) < _MOST_STEPS:
                shown = {"value": show(value() if kind == "read" else value)} if kind in ("read", "value") else {}
                steps.append(
                    {"line": line, "kind": kind, "name": name, **({"value": value} if kind == "output" else shown)}
                )
        return value

    def yielded(self, value: Any) -> Any:
        if len(self._yields) < _MOST_YIELDS:
            self._yields.append(_seen(value))
        return value

    def delegated(self, values: Iterable[Any]) -> Iterator[Any]:
        for value in values:
            yield self.yielded(value)

    def __exit__(self, _: Any, error: BaseException | None, trace: TracebackType | None) -> None:
        self.is_open = False
        if error is None:
            entries = [[str(at), each] for at, each in enumerate(self._yields)]
            yields = {"type": "generator", "shape": "sequence", "entries": entries}
            self.record |= {"ending": "returned", "result": yields if entries else _seen(self._result)}
        elif isinstance(error, Exception):
            raised = {"type": type(error).__name__, "message": message_of(error, 300)}
            self.record |= {"ending": "raised", "error": {**raised, "deliberate": _is_deliberate(trace)}}
        self.record |= {"inputsAfter": self._inputs_now(), "outside": self._outside()}
        self._result = None
        with contextlib.suppress(Exception):
            self._undo.close()
        self.inputs = []

    def _inputs_now(self) -> list[list[Any]]:
        return [[name, _seen(value)] for name, value in zip(self._names, self.inputs)]

    def _outside(self) -> Message:
        tables, queries, printed, environment = self._before
        now = dict(os.environ)
        variables = {
            name: now.get(name) for name in sorted({*environment, *now}) if now.get(name) != environment.get(name)
        }
        seen = {
            "database": self._databases.changes_since(tables),
            "output": self._printed[printed:],
            "os.environ": variables,
        }
        seen |= {"_queries": self._databases.queries[queries:], **dict(self._globals())}
        return {name: _seen(value) for name, value in seen.items()}

    def _globals(self) -> Iterator[tuple[str, Any]]:
        variables, mentioned = self.surroundings
        for dotted in mentioned:
            name, _, member = dotted.partition(".")
            holder = variables.get(name) if member else None
            is_own_module = type(holder) is ModuleType and not is_library(vars(holder).get("__file__") or os.__file__)
            scope = vars(holder) if is_own_module else {} if member else variables
            value = scope.get(member or name, os)
            if not issubclass(type(value), (ModuleType, FunctionType, BuiltinFunctionType, type)):
                yield dotted, value


def _is_deliberate(trace: TracebackType | None) -> bool:
    """The user's code asked for it, with `raise`."""
    while trace and trace.tb_next:
        trace = trace.tb_next
    code = trace.tb_frame.f_code if trace else None
    return bool(trace and code and not is_library(code.co_filename) and code.co_code[trace.tb_lasti] == _RAISE)
