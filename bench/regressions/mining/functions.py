"""Finding the functions that differ between two releases, and putting one back."""

import ast
import copy
import re
import warnings
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

_Definition = ast.FunctionDef | ast.AsyncFunctionDef


@dataclass(frozen=True)
class Function:
    """A top-level function or a method. Its lines include the decorators."""

    start_line: int
    end_line: int
    source: str
    node: _Definition


def changed_functions(old_file: Path, new_file: Path) -> list[str]:
    """Name the functions of both files that differ in more than docstrings and annotations."""
    if not old_file.exists() or old_file.read_bytes() == new_file.read_bytes():
        return []
    try:
        old, new = read_functions(old_file), read_functions(new_file)
    except (SyntaxError, UnicodeDecodeError):
        return []
    edited = (name for name in new if name in old and old[name].source != new[name].source)
    return [name for name in edited if _behaviour(old[name].node) != _behaviour(new[name].node)]


def revert_function(old_file: Path, new_file: Path, name: str) -> bytes:
    """Return the new file's contents with one function as the old file had it."""
    old, new = read_functions(old_file)[name], read_functions(new_file)[name]
    lines = _lines(new_file)
    lines[new.start_line - 1 : new.end_line] = [old.source]
    return "".join(lines).encode()


def read_functions(file: Path) -> dict[str, Function]:
    """Return a file's functions by qualified name, without the names that it defines twice."""
    lines = _lines(file)
    with warnings.catch_warnings(action="ignore"):
        definitions = list(_definitions(ast.parse(file.read_bytes()).body, ""))
    counts = Counter(name for name, _ in definitions)
    functions = {}
    for name, node in definitions:
        if counts[name] == 1:
            start = min(part.lineno for part in (node, *node.decorator_list))
            end = node.end_lineno or start
            source = "".join(lines[start - 1 : end])
            functions[name] = Function(start, end, source if source.endswith("\n") else source + "\n", node)
    return functions


def _definitions(body: list[ast.stmt], prefix: str) -> Iterator[tuple[str, _Definition]]:
    for node in body:
        if isinstance(node, ast.ClassDef):
            yield from _definitions(node.body, f"{prefix}{node.name}.")
        elif isinstance(node, _Definition):
            if not any(ast.unparse(decorator).endswith("overload") for decorator in node.decorator_list):
                yield prefix + node.name, node


def _behaviour(definition: _Definition) -> str:
    stripped = copy.deepcopy(definition)
    for node in ast.walk(stripped):
        if isinstance(node, _Definition | ast.ClassDef) and ast.get_docstring(node) is not None:
            del node.body[0]
        if isinstance(node, _Definition):
            node.returns = None
        elif isinstance(node, ast.arg):
            node.annotation = None
        elif isinstance(node, ast.AnnAssign):
            node.annotation = ast.Constant(None)
        elif isinstance(node, ast.Constant):
            node.kind = None
    return ast.dump(stripped)


def _lines(file: Path) -> list[str]:
    # Unlike Python's parser, str.splitlines also breaks at form feeds.
    return re.findall(r"[^\n]*\n|[^\n]+", file.read_bytes().decode())
