"""Finds the code to give a loaded module's functions, so that it acts as if it had been loaded with another text."""

from __future__ import annotations

import ast
import gc
from collections.abc import Iterator
from types import CodeType, FunctionType
from typing import Union

_Function = Union[ast.FunctionDef, ast.AsyncFunctionDef]
_Key = tuple[str, int]


class LoadedFile:
    def __init__(self, text: str, filename: str) -> None:
        self._tree = ast.parse(text)
        self._live = [
            each for each in gc.get_objects() if type(each) is FunctionType and each.__code__.co_filename == filename
        ]

    def may_become(self, tree: ast.Module, ran: set[int], changed: tuple[list[int], list[int]]) -> bool:
        """Only the bodies of functions may differ, and none whose first line `ran` while loading."""
        if _skeleton(self._tree) != _skeleton(tree):
            return False
        for pair in zip(_outermost(self._tree), _outermost(tree)):
            spans = [range(each.lineno, (each.end_lineno or 0) + 1) for each in pair]
            is_marked = any(line in span for span, lines in zip(spans, changed) for line in lines)
            if pair[0].lineno in ran and (is_marked or ast.dump(pair[0]) != ast.dump(pair[1])):
                return False
        return True

    def swaps(self, tree: ast.Module, module: CodeType) -> list[tuple[FunctionType, CodeType]] | None:
        codes = {(each.co_name, each.co_firstlineno): each for each in reversed(list(_walk(module)))}
        now = {_key(old): codes.get(_key(new)) for old, new in zip(_outermost(self._tree), _outermost(tree))}
        found = [(each, now.get((each.__code__.co_name, each.__code__.co_firstlineno))) for each in self._live]
        swaps = [(function, code) for function, code in found if code]
        return swaps if all(each.__code__.co_freevars == code.co_freevars for each, code in swaps) else None


def _key(function: _Function) -> _Key:
    return function.name, min([function.lineno, *(each.lineno for each in function.decorator_list)])


def _outermost(node: ast.AST) -> Iterator[_Function]:
    for child in ast.iter_child_nodes(node):
        if isinstance(child, (ast.FunctionDef, ast.AsyncFunctionDef)):
            yield child
        elif not isinstance(child, ast.expr):
            yield from _outermost(child)


def _skeleton(tree: ast.Module) -> str:
    """A decorator may have read a function's docstring, or asked whether it is a generator."""
    functions = list(_outermost(tree))
    bodies = [each.body for each in functions]
    try:
        for each in functions:
            yields = any(isinstance(node, (ast.Yield, ast.YieldFrom)) for node in ast.walk(each))
            each.body = [ast.Expr(ast.Constant(f"{yields} {ast.get_docstring(each)}"))]
        return ast.dump(tree)
    finally:
        for each, body in zip(functions, bodies):
            each.body = body


def _walk(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _walk(constant)
