"""Reads annotations, and the types that docstrings give, as the input types of engine/languages/call-inputs.ts."""

from __future__ import annotations

import ast
import builtins
import collections.abc
import functools
import numbers
import re
import sys
import typing
from typing import Any

from ..channel import Message

STAND_IN = "<stand-in>"
_UNKNOWN: Message = {"kind": "unknown"}
_INTEGER: Message = {"kind": "integer", "form": "int"}
_REAL: Message = {"kind": "real", "form": "float"}
_PLAIN: dict[Any, Message] = {
    type(None): {"kind": "null"},
    bool: {"kind": "boolean"},
    int: _INTEGER,
    numbers.Integral: _INTEGER,
    float: _REAL,
    numbers.Real: _REAL,
    numbers.Number: _REAL,
    str: {"kind": "text"},
    bytes: {"kind": "bytes"},
    object: {"kind": "any"},
    Any: {"kind": "any"},
    collections.abc.Hashable: {"kind": "any"},
}
_PROSE = {
    **{"integer": int, "string": str, "boolean": bool, "number": float, "numeric": float, "scalar": float},
    **{"iterable": list, "sequence": list, "array_like": list, "dictionary": dict, "mapping": dict},
}
_DEEPEST = 4


def type_of(annotation: Any, scope: dict[str, Any], depth: int = 0) -> Message:
    if isinstance(annotation, (str, typing.ForwardRef)) and depth <= _DEEPEST:
        text = annotation if isinstance(annotation, str) else annotation.__forward_arg__
        return _type_of_text(text, scope, depth + 1)
    annotation = getattr(annotation, "__supertype__", type(None) if annotation is None else annotation)
    origin, arguments = typing.get_origin(annotation) or annotation, typing.get_args(annotation)

    def inner(at: int) -> Message:
        return type_of(arguments[at], scope, depth + 1) if at < len(arguments) else _UNKNOWN

    if depth > _DEEPEST:
        return _UNKNOWN
    if origin is typing.Union or getattr(origin, "__name__", "") == "UnionType":
        return {"kind": "union", "options": [inner(at) for at in range(len(arguments))]}
    if origin is typing.Annotated:
        return inner(0)
    if origin is typing.Literal:
        constants = [{"kind": "constant", "value": each} for each in arguments if type(each) in (bool, int, str)]
        return {"kind": "union", "options": constants + [{"kind": "null"}] * (None in arguments)}
    if isinstance(origin, typing.TypeVar):
        limit = origin.__bound__ or next(iter(origin.__constraints__), int)
        return type_of(limit, scope, depth + 1)
    for kind, plain in _PLAIN.items():
        if origin is kind:
            return plain
    if not isinstance(origin, type):
        return _UNKNOWN
    if origin is tuple and arguments and arguments[-1] is not ...:
        return (
            {"kind": "sequence", "form": f"tuple of {len(arguments)}", "element": inner(0)}
            if len(set(arguments)) == 1
            else _UNKNOWN
        )
    if origin is type or origin is typing.get_origin(typing.Callable):
        return {"kind": "made", "name": STAND_IN}
    if origin.__module__ in ("builtins", "collections.abc"):
        for form in (list, tuple, set, frozenset):
            if issubclass(form, origin):
                return {
                    "kind": "sequence",
                    "form": form.__name__,
                    "element": inner(0),
                    "unique": "set" in form.__name__,
                }
        if issubclass(dict, origin):
            return {"kind": "mapping", "form": "dict", "key": inner(0), "value": inner(1)}
        if origin is collections.abc.Iterator:
            return {"kind": "sequence", "form": "iter", "element": inner(0)}
    return {"kind": "made", "name": name_of(origin)}


def type_of_default(value: Any) -> Message:
    return _UNKNOWN if value is None or type(value) is object else type_of(type(value), {})


def name_of(kind: type) -> str:
    return f"{kind.__module__}:{kind.__qualname__}"


def class_named(name: str) -> Any:
    module, _, path = name.partition(":")
    return functools.reduce(lambda owner, part: getattr(owner, part, None), path.split("."), sys.modules.get(module))


def _type_of_text(text: str, scope: dict[str, Any], depth: int) -> Message:
    text = re.sub(r",\s*(optional|default).*|:\w+:|[`~]", "", text).replace(" or ", " | ")
    try:
        return _type_of_node(
            ast.parse(re.sub(r"^(\w+) of (\w+?)s?$", r"\1[\2]", text.strip()), mode="eval").body, scope, depth
        )
    except SyntaxError:
        return _UNKNOWN


def _type_of_node(node: ast.expr, scope: dict[str, Any], depth: int) -> Message:
    """Python 3.9 cannot evaluate `a | b`, and one side may name something that is imported only for type checkers."""
    if isinstance(node, ast.BinOp):
        return {"kind": "union", "options": [_type_of_node(each, scope, depth) for each in (node.left, node.right)]}
    # A docstring is prose, and nothing in it is to be called.
    if any(isinstance(each, ast.Call) for each in ast.walk(node)):
        return _UNKNOWN
    try:
        found = eval(
            compile(ast.Expression(node), "<type>", "eval"), {**_PROSE, **vars(typing), **vars(builtins), **scope}
        )
    except Exception:
        return _UNKNOWN
    return {"kind": "made", "name": STAND_IN} if found is callable else type_of(found, scope, depth)
