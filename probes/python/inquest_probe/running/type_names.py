"""Finds the names that an annotation uses, and that its module imports only for a type checker."""

from __future__ import annotations

import contextlib
import linecache
import re
from typing import Any

from . import imports

_IMPORT = re.compile(r"^[ \t]+from (\.*)([\w.]*) import (\([^)]*\)|.+)", re.MULTILINE)


def with_type_names(annotation: str, scope: dict[str, Any]) -> dict[str, Any]:
    """A scope for that annotation alone. The module's own may hold only the names that a run has needed so far."""
    names: dict[str, Any] = {}
    text = "".join(linecache.getlines(scope.get("__file__") or ""))
    sources = {name: found for found in _IMPORT.finditer(text) for name in re.findall(r"\w+", found[3])}
    for name in set(re.findall(r"(?<![\w.])[A-Za-z_]\w*", annotation)):
        with contextlib.suppress(Exception):
            names[name] = _value_of(name, scope, sources.get(name))
    return names


def _value_of(name: str, scope: dict[str, Any], source: re.Match[str] | None) -> Any:
    if name in scope or not source:
        return eval(name, scope)
    module = imports.absolute_name(source[2], len(source[1]), scope.get("__package__") or "")
    return getattr(imports.load(module or "", [name]), name)
