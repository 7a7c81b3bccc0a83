"""Writes expressions as the pieces of engine/languages/uses/sketch.ts, from which the engine infers their uses."""

from __future__ import annotations

import ast
from collections.abc import Iterable
from typing import Any

from ..channel import Message
from .plans import plan_of, written_value
from .selection import parameters_of

_OPERATORS = {
    **dict.fromkeys(("Lt", "LtE", "Gt", "GtE"), "<"),
    **dict.fromkeys(("Eq", "NotEq", "Is", "IsNot"), "=="),
    **dict.fromkeys(("In", "NotIn"), "in"),
    "Add": "+",
    "Mult": "*",
    "Mod": "%",
    "BitAnd": "&",
    "BitOr": "|",
    "BitXor": "^",
    "And": "and",
    "Or": "or",
    "Not": "not",
    "Await": "await",
    "YieldFrom": "yield from",
}
_COLLECTIONS = {
    "List": "list",
    "Tuple": "tuple",
    "Set": "set",
    "ListComp": "list",
    "SetComp": "set",
    "DictComp": "dict",
}


def piece(kind: str, parts: Iterable[Message] = (), **fields: Any) -> Message:
    return {"is": kind, "parts": list(parts), **{name: each for name, each in fields.items() if each is not None}}


def operation(operator: ast.AST, parts: Iterable[Message], **fields: Any) -> Message:
    return piece("operator", parts, name=_OPERATORS.get(type(operator).__name__, "-"), **fields)


