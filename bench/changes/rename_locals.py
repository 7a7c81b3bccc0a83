"""Reads a module on standard input, and prints it with the local variables of some of its functions renamed."""

from __future__ import annotations

import ast
import sys

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
SEES_NAMES = {"locals", "vars", "eval", "exec"}


def main(every: int) -> None:
    source = sys.stdin.buffer.read()
    lines, tree = source.split(b"\n"), ast.parse(source)
    members = [each for node in tree.body for each in (node.body if isinstance(node, ast.ClassDef) else [node])]
    renamings = [names for each in members if isinstance(each, FUNCTIONS) and (names := renamable(each))]
    places = {(name.lineno, name.end_col_offset or 0) for names in renamings[::every] for name in names}
    for line, column in sorted(places, reverse=True):
        lines[line - 1] = lines[line - 1][:column] + b"_value" + lines[line - 1][column:]
    sys.stdout.buffer.write(b"\n".join(lines))


def renamable(function: ast.FunctionDef | ast.AsyncFunctionDef) -> list[ast.Name]:
    """Every use of the variables that only assignments bind, in a function with no inner scope that could differ."""
    nodes = [node for statement in function.body for node in ast.walk(statement)]
    names = [node for node in nodes if isinstance(node, ast.Name)]
    used = {name.id for name in names}
    if used & SEES_NAMES or any(isinstance(node, (*FUNCTIONS, ast.ClassDef, ast.Global)) for node in nodes):
        return []
    kept = {node.arg for node in ast.walk(function) if isinstance(node, ast.arg)}
    for node in nodes:
        kept |= {getattr(node, field, None) or "" for field in ("name", "asname", "rest")}
        # Older Pythons do not say truly where the names in an f-string are.
        if isinstance(node, ast.JoinedStr):
            kept |= {each.id for each in ast.walk(node) if isinstance(each, ast.Name)}
    bound = {name.id for name in names if isinstance(name.ctx, ast.Store) and f"{name.id}_value" not in used} - kept
    return [name for name in names if name.id in bound]


if __name__ == "__main__":
    main(int(sys.argv[1]))
