"""Numbers the statements and functions, and notes what each statement follows."""

from __future__ import annotations

import ast
from typing import Any

from ..channel import Message
from .selection import Function, Scope, blocks_of, dotted_name, is_docstring, is_filler, parameters_of


class Outline:
    def __init__(self, parameter_keys: dict[ast.AST, list[str]]) -> None:
        """`parameter_keys` are for a function whose parameters go by other names than their own."""
        self.statements: list[Message] = []
        self.functions: list[Message] = []
        self.statement_numbers: dict[ast.AST, int] = {}
        self.function_numbers: dict[ast.AST, int] = {}
        self.labels: list[str] = []
        self._parameter_keys = parameter_keys
        self._scopes: list[Any] = []
        self._selected = False

    def add(self, block: list[ast.stmt], *, selected: bool) -> None:
        self._selected = selected
        self._block(block[1:] if block and is_docstring(block[0]) else block, None, "body")

    def unselect(self, block: list[ast.stmt]) -> None:
        for node in (each for statement in block for each in ast.walk(statement) if each in self.statement_numbers):
            self.statements[self.statement_numbers[node]]["selected"] = False

    def _block(self, block: list[ast.stmt], parent: int | None, role: str) -> None:
        previous = None
        for node in block:
            if is_filler(node):
                continue
            number = self.statement_numbers[node] = len(self.statements)
            inner = next(blocks_of(node), None)
            last = max(node.lineno, inner[0].lineno - 1) if inner else node.end_lineno
            entry: Message = {"line": node.lineno, "endLine": last, "selected": self._selected, "role": role}
            self.statements.append(entry | {"parent": parent, "previous": previous, "slots": []})
            self.labels.append(label_of(node))
            if isinstance(node, Scope):
                self._definition(node, number)
            else:
                handlers = [each.body for each in getattr(node, "handlers", ())]
                for each in blocks_of(node):
                    self._block(each, number, "handler" if any(each is body for body in handlers) else "body")
            previous = number

    def _definition(self, node: Any, number: int) -> None:
        is_function = isinstance(node, Function)
        if is_function:
            keys = self._parameter_keys.get(node, [each.arg for each in parameters_of(node.args)])
            is_static = any(dotted_name(each) == "staticmethod" for each in node.decorator_list)
            is_method = bool(self._scopes) and isinstance(self._scopes[-1], ast.ClassDef) and not is_static
            self.function_numbers[node] = len(self.functions)
            name = ".".join(each.name for each in [*self._scopes, node])
            self.functions.append({"name": name, "statement": number, "parameters": keys, "isMethod": is_method})
        self._scopes.append(node)
        self._block(node.body[is_docstring(node.body[0]) :], number, "function" if is_function else "body")
        self._scopes.pop()


def label_of(node: ast.stmt) -> str:
    """What the value that a statement computes is called."""
    target = node.targets[0] if isinstance(node, ast.Assign) else getattr(node, "target", None)
    if target is not None:
        return dotted_name(target) or ast.unparse(target)
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Yield):
        return "yield"
    return "return" if isinstance(node, ast.Return) else ""
