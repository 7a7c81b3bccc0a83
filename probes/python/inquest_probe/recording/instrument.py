"""Rewrites a module so that its watched functions tell of their calls, and its changed lines of what they did."""

from __future__ import annotations

import ast
from typing import Any, Union

from ..channel import Message
from .tracing import Tracer

HOOKS = "__inquest_recording__"
_CALL = "__inquest_call__"
_ORDERINGS = {ast.Lt: "lt", ast.LtE: "le", ast.Gt: "gt", ast.GtE: "ge"}
_Function = Union[ast.FunctionDef, ast.AsyncFunctionDef]


def _call(owner: str, method: str, *given: Any) -> ast.Call:
    arguments = [each if isinstance(each, ast.expr) else ast.Constant(each) for each in given]
    return ast.Call(ast.Attribute(ast.Name(owner, ast.Load()), method, ast.Load()), arguments, [])


class Instrumenter(ast.NodeTransformer):
    def __init__(
        self, watch: dict[int, Message], changed_lines: list[int], traced: Message | None, notes_entries: bool
    ) -> None:
        self._notes_entries = notes_entries
        self._traced = traced
        self._watch = watch
        self._changed = set(changed_lines)
        # For each thing that a run could show of the changed lines, the line that it belongs to.
        self.goals: list[int] = []
        self._line = 0
        self._locals: set[str] = set()
        self._in_function = False
        self._is_watched = False

    def visit(self, node: ast.AST) -> Any:
        if not isinstance(node, ast.stmt):
            return super().visit(node)
        outer, self._line = self._line, node.lineno
        is_goal = self._is_changed and not isinstance(node, (ast.Global, ast.Nonlocal))
        marks = [ast.copy_location(ast.Expr(_call(HOOKS, "reach", self._goals(1))), node)] if is_goal else []
        if is_goal and _acts_elsewhere(node, self._locals):
            # Nothing here sees what that call does, so this goal is never met.
            self._goals(1)
        visited = super().visit(node)
        self._line = outer
        return [*marks, visited]

    @property
    def _is_changed(self) -> bool:
        return self._in_function and self._line in self._changed

    def _goals(self, count: int) -> int:
        self.goals += [self._line] * count
        return len(self.goals) - count

    def visit_FunctionDef(self, node: _Function) -> _Function:
        spans = () if self._in_function else self._watch.items()
        number = next((at for at, each in spans if each["startLine"] <= node.lineno <= each["endLine"]), None)
        mentioned = _mentions(node)
        if not self._in_function:
            self._locals = _bound_in(node)
        outer = self._in_function, self._is_watched
        self._in_function, self._is_watched = True, number is not None
        start = int(ast.get_docstring(node) is not None)
        if self._traced and number is not None:
            node.body[start:] = Tracer(_CALL, self._traced, self._locals).block(node.body[start:])
        body = [each for statement in node.body[start:] for each in self.visit(statement)]
        self._in_function, self._is_watched = outer
        if self._notes_entries and not self._in_function:
            body.insert(0, ast.copy_location(ast.Expr(_call(HOOKS, "enter", node.lineno)), node))
        node.body[start:] = body if number is None else [_recorded(node, number, body, mentioned)]
        return node

    visit_AsyncFunctionDef = visit_FunctionDef

    def visit_Lambda(self, node: ast.Lambda) -> ast.AST:
        outer, self._is_watched = self._is_watched, False
        self.generic_visit(node)
        self._is_watched = outer
        return node

    def visit_Return(self, node: ast.Return) -> ast.AST:
        self.generic_visit(node)
        if self._is_watched and node.value:
            node.value = _call(_CALL, "returned", node.value)
        return node

    def visit_Yield(self, node: ast.Yield) -> ast.AST:
        self.generic_visit(node)
        if self._is_watched:
            node.value = _call(_CALL, "yielded", node.value or ast.Constant(None))
        return node

    def visit_YieldFrom(self, node: ast.YieldFrom) -> ast.AST:
        self.generic_visit(node)
        if self._is_watched:
            node.value = _call(_CALL, "delegated", node.value)
        return node

    def visit_If(self, node: ast.If | ast.While | ast.IfExp) -> ast.AST:
        test, node.test = self._condition(node.test), ast.Constant(None)
        self.generic_visit(node)
        node.test = test
        return node

    visit_While = visit_IfExp = visit_If

    def visit_comprehension(self, node: ast.comprehension) -> ast.AST:
        tests, node.ifs = [self._condition(each) for each in node.ifs], []
        self.generic_visit(node)
        node.ifs = tests
        return node

    def visit_BoolOp(self, node: ast.BoolOp) -> ast.AST:
        node.values = [*map(self._condition, node.values[:-1]), self.visit(node.values[-1])]
        return node

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        self.generic_visit(node)
        operator = _ORDERINGS.get(type(node.ops[0]))
        if not (self._is_changed and operator):
            return node
        # A chain keeps its goals, which no run then meets, so nothing is claimed of its bounds.
        goal = self._goals(1)
        if len(node.ops) > 1:
            return node
        return ast.copy_location(_call(HOOKS, "order", goal, operator, node.left, node.comparators[0]), node)

    def _condition(self, node: ast.expr) -> ast.expr:
        """Each of its parts has to be seen true, and false."""
        if isinstance(node, ast.BoolOp):
            node.values = [self._condition(each) for each in node.values]
            return node
        visited: ast.expr = self.visit(node)
        if not self._is_changed or isinstance(node, ast.Constant):
            return visited
        return ast.copy_location(_call(HOOKS, "decide", self._goals(2), visited), node)


