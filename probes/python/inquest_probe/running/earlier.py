"""Finds the statements above a selection, in its function, that give it its values."""

from __future__ import annotations

import ast
import builtins
import copy
from collections.abc import Iterator

from .selection import Function, blocks_of, bound_names, dotted_name, walk_scope


def earlier_statements(function: ast.stmt, selected: list[ast.stmt], pinned: list[str]) -> list[ast.stmt]:
    """Copies of them, in their order. A name that is `pinned` has its value already."""
    if not isinstance(function, Function) or not selected:
        return []
    own, before = bound_names(function.body), list(_before(function.body, selected[0].lineno))
    open_ones = [node for node in before if not bound_names([node]) & set(pinned)]
    needed = _read_by(selected) - set(pinned)
    found: set[ast.stmt] = set()
    # A statement that is kept may bring in another name for the same object, so this goes on until none is added.
    while more := [node for node in open_ones if node not in found and _touched_by(node, own) & needed]:
        found.update(more)
        needed |= (_read_by(more) | bound_names(more)) - set(pinned)
    return copy.deepcopy([node for node in before if node in found])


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


def _touched_by(node: ast.stmt, own: set[str]) -> set[str]:
    """What it sets, and those of the function's `own` variables that it may change, hand on or give another name."""
    names = bound_names([node])
    reached: list[ast.AST | None] = []
    for each in walk_scope([node]):
        if isinstance(each, (ast.Attribute, ast.Subscript)) and not isinstance(each.ctx, ast.Load):
            names.add(dotted_name(each) or dotted_name(each.value) or "")
            reached.append(each)
        elif isinstance(each, ast.Call) and not hasattr(builtins, dotted_name(each.func) or "."):
            reached += [each.func, *each.args, *(keyword.value for keyword in each.keywords)]
        elif isinstance(each, (ast.Assign, ast.AnnAssign, ast.For)):
            reached.append(each.iter if isinstance(each, ast.For) else each.value)
    return names | ({_root_of(each) for each in reached} & own)


def _root_of(node: ast.AST | None) -> str:
    while isinstance(node, (ast.Subscript, ast.Attribute, ast.Call, ast.Starred)):
        node = node.func if isinstance(node, ast.Call) else node.value
    return dotted_name(node) or ""
