"""Gives a fragment that was cut from a function what the definitions around it gave it there."""

from __future__ import annotations

import ast
from typing import Any

from .instrument import HOOKS
from .selection import Function, Scope, walk_scope


def restore_enclosure(fragment: ast.Module, scopes: list[ast.stmt]) -> ast.Module:
    """`fragment` is already instrumented, and `scopes` are the definitions around it, outermost first."""
    if scopes and isinstance(scopes[-1], Function):
        _Enclosure(scopes, scopes[-1]).generic_visit(fragment.body[0])
    return fragment


class _Enclosure(ast.NodeTransformer):
    def __init__(self, scopes: list[ast.stmt], function: ast.FunctionDef | ast.AsyncFunctionDef) -> None:
        classes = [scope.name for scope in scopes if isinstance(scope, ast.ClassDef)]
        self._prefix = f"_{classes[-1].lstrip('_')}" if classes else ""
        self._shared = {
            name for each in walk_scope(function.body) if isinstance(each, ast.Global) for name in each.names
        }
        positional = [*function.args.posonlyargs, *function.args.args]
        is_method = len(scopes) == 2 and classes and positional
        self._parent = f"lambda: super({classes[0]}, {positional[0].arg})" if is_method else None
        self._depth = 0

    def visit(self, node: ast.AST) -> Any:
        # Python itself looks after a class that the fragment defines.
        if isinstance(node, ast.ClassDef):
            return node
        self._depth += isinstance(node, Scope)
        result = super().visit(node)
        self._depth -= isinstance(node, Scope)
        return result

    def visit_Attribute(self, node: ast.Attribute) -> Any:
        if node.attr.startswith("__") and not node.attr.endswith("__"):
            node.attr = self._prefix + node.attr
        return self.generic_visit(node)

    def visit_NamedExpr(self, node: ast.NamedExpr) -> Any:
        node.value = self.visit(node.value)
        return node

    def visit_Name(self, node: ast.Name) -> Any:
        """The fragment's own variables are globals of its own, so a true global has to be reached another way."""
        if node.id not in self._shared or self._depth:
            return node
        place: Any = _parse_at(node, f"{HOOKS}.module_variables[{node.id!r}]")
        place.ctx = node.ctx
        return place

    def visit_Call(self, node: ast.Call) -> Any:
        is_bare_super = getattr(node.func, "attr", None) == "parent" and not node.args
        if self._parent and is_bare_super and getattr(getattr(node.func, "value", None), "id", None) == HOOKS:
            return _parse_at(node, f"{HOOKS}.parent_from({self._parent})")
        return self.generic_visit(node)


def _parse_at(place: ast.AST, text: str) -> ast.expr:
    node = ast.parse(text, mode="eval").body
    for each in ast.walk(node):
        ast.copy_location(each, place)
    return node


class ModuleVariables:
    """A module's variables, of which the missing ones are supplied as they are to the module's own code."""

    def __init__(self, variables: dict[str, Any]) -> None:
        self._variables = variables

    def __getitem__(self, name: str) -> Any:
        return eval(name, self._variables)

    def __setitem__(self, name: str, value: Any) -> None:
        self._variables[name] = value

    def __delitem__(self, name: str) -> None:
        self._variables.pop(name, None)
