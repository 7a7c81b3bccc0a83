"""Finds the statements above a selection, in its function, that give it its values."""

from __future__ import annotations

import ast
import copy
from collections.abc import Iterator

from .selection import Function, Scope, blocks_of, bound_names, dotted_name, walk_scope


def earlier_statements(function: ast.stmt, selected: list[ast.stmt], pinned: list[str]) -> list[ast.stmt]:
    """Copies of them, in their order. A name that is `pinned` has its value already."""
    if not isinstance(function, Function) or not selected:
        return []
    own = bound_names(function.body)
    needed, found = _read_by(selected) - set(pinned), []
    for node in reversed(list(_before(function.body, selected[0].lineno))):
        given = _set_by(node, own)
        if given & needed and not given & set(pinned):
            found.append(node)
            # Only a plain assignment is sure to replace what the name held.
            needed -= bound_names([node]) if isinstance(node, (ast.Assign, ast.AnnAssign, *Scope)) else set()
            needed |= _read_by([node]) - set(pinned)
    return copy.deepcopy(found[::-1])


def _before(block: list[ast.stmt], line: int) -> Iterator[ast.stmt]:
    for node in block:
        if (node.end_lineno or 0) < line:
            yield node
        elif node.lineno < line:
            inner = next((each for each in blocks_of(node) if each[0].lineno <= line <= (each[-1].end_lineno or 0)), [])
            if isinstance(node, (ast.For, ast.AsyncFor)) and inner is node.body:
                # The selection runs as in the loop's first turn.
                first_turn = copy.copy(node)
                first_turn.body, first_turn.orelse = [ast.copy_location(ast.Break(), node.target)], []
                yield first_turn
            yield from _before(inner, line)


def _read_by(nodes: list[ast.stmt]) -> set[str]:
    """Names, and members of names such as `self.total`."""
    parts = [each for node in nodes for each in ast.walk(node)]
    updated = [each.target for each in parts if isinstance(each, ast.AugAssign)]
    read = [each for each in parts if isinstance(getattr(each, "ctx", None), ast.Load)]
    return {name for each in [*read, *updated] if (name := dotted_name(each))}


def _set_by(node: ast.stmt, own: set[str]) -> set[str]:
    """Calling a method counts only on the function's own variables, which is how they are filled."""
    names = bound_names([node])
    for each in walk_scope([node]):
        if isinstance(each, (ast.Attribute, ast.Subscript)) and isinstance(each.ctx, ast.Store):
            names.add(dotted_name(each) or dotted_name(each.value) or "")
        elif isinstance(each, ast.Expr) and isinstance(each.value, ast.Call):
            owner = getattr(each.value.func, "value", None)
            while isinstance(owner, (ast.Subscript, ast.Attribute, ast.Call)):
                owner = owner.func if isinstance(owner, ast.Call) else owner.value
            names |= {dotted_name(owner) or ""} & own
    return names
