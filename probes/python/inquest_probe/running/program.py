"""One version of the code, read and compiled once for all its runs."""

from __future__ import annotations
import __future__

import ast
import builtins
import contextlib
import copy
import os
from types import CodeType
from typing import Any

from ..channel import Message
from .bytecode import digest_of
from .class_reading import answering_methods, changing_methods, likely_classes, private_fields, renamed_fields
from .earlier import earlier_statements
from .edit_signs import EditSigns, Header, wrapper_statements
from .enclosure import restore_enclosure
from .inlining import with_helpers_inlined
from .instrument import Instrumenter
from .outline import Outline
from .plans import plan_of
from .selection import Function, Selection, bound_names, parameters_of, walk_scope
from .signature import Parameter, signature_of
from .sketch import Sketch
from .surroundings import Surroundings, find_function

_MOST_LITERALS = 24
_OFTEN_SHADOWED = {"type", "input", "id", "format", "filter", "dir", "object", "range", "iter", "next", "hash", "map"}
_SHARED = "shared_literals shared_class_names all_words one_sided_words sources all_text file_texts signs".split()
_SHARED += ["changing_methods", "answering_methods"]


class NoSuchFunction(Exception):
    pass


class Program:
    """`first` is the program that this one is compared with, whose names its renamed parameters take."""

    def __init__(self, source: Message, number: int, first: Program | None) -> None:
        self.number = number
        self._text: str = source["text"]
        self.filename: str = source["path"]
        self._is_complete = bool(source.get("isComplete"))
        self.asserts = _own_asserts(source)
        self.folder, self.module_name, self.package = _place_of(self.filename)
        selection, target = _select(source)
        self._private_fields: list[str] = private_fields(selection.module) if target else []
        renamed = renamed_fields(first._private_fields, self._private_fields, first._text) if first else {}
        whole, self._inlined = (
            with_helpers_inlined(target, selection.module) if target and not selection.body else (None, [])
        )
        self._compiled = whole and digest_of(whole, renamed)
        self.lines, self.notices = selection.lines, selection.notices
        selected = selection.body
        if source.get("withEarlier") and selection.scopes:
            selection.body = earlier_statements(selection.scopes[-1], selected, list(source["pins"])) + selected
        self.surroundings = Surroundings(selection)
        self.root_name: str | None = getattr(target[0], "name", None) if target and not selection.body else None
        roots = selection.body or self.surroundings.module.get(self.root_name or "", [])
        owner = self._owner(selection)
        self._class_names = likely_classes(target[-1], self.surroundings.module) if target else []
        classes = [
            node for name in (owner or "", *self._class_names) for node in self.surroundings.module.get(name, [])
        ]
        needed = self.surroundings.reachable_from(roots + classes + _pinned_expressions(source)) + classes
        definitions = list(dict.fromkeys(needed if selection.body else roots + needed))

        self.parameters = _parameter_keys(target[-1], first) if target else []
        self.outline = outline = Outline({target[-1]: self.parameters} if target else {})
        outline.add(selection.body, selected=True)
        outline.unselect(selection.body[: len(selection.body) - len(selected)])
        for node in definitions:
            outline.add([node], selected=False)
        self._sketch(selection, definitions, target[-1] if target else None)
        self.target = outline.function_numbers[target[-1]] if target else None
        self.is_nested = bool(selection.body)
        if target:
            self._note_callers(target[-1], first)
        self._survey([*selection.body, *definitions])
        self.imports += [("numpy", 0, [])] if "np" in self.words else []
        self._note_bindings(selection, target, first)
        self._note_classes([*selection.body, *definitions])
        self._header = Header(target[-1]) if target else None
        self._wrappers = {
            name: wrapper_statements(self.surroundings.module.get(name, []), outline.statement_numbers)
            for name in (self._header.decorators if self._header else ())
        }
        self.statement_texts = {
            number: ast.unparse(node)
            for node, number in outline.statement_numbers.items()
            if target and isinstance(node, (ast.Assign, ast.AugAssign, ast.Expr, ast.Return, ast.Delete))
        }
        self._share_with(first or self)
        self.modules = [name for name, _, _ in self.imports]

        postponed = any(getattr(node, "module", "") == "__future__" for node in [*selection.module, *selection.body])
        self._flags = __future__.annotations.compiler_flag if postponed else 0
        instrumenter = Instrumenter(outline.statement_numbers, outline.function_numbers, outline.statements)
        instrumenter.is_compared = bool(target)
        self.conditions = instrumenter.conditions
        self.fragment = self._compile(restore_enclosure(instrumenter.fragment(selection.body), selection.scopes))
        self.definitions: dict[ast.stmt, CodeType] = {}
        for node in definitions:
            try:
                self.definitions[node] = self._compile(instrumenter.definition(node))
            except SyntaxError:
                if not selection.body and node in roots:
                    raise

    @property
    def mark_count(self) -> int:
        """A run marks each statement, and then each way that a part of a condition can go."""
        return len(self.outline.statements) + 2 * self.conditions.parts

    def describe(self) -> Message:
        functions = [{"name": each["name"], "statement": each["statement"]} for each in self.outline.functions]
        parts: Message = {"statements": self.outline.statements, "functions": functions, "literals": self.literals}
        parts["conditions"] = self.conditions.found
        own = self.outline.functions[self.target]["name"].rpartition(".")[2] if self.target is not None else ""
        parts["editedBeside"] = [name for name in self._edited if name != own]
        parts["inlined"] = self._inlined
        parts["wrapping"] = self._wrapping()
        return {**parts, "target": self.target, "parameters": self.parameters, "compiled": self._compiled}

    def _sketch(self, selection: Selection, definitions: list[ast.stmt], target: ast.stmt | None) -> None:
        """It is made before the statements are instrumented."""
        sketch, scopes = Sketch(self.outline, selection.lines, target), selection.scopes
        around = [
            each
            for scope in scopes
            for each in sketch.around(scope, self._owner(selection) if scope in scopes[1:2] else None)
        ]
        self.sketch: Message = {"fragment": around + sketch.block(selection.body)}
        self.sketch["definitions"] = [
            {"names": self.surroundings.names_given_by(node), "piece": each}
            for node in definitions
            for each in sketch.block([node])
        ]
        self.members = sketch.expressions.members

    def _wrapping(self) -> list[int] | None:
        """The statements of the decorators that the edit bears on, if all of those are plain wrappers."""
        signs = self.signs
        is_edited = signs.is_redecorated or signs.is_reannotated
        found = [each for name, each in self._wrappers.items() if name in signs.one_sided_decorators or not is_edited]
        is_reordered = signs.is_redecorated and not signs.one_sided_decorators
        return None if is_reordered or None in found else [number for each in found for number in each or ()]

    def _note_bindings(self, selection: Selection, target: list[Any], first: Program | None) -> None:
        self._first = first
        found = (node for node in selection.module if isinstance(node, (ast.Import, ast.ImportFrom)))
        self._file_imports = [getattr(node, "module", None) or node.names[0].name for node in found]
        self._is_whole_module = any(isinstance(node, (ast.Import, ast.ImportFrom)) for node in selection.module)
        # An import that has left a function may have gone to a part of the module that was not given.
        body = target[-1].body if target else []
        imports = [node for node in walk_scope(body) if isinstance(node, (ast.Import, ast.ImportFrom))]
        self._bound = set(self.surroundings.module) | (bound_names(body) - bound_names(list(imports)))

    def _share_with(self, first: Program) -> None:
        """What both versions go by as they construct a value, so that both get the same."""
        # A very large integer is planned as text, and would fit in no array or column.
        literals = [each["value"] for each in (*first.literals, *self.literals) if "value" in each]
        self.shared_literals: list[Any] = list(dict.fromkeys(literals))
        self.shared_class_names: list[str] = [name for name in first._class_names if name in self._class_names]
        self.all_words: set[str] = self.words | first.words
        self.one_sided_words: set[str] = self._defined.keys() ^ first._defined.keys()
        self.sources: tuple[str, ...] = tuple(dict.fromkeys([*first._sources, *self._sources]))
        self.file_texts = f"{first._text}\n{self._text}"
        self.all_text = "\n".join([*self.sources, *(f"import {name}" for name in self._file_imports)])
        self.answering_methods: set[str] = self._answering | first._answering
        self.changing_methods: set[str] = self._changing | first._changing
        self._edited = [name for name, each in self._defined.items() if first._defined.get(name) != each]
        self.signs: EditSigns = EditSigns(first._header, self._header, self.all_text)
        # They are those of the first version, as the real module is of the last.
        first.redefined_classes = {name for name, each in first._fields.items() if self._fields.get(name) != each}
        for name in _SHARED:
            setattr(first, name, getattr(self, name))

    def _note_classes(self, statements: list[ast.stmt]) -> None:
        nodes = [node for each in statements for node in ast.walk(each)]
        self._sources = [ast.unparse(each) for each in statements]
        self._defined: dict[str, list[str]] = {}
        for node in (each for each in nodes if isinstance(each, Function)):
            self._defined.setdefault(node.name, []).append(ast.dump(node))
        self._changing, self._answering = changing_methods(statements), answering_methods(statements)
        self._fields: dict[str, list[str]] = {
            node.name: [ast.dump(each) for each in node.body if not isinstance(each, (*Function, ast.Expr))]
            for node in nodes
            if isinstance(node, ast.ClassDef)
        }
        self.redefined_classes: set[str] = set()

    def has_lost(self, name: str) -> bool:
        """Whether an edit left this name undefined. Inventing it would hide the NameError that the edit brought."""
        first = self._first
        if name in self.surroundings.module or self.surroundings.star_imports:
            return False
        if self._is_complete or first is None:
            return self._is_complete
        return name in first._bound or (self._is_whole_module and name not in first.words)

    def _note_callers(self, function: Any, first: Program | None) -> None:
        """Every version is called as the first one is, with its own names for the parameters."""
        own = signature_of(function.args)
        self.parameter_names = {key: each.key for key, each in zip(self.parameters, own)}
        is_method = self.outline.functions[self.target or 0]["isMethod"] and bool(own) and own[0].passing != "*"
        self.receiver = self.parameters[0] if is_method else None
        self.signature: list[Parameter] = first.signature if first else own[is_method:]
        known = {each.key for each in self.signature}
        optional = [key for key, each in zip(self.parameters, own) if each.is_optional and each.passing != "/"]
        self.added_parameters = [key for key in optional if key not in known]
        if first:
            first.added_parameters = self.added_parameters

    def _compile(self, tree: ast.Module) -> CodeType:
        return compile(tree, self.filename, "exec", self._flags, dont_inherit=True)  # type: ignore[no-any-return]

    def _owner(self, selection: Selection) -> str | None:
        """The top-level class that the fragment's `self` belongs to."""
        outer = selection.scopes[0] if len(selection.scopes) > 1 else None
        return outer.name if isinstance(outer, ast.ClassDef) else None

    def _survey(self, statements: list[ast.stmt]) -> None:
        self.imports: list[tuple[str, int, list[str]]] = []
        self.literals: list[Message] = []
        self.changes_objects = self.uses_yields = False
        self.words: set[str] = set()
        self.shadowed_builtins: set[str] = set()
        for node in (each for statement in statements for each in ast.walk(statement)):
            word = getattr(node, "attr", None) or getattr(node, "id", None) or getattr(node, "name", None)
            word = getattr(node, "arg", None) if isinstance(node, ast.keyword) else word
            word = node.value if isinstance(node, ast.Constant) else word
            if isinstance(word, str):
                self.words.add(word)
            self.uses_yields |= isinstance(node, ast.Assign) and isinstance(node.value, ast.Yield)
            if isinstance(node, ast.Constant):
                if type(node.value) in (int, float) or (type(node.value) is str and 0 < len(node.value) <= 30):
                    if (
                        (plan := plan_of(node.value))
                        and plan not in self.literals
                        and len(self.literals) < _MOST_LITERALS
                    ):
                        self.literals.append(plan)
            elif isinstance(node, ast.Attribute):
                self.changes_objects |= not isinstance(node.ctx, ast.Load)
                # As in `type.name` or `input.shape`, which the builtin of that name does not have.
                owner = getattr(node.value, "id", "")
                if owner in _OFTEN_SHADOWED and not hasattr(getattr(builtins, owner), node.attr):
                    self.shadowed_builtins.add(owner)
            elif isinstance(node, ast.Name):
                self.changes_objects |= node.id in ("setattr", "delattr", "vars")
            elif isinstance(node, ast.Import):
                self.imports += [(alias.name, 0, []) for alias in node.names]
            elif isinstance(node, ast.ImportFrom):
                self.imports.append((node.module or "", node.level, [alias.name for alias in node.names]))


