"""Collects each test's calls. The instrumented module calls the public methods here."""

from __future__ import annotations

import ast
import builtins
import io
import logging
import math
import numbers
import operator
import random
import sys
from collections.abc import Callable
from types import CodeType
from typing import Any

from ..channel import Message
from ..overlay import Overlay
from ..testing.observer import Observer
from .call import Call, Unrecorded
from .databases import Databases
from .instrument import HOOKS, Instrumenter
from .renewal import LoadedFile

_CALLS_KEPT = 6
_COMPARISONS_KEPT = 40


class BoundaryObserver(Observer):
    def __init__(self, overlay: Overlay, recording: Message, running_test: Callable[[], str | None]) -> None:
        super().__init__()
        self._running_test = running_test
        self.variations: dict[str, Message] = {}
        self.only_calls = False
        self._recording = recording
        self._goals: list[int] = []
        self._databases = Databases()
        self._printed: list[str] = []
        self._calls: list[Call] = []
        self._met: set[int] = set()
        self._compared: list[list[float]] = []
        self._variation: Message | None = None
        self._overlay = overlay
        self._loaded: LoadedFile | None = None
        self._entered: set[int] = set()
        overlay.rewrite(recording["file"], self._instrument)
        vars(builtins)[HOOKS] = self
        self._hear(builtins, "print", lambda *given, **_: " ".join(each for each in given if type(each) is str))
        if recording.get("traced"):
            builtins.print = self._traced_print(builtins.print)
        self._hear(logging.Logger, "handle", lambda _, record: f"{record.levelname}: {record.getMessage()}")

    def _instrument(self, tree: ast.Module) -> ast.Module:
        instrumenter = Instrumenter(
            dict(enumerate(self._recording["functions"])),
            self._recording["changedLines"],
            self._recording.get("traced"),
            notes_entries=self._loaded is None,
        )
        instrumenter.generic_visit(tree)
        self._goals = instrumenter.goals
        return ast.fix_missing_locations(tree)

    def renewal(self, text: str, recording: Message) -> Callable[[], bool] | None:
        """What a copy of this process does to become one that has loaded this text, if it can."""
        path = recording["file"]
        earlier = self._overlay.text_of(path) or ""
        if text == earlier and recording == self._recording:
            return lambda: True
        self._loaded = loaded = self._loaded or LoadedFile(earlier, path)
        tree = ast.parse(text, path)
        if not loaded.may_become(tree, self._entered, (self._recording["changedLines"], recording["changedLines"])):
            return None

        def renew() -> bool:
            was_loaded, self._recording = path in self._overlay.loaded, recording
            self._overlay.add({path: text})
            if not was_loaded:
                return True
            self._overlay.load(path)
            module = compile(self._instrument(ast.parse(text, path)), path, "exec", dont_inherit=True)
            swaps = loaded.swaps(tree, module)
            for function, code in swaps or ():
                function.__code__ = code
            return bool(swaps)

        return renew

    def enter(self, line: int) -> None:
        self._entered.add(line)

    def _traced_print(self, real: Callable[..., None]) -> Any:
        def traced(*given: Any, **named: Any) -> None:
            call = next((each for each in reversed(self._calls) if each.is_open and each.record.get("steps")), None)
            if call is None or named.get("file") not in (None, sys.stdout, sys.stderr):
                return real(*given, **named)
            text = io.StringIO()
            real(*given, **{**named, "file": text})
            call.step(call.record["steps"][-1]["line"], "output", "", text.getvalue())
            return real(text.getvalue(), end="", file=named.get("file"))

        return traced

    def _hear(self, owner: Any, name: str, word: Callable[..., str]) -> None:
        real = getattr(owner, name)

        def heard(*given: Any, **named: Any) -> Any:
            if self._is_inside():
                self._printed.append(word(*given, **named))
            return real(*given, **named)

        setattr(owner, name, heard)

    def start(self, test_code: CodeType | None) -> None:
        self.take()
        self._variation = self.variations.get(self._running_test() or "")
        random.seed(self._recording["seed"])
        if "numpy.random" in sys.modules:
            sys.modules["numpy.random"].seed(self._recording["seed"] % 2**32)

    def take(self) -> Message:
        goals = [{"line": line, "isMet": at in self._met} for at, line in enumerate(self._goals)]
        recorded = {"calls": [call.record for call in self._calls], "goals": goals, "compared": self._compared}
        self._calls, self._met, self._compared = [], set(), []
        self._printed.clear()
        self._databases.queries.clear()
        return {"recorded": recorded}

    def _is_inside(self) -> bool:
        return self.only_calls or any(call.is_open for call in self._calls)

    def call(self, number: int, names: tuple[str, ...], values: tuple[Any, ...], mentioned: tuple[str, ...]) -> Any:
        earlier = sum(call.record["watch"] == number for call in self._calls)
        if earlier >= (1 if self.only_calls else _CALLS_KEPT):
            return Unrecorded(values)
        call = Call(number, dict(zip(names, values)), self._databases, self._printed)
        call.surroundings = sys._getframe(1).f_globals, mentioned
        self._calls.append(call)
        if self.only_calls:
            return Unrecorded(values)
        if self._variation and (self._variation["watch"], self._variation["call"]) == (number, earlier):
            call.vary(self._variation)
        return call

    def reach(self, goal: int) -> None:
        if self._is_inside():
            self._met.add(goal)

    def decide(self, goal: int, value: Any) -> Any:
        # Asking any other value for its truth a second time could do something.
        is_plain = type(value).__module__ in ("builtins", "numpy", "decimal") and getattr(value, "ndim", 0) == 0
        self.reach(goal + (bool(value) if is_plain else not hasattr(type(value), "__bool__")))
        return value

    def order(self, goal: int, name: str, left: Any, right: Any) -> Any:
        sides = [float(each) for each in (left, right) if _is_number(each)]
        if len(sides) == 2 and self._is_inside():
            if len(self._compared) < _COMPARISONS_KEPT:
                self._compared.append(sides)
            if sides[0] == sides[1]:
                self.reach(goal)
        return getattr(operator, name)(left, right)


def _is_number(value: Any) -> bool:
    is_real = isinstance(value, numbers.Real) or type(value).__name__ == "Decimal"
    return is_real and abs(value) < 1e300 and math.isfinite(value)
