"""Reads from the code which columns it expects of a frame, and what they hold."""

from __future__ import annotations

import ast
import functools
import re
import sys
from typing import Any

_MOST_COLUMNS = 16
_COMPARING = {*"isin map fillna replace eq ne gt ge lt le between".split()}
# These name columns in their first argument, and these keywords do anywhere.
_TAKE_COLUMNS = {*"groupby sort_values drop_duplicates duplicated set_index explode nlargest nsmallest".split()}
_NAME_COLUMNS = {*"by on left_on right_on subset columns index values id_vars value_vars".split()}
_NUMERICAL = {*"sum mean median std var cumsum round abs clip diff pct_change rolling quantile cut qcut".split()}
_KIND_BY_NAME = [
    (r"date|time|_at$|_on$|^ts$|^day$", "date"),
    (r"^(is|has)_|active|flag|^paid$|^valid$", "bool"),
    (r"(^|_)id$|qty|quantity|count|age$|year|units|^n$", "int"),
    (r"price|amount|total|revenue|cost|score|value|rate|weight|sales|salary|discount", "float"),
    (r"name|region|city|country|category|type|status|currency|email|code|label|manager|product|sku|customer", "str"),
]


class Column:
    """What the code's uses say of one column."""

    def __init__(self, name: str, sources: tuple[str, ...], is_variable: bool = False) -> None:
        self.name, self.texts, self.holders = name, list[str](), set[str]()
        self.is_key = self.is_grouped = self.is_parsed = self.is_edited = False
        self._kinds: list[str] = []
        nodes, self._tables = _nodes_of(sources), _tables_in(sources)
        variables = {name} if is_variable else set()
        for node in nodes:
            if not is_variable and _names(node) == name:
                variables |= self._follow(node)
        for node in nodes:
            if isinstance(node, ast.Name) and node.id in variables and isinstance(node.ctx, ast.Load):
                self._follow(node)
        by_name = next((kind for pattern, kind in _KIND_BY_NAME if re.search(pattern, name.lower())), None)
        by_use = min(self._kinds, key=("date", "str", "bool", "number").index, default=None)
        self.kind = by_name if by_use is None or (by_use, by_name) in (("number", "int"), ("str", "date")) else by_use

    def _follow(self, node: Any) -> set[str]:
        """Goes outwards from one mention, and gives the variables that then hold the column or a cell of it."""
        while type(node.parent) is ast.List:
            node = node.parent
        if getattr(node.parent, "slice", 0) == node and type(node) in (ast.Constant, ast.List):
            node = node.parent
            self.holders.add(getattr(node.value, "id", ""))
        above: Any = node.parent
        called = getattr(getattr(above, "func", None), "attr", None) or getattr(above, "attr", "")
        self.is_key |= getattr(above, "arg", "") in ("on", "left_on", "right_on")
        self.is_grouped |= called == "groupby"
        self.is_parsed |= called == "to_datetime"
        self.is_edited |= called == "str"
        values = [value for each in _met_by(node, called) if each is not node for value in self._values_of(each)]
        self.texts += [each for each in values if type(each) is str]
        is_arithmetic = isinstance(above, ast.BinOp) and isinstance(above.op, (ast.Mult, ast.Div, ast.Pow))
        signs = {
            "date": called in ("dt", "to_datetime"),
            "str": called == "str" or any(type(each) is str for each in values),
            "bool": isinstance(getattr(above, "op", None), (ast.Invert, ast.BitAnd, ast.BitOr)),
            "number": is_arithmetic or called in _NUMERICAL or any(type(each) in (int, float) for each in values),
        }
        self._kinds += [kind for kind, is_seen in signs.items() if is_seen]
        target = getattr(above, "target", None) or getattr(above, "targets", [None])[0]
        return {target.id} if isinstance(target, ast.Name) and target is not node else set()

    def _values_of(self, node: Any) -> list[Any]:
        node = self._tables.get(getattr(node, "id", ""), node)
        parts = getattr(node, "keys", None) or getattr(node, "elts", [node])
        return [each.value for each in parts if isinstance(each, ast.Constant)]


