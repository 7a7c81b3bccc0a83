"""Reads from expressions what each slot's value has to be able to do."""

from __future__ import annotations

import ast
import re
from typing import Any

from .comparisons import note_comparison
from .known_calls import ITERABLE, note_call, note_format
from .plans import written_value
from .selection import dotted_name, parameters_of
from .slots import TYPES, Slots, call_slot, item_slot

_TEXT_NODES = {ast.JoinedStr: "str", ast.List: "list", ast.ListComp: "list", ast.Tuple: "tuple", ast.Dict: "dict"}
_ENVIRONMENT = ("os.environ", "environ")
_RAISED_BY = {"variable": ("NameError",), "attribute": ("AttributeError",), "item": ("KeyError", "IndexError")}


class Uses:
    """Follows values through local variables. `read` returns the slots that an expression's value may come from."""

    def __init__(self, slots: Slots, lines: list[str], program: int) -> None:
        self._program = program
        self.slots = slots
        self._lines = lines
        self.aliases: dict[str, list[str]] = {}
        self.sources: dict[str, list[str]] = {}
        self.literals: dict[str, ast.expr] = {}
        self.touched: list[str] = []
        self.caught: list[str] = []
        self.local_names: set[str] = set()
        self.calls: list[tuple[str, list[list[str]], dict[str | None, list[str]]]] = []
        self.conditional = self.is_compared = False
        self.discarded: ast.AST | None = None
        self.comprehended: dict[ast.AST, list[str]] = {}
        self._owners: dict[ast.AST, list[str]] = {}

    def read(self, node: Any) -> list[str]:
        reader = getattr(self, f"_read_{type(node).__name__.lower()}", None)
        if reader:
            return reader(node)  # type: ignore[no-any-return]
        for child in ast.iter_child_nodes(node) if node else ():
            self.read(child)
        return []

    def bind(self, target: Any, slots: list[str], replace: bool = False) -> None:
        if isinstance(target, ast.Name):
            joins = self.conditional and not replace
            earlier = self.aliases.get(target.id, [target.id]) if joins else []
            self.aliases[target.id] = list(dict.fromkeys(slots + earlier))[:4]
            earlier = self.sources.get(target.id, []) if joins else []
            self.sources[target.id] = list(dict.fromkeys(self.touched[::-1] + earlier))[:16]
        elif isinstance(target, (ast.Tuple, ast.List)):
            self.slots.need(slots, "tuple list")
            self.slots.add(slots, "lengths", [len(target.elts)])
            for position, each in enumerate(target.elts):
                parts = [_pair_part(slot, position) for slot in slots]
                self.bind(getattr(each, "value", each) if isinstance(each, ast.Starred) else each, parts, replace)
        elif isinstance(target, ast.Attribute):
            self.slots.need(self.read(target.value), "")
        elif isinstance(target, ast.Subscript):
            self.slots.need(self.read(target.value), "dict list")
            self.read(target.slice)

    def elements(self, node: ast.expr) -> list[str]:
        """The slots of what a loop over this expression is given."""
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute) and not node.args:
            suffix = {"items": "<pair>", "values": "[]", "keys": "<key>"}.get(node.func.attr)
            if suffix:
                owners = self.read(node.func.value)
                self.slots.need(owners, "dict")
                self.slots.need([f".{node.func.attr}"], "")
                for owner in owners:
                    self.slots[owner].members.add(node.func.attr)
                return self._reach([owner + suffix for owner in owners])
        slots = self.read(node)
        self.slots.need(slots, ITERABLE)
        return self._reach([f"{slot}[]" for slot in slots])

    def loop(self, target: ast.expr, iterable: ast.expr) -> None:
        if isinstance(iterable, ast.Call) and isinstance(target, ast.Tuple) and iterable.args:
            name = dotted_name(iterable.func)
            if name == "enumerate" and len(target.elts) == 2:
                self.bind(target.elts[0], [], True)
                return self.loop(target.elts[1], iterable.args[0])
            if name == "zip" and len(target.elts) == len(iterable.args):
                for part, source in zip(target.elts, iterable.args):
                    self.loop(part, source)
                return None
        return self.bind(target, self.elements(iterable), True)

    def site(self, slots: list[str], node: Any, kind: str, name: str) -> list[str]:
        last = node.end_lineno
        ends = (node.lineno, node.col_offset), (last, node.end_col_offset)
        start, end = (_column(self._lines[line - 1], offset) for line, offset in ends)
        place = {"startLine": node.lineno, "startColumn": start, "endLine": last, "endColumn": end}
        caught = self.caught if kind == "return" else [each for each in self.caught if each in _RAISED_BY[kind]]
        site = {
            "kind": kind,
            "name": name,
            "span": place,
            "program": self._program,
            "discarded": node is self.discarded,
        }
        for slot in slots:
            if site not in self.slots[slot].sites[:200]:
                self.slots[slot].sites.append(site)
        self.slots.add(slots, "raises", caught)
        return self._reach(slots)

    def owners_of(self, node: ast.AST) -> list[str]:
        return self._owners.get(node, [])

    def _reach(self, slots: list[str]) -> list[str]:
        self.touched += slots
        return slots

    def _read_constant(self, _: ast.Constant) -> list[str]:
        return []

    def _read_name(self, node: ast.Name) -> list[str]:
        self.touched += self.sources.get(node.id, [])[::-1]
        slots = self.aliases.get(node.id, [node.id])
        self.site([node.id] if node.id in slots else [], node, "variable", node.id)
        return self._reach(slots)

    def _read_attribute(self, node: ast.Attribute) -> list[str]:
        owners = self._owners[node] = self.read(node.value)
        self.slots.need(owners, " ".join(_types_with(node.attr)))
        for owner in owners:
            self.slots[owner].members.add(node.attr)
        return self.site([f".{node.attr}"], node, "attribute", node.attr)

    def _read_subscript(self, node: ast.Subscript) -> list[str]:
        owners, indexes = self.read(node.value), self.read(node.slice)
        if isinstance(node.slice, ast.Slice):
            self.slots.need(owners, "list str tuple bytes")
            return owners
        self.slots.need(indexes if dotted_name(node.value) in _ENVIRONMENT else [], "str")
        self.slots.offer(
            indexes, self.members_of(node.value) if isinstance(self.source_of(node.value), ast.Dict) else []
        )
        return self.item(owners, node.slice, node, self._indexed_by(node.slice, indexes, owners))

    def _indexed_by(self, index: ast.expr, indexes: list[str], owners: list[str]) -> str:
        """The types that a computed index points to. On a stand-in, two ways to get the same items would differ."""
        if not self.is_compared:
            return ""
        if any(f"{owner}[]" in indexes for owner in owners):
            return "dict"
        terms = [index, index.right] if isinstance(index, ast.BinOp) and type(index.op) is not ast.Mod else [index]
        return "list tuple str" if "int" in map(self.kind_of, terms) or "range()[]" in indexes else ""

    def item(self, owners: list[str], index: ast.expr, node: ast.expr, containers: str = "") -> list[str]:
        (key,) = written_value(index) or (None,)
        if isinstance(key, str):
            self.slots.need(owners, "dict")
            self.slots.add(owners, "keys", [key])
            self.slots.note_key(key, self._program, isinstance(node, ast.Subscript) and not self.caught)
        elif isinstance(node, ast.Subscript):
            self.slots.need(owners, "list tuple str" if type(key) is int else containers)
            self.slots.add(owners, "lengths", [key + 1] if type(key) is int and 1 < key < 20 else [])
        return self.site([item_slot(owner, key) for owner in owners], node, "item", key if type(key) is str else "")

    def _read_slice(self, node: ast.Slice) -> list[str]:
        for bound in (node.lower, node.upper, node.step):
            self.slots.need(self.read(bound), "int")
        return []

    def _read_call(self, node: ast.Call) -> list[str]:
        function = node.func
        if isinstance(function, ast.Attribute) and function.attr == "get" and len(node.args) in (1, 2):
            owners = self._owners[function] = self.read(function.value)
            keys = [self.read(argument) for argument in node.args][0]
            self.slots.need([".get"], "")
            for owner in owners:
                self.slots[owner].members.add("get")
            self.slots.offer(keys, self.members_of(function.value))
            self.slots.need(keys if dotted_name(function.value) in _ENVIRONMENT else [], "str")
            self.slots.need(owners, "" if node.keywords else "dict")
            if not node.keywords:
                return self.item(owners, node.args[0], node) + self.site(["get()"], node, "return", "get")
        callees = self.read(function)
        self.slots.need(callees, "")
        arguments = [self.read(each) for each in node.args]
        keywords = {each.arg: self.read(each.value) for each in node.keywords}
        self.slots.need(keywords.get(None, []), "dict")
        name = getattr(function, "attr", None) or getattr(function, "id", "")
        self.calls.append((name, arguments, keywords))
        results = self.site([call_slot(each) for each in callees or [name]], node, "return", name)
        return note_call(self, node, arguments, results)

    def _read_starred(self, node: ast.Starred) -> list[str]:
        self.slots.need(self.read(node.value), "tuple list")
        return []

    def _read_dict(self, node: ast.Dict) -> list[str]:
        for key, value in zip(node.keys, node.values):
            self.read(key)
            slots = self.read(value)
            self.slots.need(slots if key is None else [], "dict")
        return []

    def _read_await(self, node: ast.Await) -> list[str]:
        slots = self.read(node.value)
        self.slots.need(slots, "")
        # No plain value has a method whose result can be awaited, whatever its name.
        self.slots.need(self.owners_of(getattr(node.value, "func", node)), "")
        return self.site([f"{slot}<awaited>" for slot in slots], node, "return", "")

    def _read_yieldfrom(self, node: ast.YieldFrom) -> list[str]:
        self.elements(node.value)
        return []

    def _read_namedexpr(self, node: ast.NamedExpr) -> list[str]:
        slots = self.read(node.value)
        self.bind(node.target, slots)
        return slots

    def _read_boolop(self, node: ast.BoolOp) -> list[str]:
        return [slot for each in node.values for slot in self.read(each)][:4]

    def _read_ifexp(self, node: ast.IfExp) -> list[str]:
        self.read(node.test)
        return (self.read(node.body) + self.read(node.orelse))[:4]

    def _read_unaryop(self, node: ast.UnaryOp) -> list[str]:
        slots = self.read(node.operand)
        self.slots.need([] if isinstance(node.op, ast.Not) else slots, "int float")
        return [] if isinstance(node.op, ast.Not) else slots

    def _read_binop(self, node: ast.BinOp) -> list[str]:
        return self.combine(node.left, node.op, node.right)

    def combine(self, left: ast.expr, operator: ast.operator, right: ast.expr) -> list[str]:
        if isinstance(operator, ast.Mod) and isinstance(left, ast.Constant) and isinstance(left.value, str):
            return note_format(self, left.value, right)
        slots, kinds = self.read(left) + self.read(right), (self.kind_of(left), self.kind_of(right))
        kind = kinds[0] or kinds[1]
        if isinstance(operator, ast.Mod) and kinds[0] in ("str", "bytes"):
            return []
        if isinstance(operator, ast.Add):
            self.slots.need(slots, {None: "int float str list tuple", "int": "int float"}.get(kind, kind or ""))
        elif isinstance(operator, (ast.BitAnd, ast.BitOr, ast.BitXor)):
            self.slots.need(slots, "int set bool")
        else:
            self.slots.need(slots, "int float" if kind in (None, "int", "float") else "int")
        return slots[:4] if isinstance(operator, (ast.Add, ast.Sub)) or kind in (None, "int", "float") else []

    def _read_compare(self, node: ast.Compare) -> list[str]:
        return note_comparison(self, node)

    def members_of(self, node: ast.expr) -> list[Any]:
        source = self.source_of(node)
        parts = source.keys if isinstance(source, ast.Dict) else getattr(source, "elts", [])
        text = source.value if isinstance(source, ast.Constant) and isinstance(source.value, str) else ""
        return [found[0] for each in parts[:12] if (found := written_value(each))] or list(text[:1])

    def source_of(self, node: ast.expr) -> ast.expr:
        return self.literals.get(node.id, node) if isinstance(node, ast.Name) else node

    def kind_of(self, node: ast.expr) -> str | None:
        source = self.source_of(node)
        if isinstance(source, ast.BinOp) and source is node:
            return self.kind_of(source.left) or (self.kind_of(source.right) if type(source.op) is ast.Add else None)
        if isinstance(source, ast.Call):
            return {"str": "str", "len": "int", "list": "list", "tuple": "tuple"}.get(dotted_name(source.func) or "")
        found = written_value(source)
        kind = type(found[0]).__name__ if found else _TEXT_NODES.get(type(source))
        return {"float": "int"}.get(kind or "", kind) if kind in TYPES else None

    def _read_formattedvalue(self, node: ast.FormattedValue) -> list[str]:
        slots, form = self.read(node.value), ast.unparse(node.format_spec) if node.format_spec else ""
        self.slots.need(slots if re.search(r"[feg%,]'$", form) else [], "float int")
        return self.read(node.format_spec)

    def _read_lambda(self, node: ast.Lambda) -> list[str]:
        saved = dict(self.aliases), self.local_names
        names = {each.arg for each in parameters_of(node.args)}
        self.aliases.update((name, []) for name in names)
        self.local_names = self.local_names | names
        self.read(node.body)
        self.aliases, self.local_names = saved
        return []

    def _read_listcomp(self, node: Any) -> list[str]:
        saved = dict(self.aliases), self.local_names
        targets = (each for clause in node.generators for each in ast.walk(clause.target))
        self.local_names = self.local_names | {each.id for each in targets if isinstance(each, ast.Name)}
        for clause in node.generators:
            self.loop(clause.target, clause.iter)
            for condition in clause.ifs:
                self.read(condition)
        self.comprehended[node] = self.read(getattr(node, "elt", None))
        for field in ("key", "value"):
            self.read(getattr(node, field, None))
        self.aliases, self.local_names = saved
        return []

    _read_setcomp = _read_dictcomp = _read_generatorexp = _read_listcomp


def _types_with(attribute: str) -> list[str]:
    order = ("str", "dict", "list", "set", "tuple", "bytes", "int", "float")
    return [] if attribute.startswith("__") else [name for name in order if hasattr(TYPES[name], attribute)]


def _pair_part(slot: str, position: int) -> str:
    if slot.endswith("<pair>"):
        return slot.removesuffix("<pair>") + ("[]" if position else "<key>")
    return f"{slot}[{position}]"


def _column(line: str, offset: int) -> int:
    if line.isascii():
        return offset + 1
    return len(line.encode(errors="replace")[:offset].decode(errors="ignore").encode("utf-16-le")) // 2 + 1
