"""Rewrites statements so that they report their completion, and accept stand-ins where Python wants real classes.

Reads need no rewriting: a missing name reaches the namespace's `__missing__`, and attributes, subscripts and calls
reach the stand-in itself. Real values therefore behave, and fail, exactly as they would anywhere else.
"""

from __future__ import annotations

import ast
from typing import Any

from ..channel import Message
from .call_roles import may_be_setter
from .conditions import Conditions
from .selection import (
    Function,
    Scope,
    blocks_of,
    bound_names,
    dotted_name,
    is_docstring,
    is_filler,
    parameters_of,
    walk_scope,
)

HOOKS = "__inquest__"
_EXITS = {"exit", "quit", "sys.exit"}
_LOOPS = (ast.For, ast.AsyncFor, ast.While)


class Instrumenter:
    """It changes the tree in place. `numbers` gives each statement's and each function's place in the outline."""

    def __init__(self, statements: dict[ast.AST, int], functions: dict[ast.AST, int], outline: list[Message]) -> None:
        self._statements = statements
        self._functions = functions
        lines = [each["line"] for each in outline]
        self._shared_lines = {line for line, following in zip(sorted(lines), sorted(lines)[1:]) if line == following}
        self._scopes: list[ast.AST] = []
        self._enclosing_names: list[set[str]] = []
        self._loops = 0
        self._in_fragment = False
        self.is_compared = False
        self._comparisons = 0
        self.conditions = Conditions(_hook)

    def fragment(self, body: list[ast.stmt]) -> ast.Module:
        """A function, so that `return`, `yield` and `await` work, whose variables are all global."""
        names = sorted(bound_names(body))
        waits = any(
            isinstance(node, (ast.Await, ast.AsyncFor, ast.AsyncWith)) or getattr(node, "is_async", 0)
            for node in walk_scope(body)
        )
        module: Any = ast.parse(f"{'async ' * waits}def __fragment__(): {'global ' + ','.join(names) if names else 0}")
        self._in_fragment = True
        module.body[0].body += self._block(body)
        self._in_fragment = False
        return module  # type: ignore[no-any-return]

    def definition(self, node: ast.stmt) -> ast.Module:
        return ast.Module(self._block([node]), [])

    def _block(self, block: list[ast.stmt]) -> list[ast.stmt]:
        rewritten: list[ast.stmt] = []
        for node in block:
            number = self._statements.get(node)
            if number is None:
                rewritten.append(_at(node, ast.Pass()) if is_filler(node) else node)
                continue
            if node.lineno in self._shared_lines:
                rewritten.append(_do(node, "start", number))
            if self.is_compared:
                self.conditions.instrument(number, own_nodes(node))
            self._rewrite_expressions(node)
            rewritten += self._compound(node, number) if any(blocks_of(node)) else self._simple(node, number)
        return rewritten

    def _simple(self, node: ast.stmt, number: int) -> list[ast.stmt]:
        done = _do(node, "done", number)
        at_top = self._in_fragment and not self._scopes
        if isinstance(node, ast.Return):
            if node.value is None:
                return [_do(node, "returns", number, None), node]
            node.value = _hook(node, "returns", number, node.value)
            return [node]
        if isinstance(node, ast.Raise):
            if node.exc is None:
                return [_do(node, "raises_again", number), node]
            node.cause = node.cause and _hook(node, "as_exception", node.cause)
            node.exc = _hook(node, "raises", number, node.exc)
            return [node]
        if isinstance(node, (ast.Break, ast.Continue)):
            return [done, _at(node, ast.Return(None)) if at_top and not self._loops else node]
        if isinstance(node, (ast.Global, ast.Nonlocal)):
            return [*self._declare(node, at_top), done]
        if isinstance(node, ast.ImportFrom) and (node.module == "__future__" or node.names[0].name == "*"):
            star = [_do(node, "import_all", node.module or "", node.level)] if node.module != "__future__" else []
            return [*star, done]
        if isinstance(node, ast.Delete) and at_top:
            names = [each for each in node.targets if isinstance(each, ast.Name)]
            return [*(_at(node, ast.Expr(_at(node, ast.Name(each.id, ast.Load())))) for each in names), node, done]
        if isinstance(node, ast.AnnAssign) and at_top:
            if node.value is None:
                return [done]
            node = _at(node, ast.Assign([node.target], node.value))
        if isinstance(node, ast.AugAssign) and (name := dotted_name(node.target)) and name.count(".") == 0:
            return [node, _do(node, "keep", number, _at(node, ast.Name(name, ast.Load()))), done]
        if isinstance(node, (ast.Assign, ast.AnnAssign, ast.Expr)) and node.value:
            value = node.value
            if isinstance(value, ast.Call) and dotted_name(value.func) in _EXITS:
                value.func = _hook(node, "exits", number, value.func)
            elif isinstance(node, ast.Expr) and isinstance(value, ast.Yield) and value.value:
                value.value = _hook(node, "keep", number, value.value)
            else:
                node.value = _hook(node, "keep", number, value)
        return [node, done]

    def _declare(self, node: ast.Global | ast.Nonlocal, at_top: bool) -> list[ast.stmt]:
        """A `nonlocal` whose function is not here means a variable of the fragment, and those are global."""
        if at_top:
            return []
        found = set().union(*self._enclosing_names[:-1]) if isinstance(node, ast.Nonlocal) else set()
        inner, outer = [name for name in node.names if name in found], [n for n in node.names if n not in found]
        return [_at(node, kind(names)) for kind, names in ((ast.Nonlocal, inner), (ast.Global, outer)) if names]

    def _compound(self, node: Any, number: int) -> list[ast.stmt]:
        done = _do(node, "done", number)
        if isinstance(node, Scope):
            self._define(node)
            return [node, done]
        for block in blocks_of(node):
            repeats = isinstance(node, _LOOPS) and block is node.body
            self._loops += repeats
            block[:] = self._block(block)
            self._loops -= repeats
        if hasattr(node, "handlers"):
            for handler in node.handlers:
                handler.type = handler.type and _hook(handler, "catches", handler.type)
            return [done, node]
        if hasattr(node, "cases"):
            node.subject = _hook(node, "passes", number, node.subject)
            return [*_class_patterns(node, number), node]
        # A header is complete once it has chosen where to go.
        node.body.insert(0, done)
        if hasattr(node, "orelse"):
            node.orelse.insert(0, done)
        return [node]

    def _define(self, node: ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef) -> None:
        is_registered = any(getattr(each, "attr", "") == "register" for each in node.decorator_list)
        node.decorator_list = [
            _hook(each, "decorator", each, self._functions.get(node)) for each in node.decorator_list
        ]
        is_function = isinstance(node, Function)
        if isinstance(node, ast.ClassDef):
            node.decorator_list.append(
                _hook(node, "defines_class", tuple(self._functions.get(n, -1) for n in node.body))
            )
        else:
            if self.is_compared and not is_registered:
                # An annotation that names something missing could keep the function from being defined.
                node.returns = _as_text(node.returns)
                for each in parameters_of(node.args):
                    each.annotation = _as_text(each.annotation)
            node.decorator_list.append(_hook(node, "defines", self._functions[node]))
            declared = {n for e in walk_scope(node.body) if isinstance(e, (ast.Nonlocal, ast.Global)) for n in e.names}
            self._enclosing_names.append(
                (bound_names(node.body) - declared) | {p.arg for p in parameters_of(node.args)}
            )
        self._scopes.append(node)
        docstring = node.body[:1] if is_docstring(node.body[0]) else []
        node.body = docstring + self._block(node.body[len(docstring) :])
        self._scopes.pop()
        if is_function:
            self._enclosing_names.pop()

    def _rewrite_expressions(self, statement: ast.stmt) -> None:
        in_method = any(isinstance(scope, ast.ClassDef) for scope in self._scopes[:-1])
        for node in list(own_nodes(statement)):
            if isinstance(node, ast.Attribute) and node.attr == "__dict__" and isinstance(node.ctx, ast.Load):
                node.value = _hook(node, "with_fields", node.value)
            elif isinstance(node, ast.Attribute) and isinstance(call := node.value, ast.Call):
                if dotted_name(call.func) == "super":
                    node.value = _hook(call, "parent", *([call] if in_method else []))
            elif isinstance(node, ast.Attribute) and node.attr == "acquire" and self.is_compared:
                node.value = _hook(node, "meets", node.value)
            elif isinstance(node, ast.withitem) and self.is_compared:
                node.context_expr = _hook(node.context_expr, "meets", node.context_expr)
            elif isinstance(node, ast.Expr) and isinstance(node.value, ast.Call) and self.is_compared:
                _watch_setter(node.value)
            elif isinstance(node, ast.Compare) and self.is_compared:
                self._watch(node)
            elif isinstance(node, ast.Call) and self._in_fragment and not self._scopes:
                if dotted_name(node.func) in ("locals", "vars", "dir") and not node.args:
                    node.func = _hook(node, "scope_reader", dotted_name(node.func))
                elif dotted_name(node.func) == "exec" and len(node.args) == 1 and not node.keywords:
                    node.args.append(_at(node, ast.Call(_hook(node, "scope_reader", "vars"), [], [])))

    def _watch(self, node: ast.Compare) -> None:
        operands = [node.left, *node.comparators]
        for at, operator in enumerate(node.ops):
            if not isinstance(operator, (ast.Is, ast.IsNot, ast.In, ast.NotIn)):
                self._comparisons += 1
                operands[at] = _hook(node, "left", self._comparisons, operands[at])
                operands[at + 1] = _hook(node, "right", self._comparisons, operands[at + 1])
        node.left, *node.comparators = operands


