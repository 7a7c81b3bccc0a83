"""Numbers the statements and functions, and notes what each statement follows and which slots it depends on."""

from __future__ import annotations

import ast
from typing import Any

from ..channel import Message
from .plans import plan_of, written_value
from .selection import Function, Scope, blocks_of, bound_names, dotted_name, is_docstring, is_filler, parameters_of
from .slots import Slots, type_name
from .uses import Uses

_MOST_SLOTS_A_STATEMENT = 24


class Outline:
    def __init__(self, slots: Slots, lines: list[str], program: int) -> None:
        self.statements: list[Message] = []
        self.functions: list[Message] = []
        self.statement_numbers: dict[ast.AST, int] = {}
        self.function_numbers: dict[ast.AST, int] = {}
        self.labels: list[str] = []
        self.parameter_keys: dict[ast.AST, list[str]] = {}
        self._slots = slots
        self._uses = Uses(slots, lines, program)
        self._parameters: dict[str, list[str]] = {}
        self._scopes: list[Any] = []
        self._selected = False

    def add(self, block: list[ast.stmt], *, selected: bool) -> None:
        self._selected = selected
        self._uses.aliases, self._uses.sources = {}, {}
        self._block(block[1:] if block and is_docstring(block[0]) else block, None, "body")

    def note_target(self, function: ast.stmt, keys: list[str]) -> None:
        self.parameter_keys = {function: keys}
        self._uses.is_compared = True

    def note_constants(self, block: list[ast.stmt]) -> None:
        for node in block:
            if isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name):
                self._uses.literals[node.targets[0].id] = node.value

    def note_scope(self, scope: ast.stmt, owner: str | None) -> None:
        """Takes the annotations of a function around the fragment."""
        if isinstance(scope, Function):
            self._declare_parameters(scope, [each.arg for each in parameters_of(scope.args)], owner)
            for node in ast.walk(scope):
                if isinstance(node, ast.AnnAssign) and isinstance(node.target, ast.Name):
                    self._slots.declare(node.target.id, node.annotation)

    def link_calls(self) -> None:
        """What a function needs of a parameter, it needs of the arguments that the code gives it."""
        given: dict[str, list[str]] = {}
        for name, positional, keywords in self._uses.calls:
            parameters = self._parameters.get(name, [])
            for parameter, slots in [*zip(parameters, positional), *keywords.items()]:
                for slot in slots if parameter and parameter in parameters else ():
                    self._slots[slot].absorb(self._slots[str(parameter)])
                    given.setdefault(str(parameter), []).append(slot)
        for statement in self.statements if given else ():
            statement["slots"] += [slot for each in statement["slots"] for slot in given.get(each, [])][:8]

    def _block(self, block: list[ast.stmt], parent: int | None, role: str) -> None:
        previous = None
        for node in block:
            if is_filler(node):
                continue
            number = self.statement_numbers[node] = len(self.statements)
            inner = next(blocks_of(node), None)
            last = max(node.lineno, inner[0].lineno - 1) if inner else node.end_lineno
            entry: Message = {"line": node.lineno, "endLine": last, "selected": self._selected, "role": role}
            entry |= {"parent": parent, "previous": previous, "slots": []}
            self.statements.append(entry)
            self.labels.append(_label(node))
            self._uses.touched = []
            self._header(node)
            entry["slots"] = list(dict.fromkeys(self._uses.touched[::-1]))[:_MOST_SLOTS_A_STATEMENT]
            if isinstance(node, Scope):
                self._definition(node, number)
            elif inner:
                self._inner_blocks(node, number)
            previous = number

    def _header(self, node: Any) -> None:
        uses = self._uses
        if isinstance(node, (ast.Assign, ast.AnnAssign)):
            self._assignment(node)
        elif isinstance(node, ast.AugAssign):
            uses.bind(node.target, uses.combine(node.target, node.op, node.value))
        elif isinstance(node, (ast.For, ast.AsyncFor)):
            uses.loop(node.target, node.iter)
            self._slots.need(uses.touched[-2:-1] if isinstance(node, ast.AsyncFor) else [], "")
        elif isinstance(node, (ast.With, ast.AsyncWith)):
            for item in node.items:
                slots = uses.read(item.context_expr)
                self._slots.need(slots, "")
                uses.bind(item.optional_vars, slots, True)
        elif isinstance(node, (ast.Import, ast.ImportFrom)):
            for alias in node.names:
                module = (getattr(node, "module", None) or alias.name).partition(".")[0]
                slots = [f".{alias.name}"] if isinstance(node, ast.ImportFrom) else [module]
                self._slots.need([module], "")
                self._slots.add([module], "raises", [name for name in uses.caught if name.endswith("Error")][:1])
                uses.aliases[alias.asname or alias.name.partition(".")[0]] = slots
                uses.site([module], node, "variable", module)
                uses.site(slots if isinstance(node, ast.ImportFrom) else [], node, "attribute", alias.name)
        elif hasattr(node, "cases"):
            slots = uses.read(node.subject)
            for case in node.cases:
                self._pattern(case.pattern, slots)
                uses.read(case.guard)
        else:
            uses.discarded = node.value if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call) else None
            needs_object = isinstance(node, (ast.Raise, *Scope))
            for child in ast.iter_child_nodes(node):
                slots = uses.read(child) if isinstance(child, (ast.expr, ast.keyword)) else []
                self._slots.need(slots if needs_object else [], "")
            for handler in getattr(node, "handlers", ()):
                for each in getattr(handler.type, "elts", [handler.type]):
                    self._slots.need(uses.read(each), "")

    def _assignment(self, node: ast.Assign | ast.AnnAssign) -> None:
        uses, slots = self._uses, self._uses.read(node.value)
        in_class = self._scopes and isinstance(self._scopes[-1], ast.ClassDef)
        for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
            member = getattr(target, "attr", None) or (getattr(target, "id", None) if in_class else None)
            members = [f".{member}"] if member else []
            if isinstance(node, ast.AnnAssign):
                for slot in members + (slots if node.value else [getattr(target, "id", "")]):
                    self._slots.declare(slot, node.annotation)
            if node.value:
                self._slots.suggest(members, uses.kind_of(node.value))
                for slot in (each for each in slots if members and each.isidentifier()):
                    self._slots.add(members, "declared", self._slots[slot].declared)
                uses.bind(target, slots)
                if isinstance(target, ast.Name):
                    uses.literals[target.id] = node.value

    def _pattern(self, pattern: Any, slots: list[str]) -> None:
        kind = type(pattern).__name__
        if kind == "MatchSingleton":
            self._slots.offer(slots, [pattern.value])
        elif kind == "MatchValue":
            found = written_value(pattern.value)
            plan = plan_of(found[0]) if found else {"kind": "reference", "name": dotted_name(pattern.value)}
            self._slots.add(slots, "values", [plan])
        elif kind == "MatchSequence":
            self._slots.add(slots, "values", [{"kind": "list", "length": len(pattern.patterns)}])
            for position, each in enumerate(pattern.patterns):
                self._pattern(each, [f"{slot}[{position}]" for slot in slots])
        elif kind == "MatchMapping":
            keys = [(written_value(key) or ("key",))[0] for key in pattern.keys]
            self._slots.add(slots, "values", [{"kind": "dict", "keys": [plan_of(str(key)) for key in keys]}])
            for key, each in zip(keys, pattern.patterns):
                self._pattern(each, [f"{slot}[{key!r}]" for slot in slots])
        elif kind == "MatchClass":
            builtin, instance = type_name(pattern.cls), {"kind": "instance", "type": dotted_name(pattern.cls)}
            self._slots.add(slots, *(("tested", [builtin]) if builtin else ("values", [instance])))
            for name, each in zip(pattern.kwd_attrs, pattern.kwd_patterns):
                self._pattern(each, [f".{name}"])
        else:
            for each in filter(None, getattr(pattern, "patterns", [getattr(pattern, "pattern", None)])):
                self._pattern(each, slots)
            if getattr(pattern, "name", None):
                self._uses.aliases[pattern.name] = slots
        self._uses.touched += slots

    def _inner_blocks(self, node: Any, number: int) -> None:
        uses = self._uses
        handlers = getattr(node, "handlers", [])
        types = [each for handler in handlers for each in getattr(handler.type, "elts", [handler.type])]
        # A `finally` is there for exceptions of any kind.
        cleaned = ["Exception"] if getattr(node, "finalbody", None) and not types else []
        outer, conditional = uses.caught, uses.conditional
        uses.conditional |= not isinstance(node, (ast.With, ast.AsyncWith))
        for block in blocks_of(node):
            guarded = block is getattr(node, "body", None)
            uses.caught = [dotted_name(each) or "Exception" for each in types] + cleaned + outer if guarded else outer
            self._block(block, number, "handler" if any(block is each.body for each in handlers) else "body")
        uses.caught, uses.conditional = outer, conditional

    def _definition(self, node: Any, number: int) -> None:
        uses, owner = self._uses, self._scopes[-1] if self._scopes else None
        uses.aliases[node.name] = [f"<defined {node.name}>"]
        saved = dict(uses.aliases), dict(uses.sources), dict(uses.literals), uses.local_names, uses.conditional
        is_function = isinstance(node, Function)
        if is_function:
            names = [each.arg for each in parameters_of(node.args)]
            keys = self.parameter_keys.get(node, names)
            is_static = any(dotted_name(each) == "staticmethod" for each in node.decorator_list)
            is_method = isinstance(owner, ast.ClassDef) and not is_static
            self._declare_parameters(node, keys, None)
            self._parameters[owner.name if is_method and node.name == "__init__" else node.name] = keys[is_method:]  # type: ignore[union-attr]
            self.function_numbers[node] = len(self.functions)
            name = ".".join(each.name for each in [*self._scopes, node])
            self.functions.append({"name": name, "statement": number, "parameters": keys, "isMethod": is_method})
            uses.local_names = uses.local_names | bound_names(node.body) | set(names)
            for each, key in zip(parameters_of(node.args), keys):
                uses.aliases[each.arg], uses.sources[each.arg] = [key], []
                uses.literals.pop(each.arg, None)
                uses.site([key], each, "variable", each.arg)
        self._scopes.append(node)
        uses.conditional = False
        self._block(node.body[is_docstring(node.body[0]) :], number, "function" if is_function else "body")
        self._scopes.pop()
        uses.aliases, uses.sources, uses.literals, uses.local_names, uses.conditional = saved

    def _declare_parameters(self, node: Any, keys: list[str], owner: str | None) -> None:
        arguments, slots = node.args, self._slots
        positional = [*arguments.posonlyargs, *arguments.args]
        defaults = dict(
            [*zip(positional[::-1], arguments.defaults[::-1]), *zip(arguments.kwonlyargs, arguments.kw_defaults)]
        )
        for each, key in zip(parameters_of(arguments), keys):
            gathers = "tuple" if each is arguments.vararg else "dict" if each is arguments.kwarg else None
            slots.declare(f"{key}[]" if gathers else key, each.annotation)
            slots.add([key], "declared", [{"type": gathers}] if gathers else [])
            if found := written_value(defaults.get(each)):
                slots.offer([key], found)
                slots.suggest([key], type(found[0]).__name__)
        if owner and positional and positional[0].arg in ("self", "cls"):
            plan = {"kind": "instance", "type": owner} if keys[0] == "self" else {"kind": "reference", "name": owner}
            slots.add(keys[:1], "declared", [{"value": plan}])


def _label(node: ast.stmt) -> str:
    """What the value that a statement computes is called."""
    target = node.targets[0] if isinstance(node, ast.Assign) else getattr(node, "target", None)
    if target is not None:
        return dotted_name(target) or ast.unparse(target)
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Yield):
        return "yield"
    return "return" if isinstance(node, ast.Return) else ""
