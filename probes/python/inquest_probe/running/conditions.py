"""Finds the parts of a statement's conditions, and has each tell how it came out."""

from __future__ import annotations

import ast
from collections.abc import Callable
from typing import Any

from ..channel import Message

_TESTED = (ast.If, ast.While, ast.IfExp, ast.Assert)


class Conditions:
    def __init__(self, hook: Callable[..., ast.expr]) -> None:
        """`hook` writes a call of one of the run's hooks."""
        self.found: list[Message] = []
        self.parts = 0
        self._hook = hook

    def instrument(self, statement: int, nodes: list[ast.AST]) -> None:
        """`nodes` are the statement's own, the outer ones first."""
        self._joined: set[ast.AST] = set()
        for node in nodes:
            tests: list[Message] = []
            arms = {"arms": ast.unparse(ast.Tuple([node.body, node.orelse]))} if isinstance(node, ast.IfExp) else {}
            if isinstance(node, _TESTED):
                node.test = self._rewrite(node.test, tests, True)
            elif isinstance(node, ast.comprehension):
                node.ifs = [self._rewrite(each, tests, True) for each in node.ifs]
            elif isinstance(node, ast.BoolOp) and node not in self._joined:
                self._rewrite(node, tests, False)
            self.found += [{"statement": statement, "test": each, **arms} for each in tests]

    def _rewrite(self, node: Any, tests: list[Message], is_tested: bool) -> Any:
        """Adds its description to `tests`. Unless it `is_tested`, its value is used for more than its truth."""
        inner: list[Message] = []
        if isinstance(node, ast.BoolOp):
            self._joined.add(node)
            last = len(node.values) - 1
            node.values = [self._rewrite(each, inner, is_tested or at < last) for at, each in enumerate(node.values)]
            tests.append({"join": "and" if isinstance(node.op, ast.And) else "or", "of": inner})
        elif isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
            node.operand = self._rewrite(node.operand, inner, True)
            tests.append({"join": "not", "of": inner})
        elif not isinstance(node, ast.Constant) and (is_tested or isinstance(node, ast.Compare)):
            tests.append({"part": self.parts, "text": ast.unparse(node)})
            self.parts += 1
            return self._hook(node, "decides", self.parts - 1, is_tested, node)
        return node
