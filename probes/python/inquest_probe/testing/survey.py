"""Used by the first draft of a regression test, to list all that the finished test could assert."""

from __future__ import annotations

import json
from collections.abc import Callable
from typing import Any
from unittest import mock

from ..facts import Facts, NoLiteral, attempt

_MARK = "Inquest saw "
_MOST_FACTS = 3000


class SurveyTaken(Exception):
    """Its message reaches the engine whole."""


class Survey(Facts):
    """As a context, it catches what the call raises."""

    def __init__(self) -> None:
        self.value: BaseException | None = None
        self._names: dict[int, str] = {}

    def __enter__(self) -> Survey:
        return self

    def __exit__(self, _: object, error: BaseException | None, __: object) -> bool:
        self.value = self.exception = error
        return isinstance(error, (Exception, SystemExit))

    def report(self, subjects: dict[str, Callable[[], Any]]) -> None:
        """It ends the test, whose failure then holds the facts."""
        roots = [(name, value) for name, read in subjects.items() for value in attempt(read)]
        for name, value in reversed(roots):
            if isinstance(value, mock.NonCallableMock):
                self._names[id(value)] = name
        kind = type(self.value)
        error = {"type": kind.__qualname__, "module": kind.__module__} if self.value else None
        facts = [fact for name, value in roots for fact in self.facts(name, value, _MOST_FACTS)]
        raise SurveyTaken(_MARK + json.dumps({"error": error, "facts": facts[: 3 * _MOST_FACTS]}))

    def literal(self, value: Any, is_loose: bool, depth: int = 0) -> str:
        def inner(each: Any) -> str:
            return self.literal(each, is_loose, depth + 1)

        if id(value) in self._names:
            return self._names[id(value)]
        if type(value) is not type(mock.call):
            return super().literal(value, is_loose, depth)
        name, (given, named) = value[0] if len(value) == 3 else "", value[-2:]
        arguments = [*map(inner, given), *(f"{key}={inner(each)}" for key, each in named.items())]
        if "__" in name:
            raise NoLiteral
        return f"call{'.' if name[:1] not in ('', '(') else ''}{name}({', '.join(arguments)})"

    def forms(self, value: Any) -> list[str]:
        if isinstance(value, mock.NonCallableMock):
            assigned = [name for name in vars(value) if name[0] != "_" and name != "method_calls"]
            return [*(f"\0.{name}" for name in assigned), "\0.mock_calls", "[each[0] for each in \0.mock_calls]"]
        return ["\0.args", "\0.kwargs"] if type(value) is type(mock.call) else super().forms(value)