def _met_by(node: Any, called: str) -> list[Any]:
    """What it is compared with, computed with or looked up in."""
    above: Any = node.parent
    by_place: dict[str, Any] = {
        "Attribute": lambda: getattr(above.parent, "args", []) if called in _COMPARING else [],
        "Compare": lambda: [above.left, *above.comparators],
        "BinOp": lambda: [above.left, above.right],
        "Call": lambda: [above.func.value] if called == "get" else [],
        "Subscript": lambda: [above.value] if above.slice is node else [],
    }
    return list(by_place.get(type(above).__name__, list)())


@functools.cache
def _nodes_of(sources: tuple[str, ...]) -> list[Any]:
    nodes = []
    for source in sources:
        for node in ast.walk(ast.parse(source)):
            for child in ast.iter_child_nodes(node):
                child.parent = node  # type: ignore[attr-defined]
                nodes.append(child)
    return nodes


def _tables_in(sources: tuple[str, ...]) -> dict[str, Any]:
    assigned = (each for each in _nodes_of(sources) if isinstance(each, ast.Assign))
    return {getattr(each.targets[0], "id", "?"): each.value for each in assigned}


def _names(node: Any) -> str | None:
    """The column that a text or an attribute names, by where it stands."""
    if isinstance(node, ast.Attribute):
        is_of_rows = re.fullmatch(r"r|row|(\w+_)?df", getattr(node.value, "id", ""))
        is_called = getattr(getattr(node, "parent", None), "func", None) is node
        is_member = is_called or hasattr(getattr(sys.modules.get("pandas"), "DataFrame", dict), node.attr)
        return node.attr if is_of_rows and not is_member and node.attr != "Index" else None
    if not (isinstance(node, ast.Constant) and type(node.value) is str):
        return None
    inner: Any = node
    above = inner.parent
    if isinstance(above, ast.Tuple) and isinstance(above.parent, ast.keyword):  # type: ignore[attr-defined]
        return node.value if above.elts[0] is node or inner.parent.parent.arg in _NAME_COLUMNS else None
    while isinstance(above, (ast.List, ast.Tuple)) or (isinstance(above, ast.Dict) and inner in above.keys):
        inner, above = above, above.parent  # type: ignore[union-attr]
    method = getattr(getattr(above, "func", None), "attr", "")
    is_named = (
        isinstance(above, ast.Subscript)
        or getattr(above, "arg", "") in _NAME_COLUMNS
        or method in _TAKE_COLUMNS
        or (isinstance(inner, ast.Dict) and method in ("agg", "fillna", "astype"))
        or (isinstance(above, ast.Assign) and re.search(r"col|field|key|required", ast.unparse(above.targets[0]), re.I))
    )
    return node.value if is_named else None


@functools.cache
def columns_in(text: str, sources: tuple[str, ...]) -> list[Column]:
    """Those that the code makes before it reads them are left out."""
    nodes = sorted(_nodes_of(sources), key=lambda each: getattr(each, "lineno", 0))
    first_read: dict[str, bool] = {}
    for node in nodes:
        if name := _names(node):
            is_stored = isinstance(getattr(node.parent, "ctx", None), ast.Store) and isinstance(
                node.parent.parent, ast.Assign
            )
            is_reread = is_stored and name in map(_names, ast.walk(node.parent.parent.value))
            first_read.setdefault(name, not is_stored or is_reread)
    for query in re.findall(r"\.(?:query|eval)\(f?[\"']([^\"']*)", text):
        first_read |= dict.fromkeys(set(re.findall(r"(?<![@\w])[a-z_]\w*", query)) - {"and", "or", "not", "in"}, True)
    return [Column(name, sources) for name, is_read in first_read.items() if is_read][:_MOST_COLUMNS]
