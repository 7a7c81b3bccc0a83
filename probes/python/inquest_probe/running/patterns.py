"""Texts that a regular expression matches, which no general-purpose text would."""

from __future__ import annotations

import re
import sys
from typing import Any

_CATEGORIES = {"DIGIT": "17", "NOT_DIGIT": "a-", "SPACE": " \n", "NOT_SPACE": "a/", "WORD": "a_", "NOT_WORD": "- "}


def texts_matching(pattern: str) -> list[str]:
    """A short one and a fuller one, and the same with other text around them. None for a pattern that is not valid."""
    parser = sys.modules.get("re._parser") or sys.modules["sre_parse"]
    try:
        short, full = (_text(parser.parse(pattern), turn)[:200] for turn in (0, 1))
    except (re.error, RecursionError, OverflowError):
        return []
    return list(dict.fromkeys([short, full, f"{short} x", f"x\n{full}", short.upper()]))


def _text(items: Any, turn: int) -> str:
    return "".join(_piece(str(kind), value, turn) for kind, value in items)[:200]


def _piece(kind: str, value: Any, turn: int) -> str:
    if kind == "LITERAL":
        return chr(value)
    if kind == "RANGE":
        return chr(value[turn])
    if kind == "CATEGORY":
        return _CATEGORIES.get(str(value).removeprefix("CATEGORY_"), "aa")[turn]
    if kind in ("ANY", "NOT_LITERAL") or (kind == "IN" and str(value[0][0]) == "NEGATE"):
        return "aZ"[turn]
    if kind == "IN":
        return _text([value[-turn]], turn)
    if kind == "BRANCH":
        return _text(value[1][-turn], turn)
    if kind.endswith("REPEAT"):
        return _text(value[2], turn) * min(value[0] + 2 * turn, value[1], 200)
    if kind in ("SUBPATTERN", "ASSERT"):
        return _text(value[-1], turn)
    return _text(value, turn) if kind == "ATOMIC_GROUP" else ""
