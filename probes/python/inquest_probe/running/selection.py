"""Finds the statements that a selection means, with the file's own line numbers."""

from __future__ import annotations

import ast
import copy
import re
from collections.abc import Iterator

from ..channel import Message

Function = (ast.FunctionDef, ast.AsyncFunctionDef)
Scope = (*Function, ast.ClassDef)
_END_OF_LINE = 10**9


class Selection:
    """`body` is what runs; `module` is the whole file, and `scopes` are the definitions around the body."""

    def __init__(self, text: str, span: Message | None) -> None:
        self.lines = text.split("\n")
        self.scopes: list[ast.stmt] = []
        self.module: list[ast.stmt] = []
        self.notices: list[str] = []
        if span is None:
            self.body = parse_indented(self.lines)
            return
        self._start = self._position(span["startLine"], span.get("startColumn", 1))
        self._end = self._position(span["endLine"], span.get("endColumn", _END_OF_LINE))
        try:
            self.module = parse_indented(self.lines)
        except SyntaxError as error:
            self.body = parse_indented(self._cut())
            self.notices.append(f"Line {error.lineno} has a syntax error, so the rest of the file was not used.")
            return
        # The definitions around the selection may run too, and are instrumented apart.
        self.body = copy.deepcopy(self._select(self.module))

    def _position(self, line: int, column: int) -> tuple[int, int]:
        """Python counts columns in UTF-8 bytes, and editors in UTF-16 units."""
        units = self.lines[line - 1].encode("utf-16-le", "replace")[: (column - 1) * 2]
        return line, len(units.decode("utf-16-le", "ignore").encode())

    def _cut(self) -> list[str]:
        (first, start), (last, end) = self._start, self._end
        kept = [line.encode(errors="replace") for line in self.lines[first - 1 : last]]
        kept[-1] = kept[-1][:end]
        kept[0] = re.sub(rb"\S", b" ", kept[0][:start]) + kept[0][start:]
        return [""] * (first - 1) + [line.decode() for line in kept]

    def _select(self, block: list[ast.stmt]) -> list[ast.stmt]:
        chosen: list[ast.stmt] = []
        for node in block:
            start, end = (node.lineno, node.col_offset), (node.end_lineno or 0, node.end_col_offset or 0)
            if end <= self._start or start >= self._end:
                continue
            if start >= self._start and end <= self._end:
                chosen.append(node)
                continue
            inner = list(blocks_of(node))
            if not inner or self._end <= (inner[0][0].lineno, inner[0][0].col_offset):
                part = self._expression() if start < self._start or not inner else None
                chosen += part or [self._trim(node)]
            elif start >= self._start:
                chosen.append(self._trim(node))
            elif sum(map(self._touches, inner)) > 1:
                # One after the other, the branches would run as they never can.
                self.notices.append(f"The selection crosses into another branch, so it runs from line {node.lineno}.")
                chosen.append(self._trim(node))
            else:
                if isinstance(node, Scope):
                    self.scopes.append(node)
                for each in inner:
                    chosen += self._select(each[1:] if isinstance(node, Scope) and is_docstring(each[0]) else each)
        return chosen

    def _touches(self, block: list[ast.stmt]) -> bool:
        end = (block[-1].end_lineno or 0, block[-1].end_col_offset or 0)
        return (block[0].lineno, block[0].col_offset) < self._end and end > self._start

    def _expression(self) -> list[ast.stmt] | None:
        try:
            return parse_indented(self._cut())
        except SyntaxError:
            return None

    def _trim(self, node: ast.stmt) -> ast.stmt:
        """A statement that starts in the selection, without those of its parts that lie beyond it."""
        node = copy.deepcopy(node)
        pending = [node]
        for each in pending:
            for block in blocks_of(each):
                kept = [child for child in block if (child.lineno, child.col_offset) < self._end]
                block[:] = kept or [filler(block[0])]
                pending += kept
        return node


def parse_indented(lines: list[str]) -> list[ast.stmt]:
    """Parses code that may start indented and step outwards. Dedenting it instead would change its strings."""
    indents: list[str] = []
    for line in lines:
        code = line.lstrip(" \t")
        indent = line[: len(line) - len(code)]
        if code and not code.startswith("#") and (not indents or len(indent) < len(indents[0])):
            indents.insert(0, indent)
            if not indent:
                break
    if not indents or not indents[-1]:
        return ast.parse("\n".join(lines)).body
    try:
        return _parse_under(["", indents[-1]], lines)
    except IndentationError:
        return _parse_under(sorted({"", *indents}, key=len), lines)


def _parse_under(indents: list[str], lines: list[str]) -> list[ast.stmt]:
    headers = [f"{indent}if 1:" for indent in indents[:-1]]
    try:
        tree = ast.parse("\n".join(headers + lines))
    except SyntaxError as error:
        error.lineno = max(1, (error.lineno or 1) - len(headers))
        error.msg = re.sub(r"(?<=line )\d+", lambda found: str(int(found[0]) - len(headers)), error.msg)
        raise
    body = ast.increment_lineno(tree, -len(headers)).body
    while isinstance(body[0], ast.If) and body[0].lineno < 1:
        body = body[0].body + body[0].orelse + body[1:]
    return body


def blocks_of(node: ast.AST) -> Iterator[list[ast.stmt]]:
    """The statement's blocks that are not empty, in the order of the text."""
    clauses = [*getattr(node, "handlers", ()), *getattr(node, "cases", ())]
    blocks = [getattr(node, "body", None), *(clause.body for clause in clauses)]
    return filter(None, [*blocks, getattr(node, "orelse", None), getattr(node, "finalbody", None)])


def walk_scope(nodes: list[ast.stmt]) -> Iterator[ast.AST]:
    """Every node in the scope of these statements. It yields inner definitions, but does not enter them."""
    pending: list[ast.AST] = list(nodes)
    for node in pending:
        yield node
        if isinstance(node, ast.comprehension):
            pending += [node.iter, *node.ifs]
        elif not isinstance(node, (*Scope, ast.Lambda)):
            pending += ast.iter_child_nodes(node)


def bound_names(nodes: list[ast.stmt]) -> set[str]:
    names: set[str] = set()
    for node in walk_scope(nodes):
        if isinstance(node, ast.Name):
            if not isinstance(node.ctx, ast.Load):
                names.add(node.id)
        elif isinstance(node, ast.alias):
            names.add(node.asname or node.name.partition(".")[0])
        elif isinstance(name := getattr(node, "name", None) or getattr(node, "rest", None), str):
            names.add(name)
    return names - {"*"}


def parameters_of(arguments: ast.arguments) -> list[ast.arg]:
    every = [*arguments.posonlyargs, *arguments.args, arguments.vararg, *arguments.kwonlyargs, arguments.kwarg]
    return [each for each in every if each]


def dotted_name(node: ast.AST | None) -> str | None:
    if isinstance(node, ast.Attribute):
        owner = dotted_name(node.value)
        return owner and f"{owner}.{node.attr}"
    return node.id if isinstance(node, ast.Name) else None


def is_docstring(node: ast.stmt) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant) and isinstance(node.value.value, str)


class _Filler(ast.Pass):
    pass


def filler(place: ast.AST) -> ast.stmt:
    """A `pass` that is not the user's, and so is not counted."""
    return ast.copy_location(_Filler(), place)


def is_filler(node: ast.stmt) -> bool:
    return isinstance(node, _Filler)