class Expressions:
    def __init__(self, lines: list[str]) -> None:
        self._lines = lines
        self.members: set[str] = set()
        self.local_names: set[str] = set()

    def of(self, node: Any, *traits: str) -> Message:
        found = written_value(node)
        value = plan_of(found[0]) if found else None
        if value and not isinstance(node, (ast.List, ast.Tuple, ast.Set, ast.Dict)):
            return piece("constant", value=value)
        write = getattr(self, f"_{type(node).__name__.lower()}", None)
        written: Message = write(node) if write else piece("other", map(self.of, _expressions_in(node)))
        more = {"traits": [*written.get("traits", ()), *traits]} if traits else {}
        return {**written, **more, **({"value": value} if value else {})}

    def target(self, node: Any, **fields: Any) -> Message:
        if isinstance(node, (ast.Tuple, ast.List)):
            return piece("list", map(self.target, node.elts))
        if isinstance(node, ast.Starred):
            return piece("spread", [self.target(node.value)])
        if isinstance(node, ast.Attribute):
            return piece("field", [self.of(node.value)], name=node.attr, **fields)
        return self.of(node, "stored")

    def span(self, node: Any) -> Message:
        ends = (node.lineno, node.col_offset), (node.end_lineno, node.end_col_offset)
        start, end = (_column(self._lines[line - 1], offset) for line, offset in ends)
        return {"startLine": node.lineno, "startColumn": start, "endLine": node.end_lineno, "endColumn": end}

    def _name(self, node: ast.Name) -> Message:
        traits = None if node.id in self.local_names else ["global"]
        return piece("name", name=node.id, span=self.span(node), traits=traits)

    def _attribute(self, node: ast.Attribute) -> Message:
        self.members.add(node.attr)
        return piece("member", [self.of(node.value)], name=node.attr, span=self.span(node))

    def _subscript(self, node: ast.Subscript) -> Message:
        if isinstance(node.slice, ast.Slice):
            return piece("slice", map(self.of, [node.value, *_expressions_in(node.slice)]))
        return piece("index", [self.of(node.value), self.of(node.slice)], span=self.span(node))

    def _call(self, node: ast.Call) -> Message:
        named = (
            piece("keyword" if each.arg else "spread-fields", [self.of(each.value)], name=each.arg)
            for each in node.keywords
        )
        return piece("call", [self.of(node.func), *map(self.of, node.args), *named], span=self.span(node))

    def _starred(self, node: ast.Starred) -> Message:
        return piece("spread", [self.of(node.value)])

    def _list(self, node: Any) -> Message:
        return piece("list", map(self.of, node.elts), form=_COLLECTIONS[type(node).__name__])

    _tuple = _set = _list

    def _dict(self, node: ast.Dict) -> Message:
        return piece("record", map(self._entry, node.keys, node.values))

    def _entry(self, key: ast.expr | None, value: ast.expr) -> Message:
        if isinstance(key, ast.Constant) and isinstance(key.value, str):
            return piece("keyword", [self.of(value)], name=key.value)
        return piece("entry", [self.of(key), self.of(value)]) if key else piece("spread-fields", [self.of(value)])

    def _joinedstr(self, node: ast.JoinedStr) -> Message:
        return piece("text", map(self.of, node.values))

    def _formattedvalue(self, node: ast.FormattedValue) -> Message:
        form = "".join(
            getattr(each, "value", "") if isinstance(each, ast.Constant) else "0"
            for each in getattr(node.format_spec, "values", ())
        )
        return piece("shown", map(self.of, _expressions_in(node)), form=form)

    def _await(self, node: Any) -> Message:
        return operation(node, [self.of(node.value, "awaited")], span=self.span(node))

    def _yieldfrom(self, node: ast.YieldFrom) -> Message:
        return operation(node, [self.of(node.value)])

    def _namedexpr(self, node: ast.NamedExpr) -> Message:
        return piece("assign", [self.target(node.target), self.of(node.value)])

    def _boolop(self, node: ast.BoolOp) -> Message:
        whole, *others = map(self.of, node.values)
        for each in others:
            whole = operation(node.op, [whole, each])
        return whole

    def _ifexp(self, node: ast.IfExp) -> Message:
        return piece("either", map(self.of, (node.test, node.body, node.orelse)))

    def _unaryop(self, node: ast.UnaryOp) -> Message:
        return operation(node.op, [self.of(node.operand)])

    def _binop(self, node: ast.BinOp) -> Message:
        return operation(node.op, [self.of(node.left), self.of(node.right)])

    def _compare(self, node: ast.Compare) -> Message:
        sides = [self.of(each) for each in (node.left, *node.comparators)]
        return piece("last", (operation(each, sides[at : at + 2]) for at, each in enumerate(node.ops)))

    def _lambda(self, node: ast.Lambda) -> Message:
        names = [each.arg for each in parameters_of(node.args)]
        outer, self.local_names = self.local_names, self.local_names | set(names)
        parameters = [piece("parameter", [piece("name", name=name)], name=f"<lambda> {name}") for name in names]
        body = piece("return", [self.of(node.body)])
        self.local_names = outer
        return piece("function", [*parameters, body])

    def _listcomp(self, node: Any) -> Message:
        names = {
            each.id for clause in node.generators for each in ast.walk(clause.target) if isinstance(each, ast.Name)
        }
        outer, self.local_names = self.local_names, self.local_names | names
        parts = []
        for clause in node.generators:
            parts.append(piece("loop", [self.target(clause.target), self.of(clause.iter)], traits=["declares"]))
            parts += map(self.of, clause.ifs)
        parts += map(self.of, [node.elt] if hasattr(node, "elt") else [node.key, node.value])
        self.local_names = outer
        return piece("comprehension", parts, form=_COLLECTIONS.get(type(node).__name__))

    _setcomp = _dictcomp = _generatorexp = _listcomp


def _expressions_in(node: ast.AST | None) -> list[ast.expr]:
    return [each for each in ast.iter_child_nodes(node) if isinstance(each, ast.expr)] if node else []


def _column(line: str, offset: int) -> int:
    """Python counts in UTF-8 bytes, and editors in UTF-16 units."""
    if line.isascii():
        return offset + 1
    return len(line.encode(errors="replace")[:offset].decode(errors="ignore").encode("utf-16-le")) // 2 + 1
