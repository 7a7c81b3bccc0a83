"""Lists what a test could assert of a value: expressions that lead into it, each with a literal that it equals."""

from __future__ import annotations

import math
import re
import sys
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from types import ModuleType
from typing import Any

from .project import is_library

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


class NoLiteral(Exception):
    pass


class Facts:
    def facts(self, root: str, whole: Any, most: int) -> Iterator[dict[str, str]]:
        """The plainest come first. It looks at `most` parts."""
        pending, seen = deque([(root, whole, 0)]), {}
        for count in range(most):
            if not pending:
                return
            expression, value, depth = pending.popleft()
            for literal in attempt(lambda: self.literal(value, False)):  # noqa: B023
                if len(literal) <= _LONGEST and literal != expression and " at 0x" not in literal:
                    yield {"expression": expression, "literal": literal, "likeness": self.literal(value, True)}
            is_new = type(value) in (int, float, bool) or id(value) not in seen
            if depth < _DEEPEST and is_new and count + len(pending) < most:
                seen[id(value)] = value
                for form in self.forms(value):
                    pending += [(form.replace("\0", expression), each, depth + 1) for each in self.read(form, value)]

    def literal(self, value: Any, is_loose: bool, depth: int = 0) -> str:
        """A loose one is the same for any two values that are equal."""
        kind = type(value)

        def inner(each: Any) -> str:
            return self.literal(each, is_loose, depth + 1)

        if kind is float and not math.isfinite(value) or depth > _DEEPEST:
            raise NoLiteral
        if value is None or kind in (bool, int, float, str, bytes):
            is_whole = kind is bool or (kind is float and value.is_integer())
            return repr(int(value) if is_loose and is_whole and (depth or kind is float) else value)
        if isinstance(value, dict):
            entries = [f"{inner(key)}: {inner(each)}" for key, each in value.items()]
            return f"{{{', '.join(sorted(entries) if is_loose else entries)}}}"
        if isinstance(value, (set, frozenset)):
            return f"{{{', '.join(sorted(map(inner, value)))}}}" if value else "set()"
        if isinstance(value, list):
            return f"[{', '.join(map(inner, value))}]"
        if isinstance(value, tuple):
            return f"({', '.join(map(inner, value))}{',' * (len(value) == 1)})"
        raise NoLiteral

    def read(self, form: str, value: Any) -> list[Any]:
        """Empty if that fails."""
        return attempt(lambda: eval(form.replace("\0", "value"), {"value": value}))

    def forms(self, value: Any) -> list[str]:
        """The expressions that lead on from a value, with a null character in its place."""
        kind = type(value)
        if value is None or kind in (str, bytes) or isinstance(value, (type, ModuleType)):
            return []
        if kind in (bool, int, float):
            return ["repr(\0)"]
        if isinstance(value, Mapping):
            keys = [key for key in list(value)[:_MOST_ITEMS] if type(key) in (str, int, bool)]
            return [*(f"\0[{key!r}]" for key in keys), "list(\0)", "type(\0).__name__"]
        if isinstance(value, (list, tuple, deque)):
            return ["len(\0)", *(f"\0[{at}]" for at in range(min(len(value), _MOST_ITEMS))), "type(\0).__name__"]
        if hasattr(kind, "__next__") and not hasattr(kind, "getvalue"):
            return ["type(\0).__name__"]
        fields = _fields(value)
        readers = next((each for member, each in _READERS.items() if hasattr(kind, member) or member in fields), ())
        is_spelt = kind.__module__.partition(".")[0] in _SPELT_OUT or isinstance(value, BaseException)
        members = ["name", "value"] if "_name_" in fields else [] if readers else _members(value)
        forms = ["type(\0).__name__", *(["str(\0)"] if is_spelt else []), *(f"\0{each}" for each in readers)]
        return [*forms, *(f"\0.{name}" for name in members)]


def attempt(read: Callable[[], Any]) -> list[Any]:
    try:
        return [read()]
    except Exception:
        return []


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
