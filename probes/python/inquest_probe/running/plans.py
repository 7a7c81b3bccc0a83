"""Value plans, as engine/languages/running.ts defines them, to and from Python's values."""

from __future__ import annotations

import ast
import math
from typing import Any

from ..channel import Message

OBJECT: Message = {"kind": "object"}
SCALARS = (type(None), bool, int, float, str, bytes)
SEQUENCES: dict[str, Any] = {"list": list, "tuple": tuple, "set": set}
_LARGEST_EXACT_INTEGER = 2**53
_LONGEST_LITERAL = 2000


def plan_of(value: Any) -> Message | None:
    """None for a value that no literal can spell."""
    kind = type(value)
    if value is None:
        return {"kind": "none"}
    if (
        kind is bool
        or (kind is int and abs(value) < _LARGEST_EXACT_INTEGER)
        or (kind is float and math.isfinite(value))
    ):
        return {"kind": kind.__name__, "value": value}
    if kind is str and len(value) < _LONGEST_LITERAL:
        return {"kind": "str", "value": value}
    if kind is bytes and len(value) < _LONGEST_LITERAL:
        return {"kind": "bytes", "value": value.decode("latin-1")}
    if _is_plain(value, 0) and len(text := repr(value)) < _LONGEST_LITERAL:
        return {"kind": "literal", "text": text}
    return None


def _is_plain(value: Any, depth: int) -> bool:
    kind = type(value)
    if kind in (list, tuple, set, dict):
        parts = value.items() if kind is dict else value
        return depth < 6 and len(value) < 100 and all(_is_plain(each, depth + 1) for each in parts)
    return kind in SCALARS and (kind is not float or math.isfinite(value)) and (kind is not int or abs(value) < 2**999)


def constant_of(plan: Message) -> Any:
    """A new value for a plan that spells it out in full."""
    kind = plan["kind"]
    if kind == "literal":
        return read_literal(plan["text"])
    if kind == "float":
        return float(plan["value"])
    if kind == "bytes":
        return plan["value"].encode("latin-1", "replace")
    return plan.get("value")


def read_literal(text: str) -> Any:
    """Raises ValueError for anything but a literal. Nothing in the text is run."""
    try:
        return ast.literal_eval(text.strip())
    except (SyntaxError, TypeError, MemoryError, RecursionError) as error:
        raise ValueError(text) from error


def written_value(node: ast.AST | None) -> tuple[Any] | None:
    """The value of an expression that is a literal, in a tuple so that None can be one."""
    if isinstance(node, ast.Constant):
        return None if node.value is ... else (node.value,)
    if not isinstance(node, (ast.UnaryOp, ast.List, ast.Tuple, ast.Set, ast.Dict)):
        return None
    try:
        return (ast.literal_eval(node),)
    except (ValueError, TypeError):
        return None
