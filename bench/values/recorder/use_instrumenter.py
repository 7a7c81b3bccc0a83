"""Rewrites a module so that each read of a name or attribute, and each call's result, passes through a function."""

import ast
from dataclasses import dataclass, field
from itertools import accumulate
from types import CodeType

OBSERVER = "__observe_use__"
CONTEXT_LENGTH = 600


@dataclass
class Site:
    """A use of a value. `start` counts bytes of `source`, as the syntax tree's columns do."""

    name: str
    kind: str
    source: bytes
    start: int
    classes: list[str] = field(default_factory=list)

    def context(self) -> tuple[str, str]:
        """Return the text before the name and the text after it."""
        end = self.start + len(self.name.encode())
        before = self.source[max(0, self.start - 4 * CONTEXT_LENGTH) : self.start].decode(errors="ignore")
        after = self.source[end : end + 4 * CONTEXT_LENGTH].decode(errors="ignore")
        return before[-CONTEXT_LENGTH:], after[:CONTEXT_LENGTH]


def instrument(source: str, path: str, sites: list[Site]) -> CodeType:
    """Compile a module that calls `OBSERVER(index, value)` at each use, and append its uses to `sites`."""
    tree = _Instrumenter(source.encode(), sites).visit(ast.parse(source, path))
    code: CodeType = compile(tree, path, "exec", dont_inherit=True)
    return code


class _Instrumenter(ast.NodeTransformer):
    def __init__(self, source: bytes, sites: list[Site]) -> None:
        self.source = source
        self.sites = sites
        self.line_starts = [0, *accumulate(len(line) + 1 for line in source.split(b"\n"))]

    def visit_Name(self, node: ast.Name) -> ast.expr:
        return self._observe(node, node, "variable") if isinstance(node.ctx, ast.Load) else node

    def visit_Attribute(self, node: ast.Attribute) -> ast.expr:
        node.value = self.visit(node.value)
        return self._observe(node, node, "attribute") if isinstance(node.ctx, ast.Load) else node

    def visit_Call(self, node: ast.Call) -> ast.expr:
        function = node.func
        self.generic_visit(node)
        return self._observe(node, function, "return")

    def visit_Await(self, node: ast.Await) -> ast.expr:
        """The result of an awaited call is what the code goes on to use, not the coroutine."""
        if not isinstance(node.value, ast.Call):
            node.value = self.visit(node.value)
            return node
        function = node.value.func
        self.generic_visit(node.value)
        return self._observe(node, function, "return")

    def visit_Constant(self, node: ast.Constant) -> ast.expr:
        return node

    # Patterns admit no calls, and libraries read annotations as text, so both stay as they are.
    def visit_match_case(self, node: ast.match_case) -> ast.AST:
        return self._visit_except(node, "pattern")

    def visit_arg(self, node: ast.arg) -> ast.AST:
        return node

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.AST:
        return self._visit_except(node, "annotation")

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        return self._visit_except(node, "returns")

    def visit_AsyncFunctionDef(self, node: ast.AsyncFunctionDef) -> ast.AST:
        return self._visit_except(node, "returns")

    def _visit_except(self, node: ast.AST, part: str) -> ast.AST:
        kept = getattr(node, part)
        setattr(node, part, None)
        self.generic_visit(node)
        setattr(node, part, kept)
        return node

    def _observe(self, node: ast.expr, named: ast.expr, kind: str) -> ast.expr:
        if not isinstance(named, ast.Name | ast.Attribute):
            return node
        name = named.id if isinstance(named, ast.Name) else named.attr
        start = self.line_starts[(named.end_lineno or 1) - 1] + (named.end_col_offset or 0) - len(name.encode())
        # Before Python 3.12, positions inside some f-strings are wrong.
        if not self.source.startswith(name.encode(), start):
            return node
        index = ast.copy_location(ast.Constant(len(self.sites)), node)
        self.sites.append(Site(name, kind, self.source, start))
        observer = ast.copy_location(ast.Name(OBSERVER, ast.Load()), node)
        return ast.copy_location(ast.Call(observer, [index, node], []), node)
