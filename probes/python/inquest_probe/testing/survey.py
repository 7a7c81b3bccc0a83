"""Used by the first draft of a regression test, to list all that the finished test could assert."""

from __future__ import annotations

import json
import math
import re
import sys
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from types import ModuleType
from typing import Any
from unittest import mock

from ..project import is_library

_MARK = "Inquest saw "
_MOST_FACTS = 3000
_MOST_ITEMS = 60
_DEEPEST = 7
_LONGEST = 2000
_SPELT_OUT = {"decimal", "datetime", "fractions", "pathlib", "uuid", "ipaddress"}
# The usual ways to ask an object of a library for its contents, each with a member that shows that it applies.
_READERS = {
    "columns": ('.to_dict("list")', ".index.tolist()", ".columns.tolist()", ".dtypes.astype(str).tolist()"),
    "tolist": (".tolist()", ".index.tolist()", ".dtype.name"),
    "status_code": (".status_code", ".json()", ".text", ".content"),
    "getvalue": (".getvalue()",),
    "read_text": (".exists()", ".read_text()"),
}


class _NoLiteral(Exception):
    pass


class SurveyTaken(Exception):
    """Its message reaches the engine whole."""


class Survey:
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
        roots = [(name, value) for name, read in subjects.items() for value in _attempt(read)]
        for name, value in reversed(roots):
            if isinstance(value, mock.NonCallableMock):
                self._names[id(value)] = name
        kind = type(self.value)
        error = {"type": kind.__qualname__, "module": kind.__module__} if self.value else None
        facts = [fact for name, value in roots for fact in self._facts(name, value)]
        raise SurveyTaken(_MARK + json.dumps({"error": error, "facts": facts[: 3 * _MOST_FACTS]}))

    def _facts(self, root: str, whole: Any) -> Iterator[dict[str, str]]:
        pending, seen = deque([(root, whole, 0)]), {}
        for _ in range(_MOST_FACTS):
            if not pending:
                return
            expression, value, depth = pending.popleft()
            for literal in _attempt(lambda: self._literal(value, False)):  # noqa: B023
                if len(literal) <= _LONGEST and literal != expression and " at 0x" not in literal:
                    yield {"expression": expression, "literal": literal, "likeness": self._literal(value, True)}
            if depth < _DEEPEST and (type(value) in (int, float, bool) or id(value) not in seen):
                seen[id(value)] = value
                pending += [(each, part, depth + 1) for each, part in _parts(expression, value)]

    def _literal(self, value: Any, is_loose: bool, depth: int = 0) -> str:
        """A loose one is the same for any two values that are equal."""
        kind = type(value)

        def inner(each: Any) -> str:
            return self._literal(each, is_loose, depth + 1)

        if id(value) in self._names:
            return self._names[id(value)]
        if kind is float and not math.isfinite(value) or depth > _DEEPEST:
            raise _NoLiteral
        if value is None or kind in (bool, int, float, str, bytes):
            is_whole = kind is bool or (kind is float and value.is_integer())
            return repr(int(value) if is_loose and is_whole and (depth or kind is float) else value)
        if kind is type(mock.call):
            name, (given, named) = value[0] if len(value) == 3 else "", value[-2:]
            arguments = [*map(inner, given), *(f"{key}={inner(each)}" for key, each in named.items())]
            if "__" in name:
                raise _NoLiteral
            return f"call{'.' if name[:1] not in ('', '(') else ''}{name}({', '.join(arguments)})"
        if isinstance(value, dict):
            entries = [f"{inner(key)}: {inner(each)}" for key, each in value.items()]
            return f"{{{', '.join(sorted(entries) if is_loose else entries)}}}"
        if isinstance(value, (set, frozenset)):
            return f"{{{', '.join(sorted(map(inner, value)))}}}" if value else "set()"
        if isinstance(value, list):
            return f"[{', '.join(map(inner, value))}]"
        if isinstance(value, tuple):
            return f"({', '.join(map(inner, value))}{',' * (len(value) == 1)})"
        raise _NoLiteral


def _attempt(read: Callable[[], Any]) -> list[Any]:
    try:
        return [read()]
    except Exception:
        return []


def _parts(expression: str, value: Any) -> Iterator[tuple[str, Any]]:
    for form in _forms(value):
        source = form.replace("\0", "value")
        for part in _attempt(lambda: eval(source, {"value": value})):  # noqa: B023
            yield form.replace("\0", expression), part


def _forms(value: Any) -> list[str]:
    """The expressions that lead on from a value, with a null character in its place."""
    kind = type(value)
    if value is None or kind in (str, bytes) or isinstance(value, (type, ModuleType)):
        return []
    if kind in (bool, int, float):
        return ["repr(\0)"]
    if isinstance(value, mock.NonCallableMock):
        assigned = [name for name in vars(value) if name[0] != "_" and name != "method_calls"]
        return [*(f"\0.{name}" for name in assigned), "\0.mock_calls", "[each[0] for each in \0.mock_calls]"]
    if kind is type(mock.call):
        return ["\0.args", "\0.kwargs"]
    if isinstance(value, Mapping):
        keys = [key for key in list(value)[:_MOST_ITEMS] if type(key) in (str, int, bool)]
        return [*(f"\0[{key!r}]" for key in keys), "list(\0)", "type(\0).__name__"]
    if isinstance(value, (list, tuple, deque)):
        return ["len(\0)", *(f"\0[{at}]" for at in range(min(len(value), _MOST_ITEMS))), "type(\0).__name__"]
    if hasattr(kind, "__next__") and not hasattr(kind, "getvalue"):
        return ["type(\0).__name__"]
    readers = next((each for member, each in _READERS.items() if hasattr(kind, member) or member in _fields(value)), ())
    is_spelt = kind.__module__.partition(".")[0] in _SPELT_OUT or isinstance(value, BaseException)
    members = ["name", "value"] if "_name_" in _fields(value) else [] if readers else _members(value)
    forms = ["type(\0).__name__", *(["str(\0)"] if is_spelt else []), *(f"\0{each}" for each in readers)]
    return [*forms, *(f"\0.{name}" for name in members)]


def _fields(value: Any) -> list[str]:
    return [*getattr(value, "__dict__", ()), *getattr(type(value), "__slots__", ())]


def _members(value: Any) -> list[str]:
    """Of the project's own classes, also the properties, and last of all the private fields."""
    file = getattr(sys.modules.get(type(value).__module__), "__file__", None)
    fields = [name for name in _fields(value) if re.fullmatch(r"\w+", str(name))]
    if not file or is_library(file):
        return [name for name in fields if name[0] != "_"]
    properties = [name for name, each in vars(type(value)).items() if isinstance(each, property)]
    return sorted([*fields, *properties], key=lambda name: name[0] == "_")