def _select(source: Message) -> tuple[Selection, list[ast.stmt]]:
    """A function is run by way of its module, or as a fragment if it lies inside another function."""
    selection = Selection(source["text"], source.get("selection"))
    if not (name := source.get("function")):
        return selection, []
    selection.module, selection.body = selection.body, []
    target = find_function(selection.module, name, source.get("line"))
    if not target:
        raise NoSuchFunction(name)
    if any(isinstance(scope, Function) for scope in target[:-1]):
        target[-1] = copy.deepcopy(target[-1])
        selection.scopes, selection.body = target[:-1], target[-1:]
    return selection, target


def _own_asserts(source: Message) -> Message | None:
    place = (source.get("function"), source.get("line"))
    return next((each for each in source.get("asserts", ()) if (each["function"], each["line"]) == place), None)


def _pinned_expressions(source: Message) -> list[ast.stmt]:
    """One that does not parse is reported by the run that needs it."""
    found: list[ast.stmt] = []
    asserts = _own_asserts(source) or {"before": [], "after": []}
    for text in [*source.get("pins", {}).values(), *asserts["before"], *asserts["after"]]:
        with contextlib.suppress(SyntaxError, ValueError):
            found += ast.parse(text.strip()).body
    return found


def _parameter_keys(function: Any, first: Program | None) -> list[str]:
    names = [each.arg for each in parameters_of(function.args)]
    earlier = first.parameters if first else []
    renamed = {new: old for new, old in zip(names, earlier) if new not in earlier and old not in names}
    return [renamed.get(name, name) for name in names]


def _place_of(path: str) -> tuple[str, str, str]:
    """The folder from which a file is imported, its module's name and its package's."""
    folder, name = os.path.split(os.path.splitext(path)[0])
    packages: list[str] = []
    while os.path.isfile(os.path.join(folder, "__init__.py")) and os.path.dirname(folder) != folder:
        folder, package = os.path.split(folder)
        packages.insert(0, package)
    return folder, ".".join(packages + [name] * (name != "__init__")), ".".join(packages)