def own_nodes(statement: ast.stmt) -> list[ast.AST]:
    """The parts of a statement outside its blocks."""
    found: list[ast.AST] = [statement]
    for node in found:
        found += (child for child in ast.iter_child_nodes(node) if not isinstance(child, ast.stmt))
    return found


def _class_patterns(match: Any, number: int) -> list[ast.stmt]:
    """A class pattern takes only a dotted name, so each class is looked up beforehand."""
    lookups: list[ast.stmt] = []
    for pattern in (node for case in match.cases for node in ast.walk(case.pattern) if hasattr(node, "kwd_attrs")):
        each: Any = pattern
        name = f"pattern_{number}_{len(lookups)}"
        lookups.append(_do(match, "prepare_pattern", name, each.cls, len(each.patterns)))
        each.cls = _at(each, ast.Attribute(_at(each, ast.Name(HOOKS, ast.Load())), name, ast.Load()))
    return lookups


def _watch_setter(call: ast.Call) -> None:
    function = call.func
    if isinstance(function, ast.Name) and may_be_setter(function.id):
        call.func = _hook(call, "setter", function)
    elif isinstance(function, ast.Attribute) and may_be_setter(function.attr) and dotted_name(function):
        # Python renames `__name` inside a class, which it would not do to a string.
        if not function.attr.startswith("__"):
            call.func = _hook(call, "method_setter", function.value, function.attr)


def _as_text(annotation: ast.expr | None) -> Any:
    if annotation is None or isinstance(annotation, ast.Constant):
        return annotation
    return _at(annotation, ast.Constant(ast.unparse(annotation)))


def _at(place: Any, node: Any) -> Any:
    node.lineno = node.end_lineno = place.lineno
    node.col_offset = node.end_col_offset = place.col_offset
    return node


def _hook(place: ast.AST, name: str, *arguments: Any) -> Any:
    given: list[Any] = [each if isinstance(each, ast.AST) else _at(place, ast.Constant(each)) for each in arguments]
    function = _at(place, ast.Attribute(_at(place, ast.Name(HOOKS, ast.Load())), name, ast.Load()))
    return _at(place, ast.Call(function, given, []))


def _do(place: ast.AST, name: str, *arguments: Any) -> Any:
    return _at(place, ast.Expr(_hook(place, name, *arguments)))
