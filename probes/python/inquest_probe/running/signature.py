"""How the callers of a function's first version call it. A later version has to take the very same calls."""

from __future__ import annotations

import ast
from typing import NamedTuple


class Parameter(NamedTuple):
    key: str
    # One of "/", "either", "*", "keyword" and "**".
    passing: str
    is_optional: bool


def signature_of(arguments: ast.arguments) -> list[Parameter]:
    positional = [*arguments.posonlyargs, *arguments.args]
    required = len(positional) - len(arguments.defaults)
    found = [
        Parameter(each.arg, "/" if at < len(arguments.posonlyargs) else "either", at >= required)
        for at, each in enumerate(positional)
    ]
    found += [Parameter(arguments.vararg.arg, "*", False)] if arguments.vararg else []
    for each, default in zip(arguments.kwonlyargs, arguments.kw_defaults):
        found.append(Parameter(each.arg, "keyword", default is not None))
    return found + ([Parameter(arguments.kwarg.arg, "**", False)] if arguments.kwarg else [])