def _recorded(function: _Function, number: int, body: list[ast.stmt], mentioned: tuple[str, ...]) -> ast.stmt:
    """`with HOOKS.call(number, names, (a, b), mentioned) as call: a, b = call.inputs; body`"""
    given = function.args
    parameters = [*given.posonlyargs, *given.args, given.vararg, *given.kwonlyargs, given.kwarg]
    names = tuple(each.arg for each in parameters if each)
    values = ast.Tuple([ast.Name(name, ast.Load()) for name in names], ast.Load())
    targets = ast.Tuple([ast.Name(name, ast.Store()) for name in names], ast.Store())
    rebind = ast.Assign([targets], ast.Attribute(ast.Name(_CALL, ast.Load()), "inputs", ast.Load()))
    item = ast.withitem(_call(HOOKS, "call", number, names, values, mentioned), ast.Name(_CALL, ast.Store()))
    return ast.copy_location(ast.With([item], [rebind, *body]), function)


def _mentions(function: _Function) -> tuple[str, ...]:
    """The names that it reads or sets, and their members, as `settings.debug`."""
    found = set()
    for node in ast.walk(function):
        if isinstance(node, ast.Name):
            found.add(node.id)
        elif isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name):
            found.add(f"{node.value.id}.{node.attr}")
    return tuple(sorted(found))


def _bound_in(function: _Function) -> set[str]:
    nodes = list(ast.walk(function))
    stored = {each.id for each in nodes if isinstance(each, ast.Name) and isinstance(each.ctx, ast.Store)}
    return stored | {each.arg for each in nodes if isinstance(each, ast.arg)}


def _acts_elsewhere(statement: ast.stmt, own_names: set[str]) -> bool:
    """It is there for an effect, and on something that the function was not given."""
    if isinstance(statement, (ast.With, ast.AsyncWith)):
        return True
    root = statement.value if isinstance(statement, ast.Expr) else None
    while isinstance(root, (ast.Call, ast.Await, ast.Attribute, ast.Subscript)):
        root = root.func if isinstance(root, ast.Call) else root.value
    return isinstance(root, ast.Name) and root.id not in own_names
