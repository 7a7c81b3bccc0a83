"""Writes small private helpers out in the function that calls them, so that extracting one changes no code."""

from __future__ import annotations

import ast
import copy
from collections import Counter
from typing import Any

from .selection import Function, is_docstring, parameters_of

# These would mean something else in another function.
_BOUND_TO_PLACE = (ast.Lambda, ast.comprehension, ast.NamedExpr, ast.Yield, ast.YieldFrom, ast.Global, ast.Nonlocal)
_SEE_THEIR_FRAME = {"locals", "vars", "super", "eval", "exec", "_getframe", "currentframe", "warn"}
_STATEMENTS = (ast.Expr, ast.Assign, ast.AugAssign, ast.If, ast.Raise, ast.Assert)


def with_helpers_inlined(path: list[Any], module: list[ast.stmt]) -> tuple[Any, list[str]]:
    """`path` leads to the function through its classes. It gives a copy, and the names of the helpers that went in."""
    function, owner = path[-1], path[-2].body if len(path) > 1 else []
    blocks = [module, *(each.body for each in module if isinstance(each, ast.ClassDef))]
    functions = [each for block in blocks for each in block if isinstance(each, Function)]
    # A namesake may override it.
    counts = Counter(each.name for each in functions)
    helpers = {
        (prefix, each.name): each
        for prefix, block in (("self", owner), ("", module))
        for each in block
        if isinstance(each, ast.FunctionDef) and each is not function and counts[each.name] == 1 and _is_simple(each)
    }
    inliner = _Inliner(helpers, function)
    is_called = any(
        name in (getattr(node, "attr", ""), getattr(node, "id", ""))
        for node in ast.walk(function)
        for _, name in helpers
    )
    inlined = inliner.visit(copy.deepcopy(function)) if is_called else function
    # The layout of the lines shows in the bytecode.
    return ast.parse(ast.unparse(inlined)).body[0], sorted(inliner.used)


def _body_of(helper: ast.FunctionDef) -> list[Any]:
    return helper.body[is_docstring(helper.body[0]) :]


def _is_simple(helper: ast.FunctionDef) -> bool:
    given, body = helper.args, _body_of(helper)
    nodes = [node for each in body for node in ast.walk(each)]
    is_result = len(body) == 1 and isinstance(body[0], ast.Return) and body[0].value is not None
    return (
        helper.name.startswith("_")
        and not (helper.name.startswith("__") or helper.decorator_list or given.defaults or not body)
        and len(parameters_of(given)) == len(given.args)
        and (is_result or all(isinstance(each, _STATEMENTS) for each in nodes if isinstance(each, ast.stmt)))
        and not any(isinstance(each, _BOUND_TO_PLACE) for each in nodes)
        and all(isinstance(each.ctx, ast.Load) for each in nodes if isinstance(each, ast.Name))
        and not _SEE_THEIR_FRAME & {getattr(each, "id", None) or getattr(each, "attr", None) for each in nodes}
    )


class _Inliner(ast.NodeTransformer):
    def __init__(self, helpers: dict[tuple[str, str], ast.FunctionDef], function: Any) -> None:
        self.used: set[str] = set()
        self._helpers = helpers
        self._locals: set[Any] = set()
        for node in ast.walk(function):
            is_stored = isinstance(getattr(node, "ctx", None), ast.Store)
            self._locals |= {getattr(node, "id", None) if is_stored else None, getattr(node, "name", None)}
            self._locals |= {node.arg} if isinstance(node, ast.arg) else {getattr(node, "asname", None)}

    def visit_Expr(self, node: ast.Expr) -> Any:
        return self._body_for(node.value, is_statement=True) or self.generic_visit(node)

    def visit_Call(self, node: ast.Call) -> Any:
        body = self._body_for(node, is_statement=False)
        return body[0].value if body else self.generic_visit(node)

    def _body_for(self, call: Any, is_statement: bool) -> list[Any] | None:
        if not isinstance(call, ast.Call) or call.keywords:
            return None
        callee: Any = call.func
        receiver = [callee.value] if isinstance(callee, ast.Attribute) else []
        name = getattr(callee, "attr", None) or getattr(callee, "id", "")
        helper = self._helpers.get((getattr(receiver[0], "id", "?") if receiver else "", name))
        arguments = [*receiver, *call.args]
        if helper is None or len(arguments) != len(helper.args.args):
            return None
        body, given = copy.deepcopy(_body_of(helper)), dict(zip((each.arg for each in helper.args.args), arguments))
        free = {node.id for each in body for node in ast.walk(each) if isinstance(node, ast.Name)} - given.keys()
        # Any other argument would be worked out at another time, or not once.
        is_plain = all(isinstance(each, ast.Constant) or getattr(each, "id", "") in self._locals for each in arguments)
        if not is_plain or {*free, name} & self._locals or isinstance(body[0], ast.Return) == is_statement:
            return None
        self.used.add(name)
        return [_Substitution(given).visit(each) for each in body]


class _Substitution(ast.NodeTransformer):
    def __init__(self, given: dict[str, Any]) -> None:
        self._given = given

    def visit_Name(self, node: ast.Name) -> Any:
        return self._given.get(node.id, node)
