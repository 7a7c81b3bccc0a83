"""Finds the statements elsewhere in the file that give a name its real value."""

from __future__ import annotations

import ast

from .selection import Function, Scope, Selection, blocks_of, bound_names, dotted_name, parameters_of, walk_scope

_FILLING_METHODS = {"append", "extend", "insert", "add", "update", "setdefault", "sort", "remove", "pop"}
_DECLARATIONS = (*Scope, ast.Import, ast.ImportFrom)


class Surroundings:
    """These run only when their name is read, so that the file's other top-level code never does."""

    def __init__(self, selection: Selection) -> None:
        self.functions = [scope for scope in selection.scopes if isinstance(scope, Function)]
        self.module: dict[str, list[ast.stmt]] = {}
        self.star_imports: list[ast.stmt] = []
        self.local: dict[str, list[ast.stmt]] = {}
        self.local_names: set[str] = set()
        start = selection.body[0].lineno if selection.body else len(selection.lines) + 1
        for node in selection.module:
            if isinstance(node, _DECLARATIONS) or self.functions or (node.end_lineno or 0) < start:
                self._index(node)
        for function in self.functions:
            self._index_locals(function, start)

    def reachable_from(self, nodes: list[ast.stmt], limit: int = 150) -> list[ast.stmt]:
        """The statements that these may need, nearest first."""
        found = dict.fromkeys(nodes)
        pending = list(nodes)
        for node in pending if self.module or self.local or self.star_imports else ():
            for name in dict.fromkeys(each.id for each in ast.walk(node) if isinstance(each, ast.Name)):
                for needed in self.local.get(name) or self.module.get(name) or self.star_imports:
                    if needed not in found and len(found) < len(nodes) + limit:
                        found[needed] = None
                        pending.append(needed)
        return pending[len(nodes) :]

    def names_given_by(self, node: ast.stmt) -> list[str]:
        return sorted(bound_names([node]) or _changed_names(node) or {f"<line {node.lineno}>"})

    def _index(self, node: ast.stmt) -> None:
        if isinstance(node, ast.If) and "__name__" in ast.dump(node.test):
            return
        if isinstance(node, ast.If) and (dotted_name(node.test) or "").endswith("TYPE_CHECKING"):
            # The other branch is the one that runs. This one only makes up for the names that it lacks.
            real = bound_names(node.orelse)
            for child in [*(each for each in node.body if not bound_names([each]) & real), *node.orelse]:
                self._index(child)
        elif isinstance(node, ast.ImportFrom) and node.names[0].name == "*":
            self.star_imports.append(node)
        elif isinstance(node, (ast.Import, ast.ImportFrom)) and len(node.names) > 1:
            for alias in node.names:
                self._index(type(node)(**{**vars(node), "names": [alias]}))
        else:
            for name in bound_names([node]) | (_changed_names(node) & self.module.keys()):
                self.module.setdefault(name, []).append(node)

    def _index_locals(self, function: ast.FunctionDef | ast.AsyncFunctionDef, start: int) -> None:
        parameters = {each.arg for each in parameters_of(function.args)}
        shared = {name for each in walk_scope(function.body) if isinstance(each, ast.Global) for name in each.names}
        self.local_names |= (parameters | bound_names(function.body)) - shared
        earlier = [node for node in function.body if node.lineno < start]
        for node in earlier:
            if (node.end_lineno or 0) < start and (isinstance(node, _DECLARATIONS) or _is_constant(node, earlier)):
                others = [each for each in function.body if each is not node]
                for name in bound_names([node]) - parameters - bound_names(others):
                    self.local[name] = [node]


def _is_constant(node: ast.stmt, earlier: list[ast.stmt]) -> bool:
    """Written out in full, and, if it could be changed in place, not used before the selection."""
    if not isinstance(node, (ast.Assign, ast.AnnAssign)) or node.value is None:
        return False
    parts = list(ast.walk(node.value))
    if any(isinstance(each, (ast.Name, ast.Yield, ast.Await, ast.Lambda)) for each in parts):
        return False
    if not any(isinstance(each, (ast.List, ast.Dict, ast.Set, ast.Call)) for each in parts):
        return True
    used = {each.id for other in earlier if other is not node for each in ast.walk(other) if isinstance(each, ast.Name)}
    return not used & bound_names([node])


def _changed_names(node: ast.stmt) -> set[str]:
    """The names whose values a statement fills in, as `TABLE[key] = 1` and `ITEMS.append(1)` do."""
    names = set()
    for each in walk_scope([node]):
        stored = isinstance(each, (ast.Subscript, ast.Attribute)) and not isinstance(each.ctx, ast.Load)
        if stored or (isinstance(each, ast.Attribute) and each.attr in _FILLING_METHODS):
            names.add(_root_name(each))
    return names


def _root_name(node: ast.AST) -> str:
    while isinstance(node, (ast.Subscript, ast.Attribute)):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""


def find_function(block: list[ast.stmt], name: str, line: int | None, prefix: str = "") -> list[ast.stmt]:
    """The last definition with this dotted name, after the definitions around it. Empty if there is none."""
    for node in reversed(block):
        own = f"{prefix}{node.name}" if isinstance(node, Scope) else None
        if own == name and isinstance(node, Function) and line in (None, node.lineno):
            return [node]
        if own is None or name.startswith(f"{own}."):
            for inner in blocks_of(node):
                if found := find_function(inner, name, line, prefix if own is None else f"{own}."):
                    return found if own is None else [node, *found]
    return []
