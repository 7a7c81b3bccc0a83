"""Has some statements of a watched function tell its call what they read, and what they come to."""

from __future__ import annotations

import ast
from typing import Any

from ..channel import Message
from ..running.instrument import own_nodes
from ..running.outline import label_of
from ..running.selection import Scope, blocks_of, bound_names, is_docstring


class Tracer:
    def __init__(self, call: str, span: Message, variables: set[str]) -> None:
        """`call` names the variable that holds the call, and `variables` are the function's own."""
        self._call = call
        self._span = span
        self._unread = set(variables)

    def block(self, block: list[ast.stmt]) -> list[ast.stmt]:
        return [each for node in block for each in self._statement(node)]

    def _statement(self, node: Any) -> list[ast.stmt]:
        is_shown = self._span["startLine"] <= node.lineno <= self._span["endLine"] and not is_docstring(node)
        before = [self._do(node, "start", str(node.col_offset)), *self._reads(node)] if is_shown else []
        for block in blocks_of(node) if not isinstance(node, ast.ClassDef) else ():
            block[:] = self.block(block)
        if not is_shown or isinstance(node, (ast.Global, ast.Nonlocal)):
            return [node]
        done = self._do(node, "done")
        if (
            isinstance(node, (ast.Raise, ast.Break, ast.Continue))
            or hasattr(node, "handlers")
            or hasattr(node, "cases")
        ):
            return [*before, self._do(node, "done", "raise" if isinstance(node, ast.Raise) else ""), node]
        if hasattr(node, "body") and not isinstance(node, Scope):
            # A header is complete once it has chosen where to go.
            node.body.insert(0, done)
            getattr(node, "orelse", []).insert(0, done)
            return [*before, node]
        if isinstance(node, ast.AugAssign) and isinstance(node.target, ast.Name):
            value = self._step(node, "value", node.target.id, ast.Name(node.target.id, ast.Load()))
            return [*before, node, ast.copy_location(ast.Expr(value), node), done]
        if isinstance(node, ast.Return) and not node.value:
            return [*before, self._do(node, "value", "return"), node]
        if isinstance(node, (ast.Return, ast.Assign, ast.AnnAssign)) and node.value:
            node.value = self._step(node, "value", label_of(node), node.value)
        return [*before, node, done]

    def _reads(self, node: ast.stmt) -> list[ast.stmt]:
        names = [each for each in own_nodes(node) if isinstance(each, ast.Name) and each.id in self._unread]
        read = [each.id for each in names if isinstance(each.ctx, ast.Load) or isinstance(node, ast.AugAssign)]
        self._unread -= {each.id for each in names} | (bound_names([node]) if isinstance(node, Scope) else set())
        # A variable may have no value yet, on this path.
        return [
            self._do(node, "read", name, ast.parse(f"lambda: {name}", mode="eval").body) for name in dict.fromkeys(read)
        ]

    def _do(self, node: ast.stmt, kind: str, name: str = "", *value: ast.expr) -> ast.stmt:
        return ast.copy_location(ast.Expr(self._step(node, kind, name, *value)), node)

    def _step(self, node: ast.stmt, kind: str, name: str, *value: ast.expr) -> ast.expr:
        method = ast.Attribute(ast.Name(self._call, ast.Load()), "step", ast.Load())
        given: list[ast.expr] = [ast.Constant(node.lineno), ast.Constant(kind), ast.Constant(name), *value]
        return ast.copy_location(ast.Call(method, given, []), node)
