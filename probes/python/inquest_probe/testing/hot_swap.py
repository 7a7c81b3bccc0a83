"""Puts an edited function into a process that has already imported the original."""

from __future__ import annotations
import __future__

import ast
import gc
import sys
import tokenize
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from types import CodeType, FunctionType, ModuleType

from ..overlay import Overlay
from ..project import Project


@dataclass
class _Original:
    lines: list[str]
    tree: ast.Module
    functions: list[FunctionType]


class HotSwap:
    def __init__(self, project: Project, overlay: Overlay) -> None:
        self._project = project
        self._overlay = overlay
        self._originals: dict[str, _Original] = {}
        self._functions: list[FunctionType] | None = None

    def plan(self, path: str, text: str) -> list[tuple[FunctionType, CodeType]] | None:
        """The code to give each live function, or None if the edit reaches beyond one function's body.

        Only that function is compiled, since a large module takes longer to compile than a test takes to run.
        """
        if not path.endswith(".py"):
            return None
        try:
            original = self._original(path)
        except (SyntaxError, ValueError, OSError):
            # `tokenize` refuses some files that Python runs, such as one with an accent in its coding line.
            return None
        old, new = original.lines, text.split("\n")
        first = next((index for index, (a, b) in enumerate(zip(old, new)) if a != b), min(len(old), len(new)))
        kept = 0
        while kept < min(len(old), len(new)) - first and old[-1 - kept] == new[-1 - kept]:
            kept += 1
        found = _enclosing_function(original.tree, first + 1, max(len(old) - kept, first + 1), [])
        if found is None:
            return None
        node, classes = found
        start = min([node.lineno, *(decorator.lineno for decorator in node.decorator_list)])
        live = [each for each in original.functions if each.__code__.co_firstlineno == start]
        live = [each for each in live if each.__code__.co_name == node.name]
        if not live:
            return []
        body = new[start - 1 : (node.end_lineno or start) + len(new) - len(old)]
        code = _compile_alone(body, start, node, classes, live[0].__code__)
        if code is None or code.co_freevars != live[0].__code__.co_freevars:
            return None
        # Closures made at import, such as a decorator's wrapper, hold the inner functions' code already.
        inner = {(a.co_firstlineno, a.co_name): b for a, b in zip(_walk(live[0].__code__), _walk(code))}
        swaps = [
            (each, inner.get((each.__code__.co_firstlineno, each.__code__.co_name))) for each in original.functions
        ]
        return [(each, new) for each, new in swaps if new and new.co_freevars == each.__code__.co_freevars]

    def plan_constant(self, path: str, text: str) -> Callable[[], None] | None:
        """What gives a module's constant its edited value, there and wherever it was imported by name.

        None unless the edit is to one literal assignment. Whatever the load has worked out from it stays as it was.
        """
        try:
            old = self._original(path).tree.body if path.endswith(".py") else []
        except (SyntaxError, ValueError, OSError):
            return None
        new = ast.parse(text).body if old else []
        edited = [b for a, b in zip(old, new) if ast.dump(a) != ast.dump(b)]
        node = edited[0] if len(edited) == 1 and len(old) == len(new) else None
        if not isinstance(node, (ast.Assign, ast.AnnAssign)) or node.value is None:
            return None
        target = node.targets[0] if isinstance(node, ast.Assign) else node.target
        try:
            value = ast.literal_eval(node.value)
        except (ValueError, TypeError):
            return None
        scopes = [vars(module) for module in list(sys.modules.values()) if type(module) is ModuleType]
        files = [(scope, self._project.own_path(scope.get("__file__") or "")) for scope in scopes]
        home = next((scope for scope, file in files if file == path), {})
        if not isinstance(target, ast.Name) or target.id not in home:
            return None
        name = target.id
        holders = [scope for scope, file in files if file and name in scope and scope[name] is home[name]]

        def rebind() -> None:
            for scope in holders:
                scope[name] = value

        return rebind

    def _original(self, path: str) -> _Original:
        if self._functions is None:
            self._functions = [each for each in gc.get_objects() if type(each) is FunctionType]
        if path not in self._originals:
            text = self._overlay.text_of(path)
            if text is None:
                with tokenize.open(path) as file:
                    text = file.read()
            own = [each for each in self._functions if self._project.own_path(each.__code__.co_filename) == path]
            self._originals[path] = _Original(text.split("\n"), ast.parse(text), own)
        return self._originals[path]


def _enclosing_function(
    node: ast.AST, first: int, last: int, classes: list[ast.ClassDef]
) -> tuple[ast.FunctionDef | ast.AsyncFunctionDef, list[ast.ClassDef]] | None:
    for child in ast.iter_child_nodes(node):
        if isinstance(child, (ast.stmt, ast.ExceptHandler)) and child.lineno <= first <= (child.end_lineno or 0):
            if isinstance(child, (ast.FunctionDef, ast.AsyncFunctionDef)):
                in_body = first >= child.body[0].lineno > child.lineno and last <= (child.end_lineno or 0)
                return (child, classes) if in_body else None
            return _enclosing_function(
                child, first, last, [*classes, child] if type(child) is ast.ClassDef else classes
            )
    return None


def _compile_alone(
    lines: list[str],
    start: int,
    node: ast.FunctionDef | ast.AsyncFunctionDef,
    classes: list[ast.ClassDef],
    old: CodeType,
) -> CodeType | None:
    """Compiles a function on its own lines, inside its class, which private names and `super()` depend on."""
    header = [f"class {classes[-1].name}:" if classes else "if True:"] if node.col_offset else []
    source = "\n".join([""] * (start - 1 - len(header)) + header + lines)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        statements = ast.parse(source).body
        # Whatever an edit adds after the function's end would be left out.
        if len(statements) > 1 or (header and len(getattr(statements[0], "body", ())) > 1):
            return None
        module = compile(source, old.co_filename, "exec", old.co_flags & __future__.annotations.compiler_flag, True)
    return next((code for code in _walk(module) if (code.co_name, code.co_firstlineno) == (node.name, start)), None)


def _walk(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _walk(constant)
