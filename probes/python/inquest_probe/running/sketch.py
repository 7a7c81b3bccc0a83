"""Writes statements as the pieces of engine/languages/uses/sketch.ts."""

from __future__ import annotations

import ast
from typing import Any

from ..channel import Message
from .annotations import declarations
from .outline import Outline
from .plans import written_value
from .selection import Function, blocks_of, bound_names, dotted_name, parameters_of, walk_scope
from .sketch_expressions import Expressions, operation, piece


class Sketch:
    def __init__(self, outline: Outline, lines: list[str], target: ast.AST | None) -> None:
        self.expressions = Expressions(lines)
        self._outline = outline
        self._target = target
        self._class: ast.ClassDef | None = None

    def block(self, block: list[ast.stmt]) -> list[Message]:
        numbers = self._outline.statement_numbers
        return [piece("statement", self._parts(node), number=numbers[node]) for node in block if node in numbers]

    def around(self, scope: ast.stmt, owner: str | None) -> list[Message]:
        """What a function around the fragment declares."""
        if not isinstance(scope, Function):
            return []
        pieces = []
        for at, (each, declared, default) in enumerate(self._declared(scope.args)):
            if owner and at == 0 and each.arg in ("self", "cls"):
                plan = (
                    {"kind": "instance", "type": owner} if each.arg == "self" else {"kind": "reference", "name": owner}
                )
                declared.append({"suffix": "", "value": plan})
            pieces.append(piece("default", [piece("name", name=each.arg, declared=declared), *default]))
        for node in ast.walk(scope):
            if isinstance(node, ast.AnnAssign) and isinstance(node.target, ast.Name):
                pieces.append(piece("name", name=node.target.id, declared=list(declarations(node.annotation))))
        return pieces

    def _parts(self, node: Any) -> list[Message]:
        of, target = self.expressions.of, self.expressions.target
        if isinstance(node, (ast.Assign, ast.AnnAssign)):
            return self._assignments(node)
        if isinstance(node, ast.AugAssign):
            return [piece("assign", [target(node.target), operation(node.op, [of(node.target), of(node.value)])])]
        if isinstance(node, (ast.Import, ast.ImportFrom)):
            return [self._import(node, alias) for alias in node.names]
        if isinstance(node, (*Function, ast.ClassDef)):
            needed = [piece("object", [of(each)]) for each in (*node.decorator_list, *getattr(node, "bases", ()))]
            return [*needed, *self._definition(node)]
        if isinstance(node, (ast.With, ast.AsyncWith)):
            entered = [(each.optional_vars, piece("object", [of(each.context_expr)])) for each in node.items]
            bound = [piece("assign", [target(name), value]) if name else value for name, value in entered]
            return [*bound, *self.block(node.body)]
        if isinstance(node, (ast.For, ast.AsyncFor)):
            traits = ["declares", *["awaited"] * isinstance(node, ast.AsyncFor)]
            header = [piece("loop", [target(node.target), of(node.iter)], traits=traits)]
        elif hasattr(node, "cases"):
            patterns = [self._pattern(case.pattern) for case in node.cases]
            guards = [of(case.guard) for case in node.cases if case.guard]
            header = [piece("operator", [of(node.subject), *patterns], name="match"), *guards]
        elif isinstance(node, ast.Expr):
            header = [of(node.value, *["discarded"] * isinstance(node.value, ast.Call))]
        else:
            header = [of(each) for each in ast.iter_child_nodes(node) if isinstance(each, ast.expr)]
            if isinstance(node, (ast.Raise, ast.Return)):
                header = [piece("object" if isinstance(node, ast.Raise) else "return", [each]) for each in header]
        return [*header, *self._blocks(node)]

    def _blocks(self, node: Any) -> list[Message]:
        types = [
            each for handler in getattr(node, "handlers", ()) for each in getattr(handler.type, "elts", [handler.type])
        ]
        # A `finally` is there for exceptions of any kind.
        caught = [dotted_name(each) or "Exception" for each in types] or ["Exception"] * bool(
            getattr(node, "finalbody", 0)
        )
        classes = [piece("object", [self.expressions.of(each)]) for each in types if each]
        return classes + [
            piece("guarded", self.block(block), names=caught if block is getattr(node, "body", None) else [])
            for block in blocks_of(node)
        ]

    def _assignments(self, node: ast.Assign | ast.AnnAssign) -> list[Message]:
        declared = list(declarations(node.annotation)) if isinstance(node, ast.AnnAssign) else None
        pieces = []
        for each in node.targets if isinstance(node, ast.Assign) else [node.target]:
            if self._class and isinstance(each, ast.Name):
                place = piece("field", name=each.id, declared=declared)
            else:
                place = self.expressions.target(each, declared=declared)
            given = self.expressions.of(node.value) if node.value else piece("name", name=getattr(each, "id", ""))
            value = piece("last", [given], declared=declared) if declared else given
            pieces.append(piece("assign", [place, value], traits=["constant"]))
        return pieces

    def _import(self, node: ast.Import | ast.ImportFrom, alias: ast.alias) -> Message:
        package = (getattr(node, "module", None) or alias.name).partition(".")[0]
        names = [alias.name] if isinstance(node, ast.ImportFrom) else None
        module = piece("operator", name="import", form=package, names=names, span=self.expressions.span(node))
        return piece(
            "assign", [piece("name", name=alias.asname or alias.name.partition(".")[0]), module], traits=["declares"]
        )

    def _definition(self, node: Any) -> list[Message]:
        owner, expressions = self._class, self.expressions
        outer = expressions.local_names
        self._class = node if isinstance(node, ast.ClassDef) else None
        value, inner = piece("name", name=f"<defined {node.name}>"), []
        if self._class:
            inner = self.block(node.body)
        else:
            shared = {
                name
                for each in walk_scope(node.body)
                if isinstance(each, (ast.Global, ast.Nonlocal))
                for name in each.names
            }
            names = bound_names(node.body) - shared
            expressions.local_names = outer | names | {each.arg for each in parameters_of(node.args)}
            value = self._function(node, owner, sorted(names))
        self._class, expressions.local_names = owner, outer
        return [
            value if owner else piece("assign", [piece("name", name=node.name), value], traits=["declares"]),
            *inner,
        ]

    def _function(self, node: Any, owner: ast.ClassDef | None, names: list[str]) -> Message:
        outlined = self._outline.functions[self._outline.function_numbers[node]]
        parameters = []
        for at, (each, declared, default) in enumerate(self._declared(node.args)):
            is_input = node is self._target and (at > 0 or not outlined["isMethod"])
            name = piece("name", name=each.arg)
            fields = {"name": outlined["parameters"][at], "form": each.arg, "span": self.expressions.span(each)}
            target = piece("default", [name, *default]) if default else name
            parameters.append(piece("parameter", [target], **fields, declared=declared, traits=["input"] * is_input))
        traits = (
            ["target"] * (node is self._target) + ["method"] * outlined["isMethod"] + ["called-by-name"] * bool(owner)
        )
        member = owner and (owner.name if node.name == "__init__" else node.name)
        parts = [*parameters, *self.block(node.body)]
        return piece("function", parts, name=member, form=f"<defined {node.name}>", names=names, traits=traits)

    def _declared(self, arguments: ast.arguments) -> list[tuple[ast.arg, list[Message], list[Message]]]:
        """Each parameter, with what its annotation says and with its default, if that is a literal."""
        positional = [*arguments.posonlyargs, *arguments.args]
        defaults = dict(
            [*zip(positional[::-1], arguments.defaults[::-1]), *zip(arguments.kwonlyargs, arguments.kw_defaults)]
        )
        found = []
        for each in parameters_of(arguments):
            gathers = "tuple" if each is arguments.vararg else "dict" if each is arguments.kwarg else None
            declared = list(declarations(each.annotation, "[]" if gathers else ""))
            declared += [{"suffix": "", "type": gathers}] if gathers else []
            default = defaults.get(each)
            found.append((each, declared, [self.expressions.of(default)] if written_value(default) else []))
        return found

    def _pattern(self, pattern: Any) -> Message:
        kind = type(pattern).__name__
        if kind in ("MatchSingleton", "MatchValue"):
            return self.expressions.of(pattern.value if kind == "MatchValue" else ast.Constant(pattern.value))
        if kind == "MatchSequence":
            return piece("list", map(self._pattern, pattern.patterns))
        if kind in ("MatchMapping", "MatchClass"):
            is_class = kind == "MatchClass"
            names = pattern.kwd_attrs if is_class else [(written_value(key) or ("key",))[0] for key in pattern.keys]
            inner = pattern.kwd_patterns if is_class else pattern.patterns
            parts = [piece("keyword", [self._pattern(each)], name=str(name)) for name, each in zip(names, inner)]
            return piece("call", [self.expressions.of(pattern.cls), *parts]) if is_class else piece("record", parts)
        options = filter(None, getattr(pattern, "patterns", [getattr(pattern, "pattern", None)]))
        captures = [piece("assign", [piece("name", name=pattern.name)])] if getattr(pattern, "name", None) else []
        return piece("other", [*map(self._pattern, options), *captures])
