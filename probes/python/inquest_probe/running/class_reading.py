"""What the source of a module says of its classes, before any of them has run."""

from __future__ import annotations

import ast
from typing import Any

from .selection import Function, dotted_name

_PLAIN = (str, bytes, list, tuple, dict, set, int, float)
_CHANGING = {*"append appendleft extend insert add update setdefault sort remove discard pop popleft popitem".split()}
_CHANGING |= {*"clear move_to_end write put heappush heappop".split()}


def private_fields(module: list[ast.stmt]) -> list[str]:
    """In the order of their first use."""
    nodes = [node for statement in module for node in ast.walk(statement) if isinstance(node, ast.Attribute)]
    return list(dict.fromkeys(node.attr for node in nodes if node.attr[0] == "_" and not node.attr.endswith("__")))


def renamed_fields(old: list[str], new: list[str], old_text: str) -> dict[str, str]:
    """By its new name, each private field that has taken the place of another all through the module."""
    gone, come = [each for each in old if each not in new], [each for each in new if each not in old]
    # A name that is also in quotes may be looked up by it.
    is_quoted = any(f"{quote}{each}{quote}" in old_text for each in gone for quote in "'\"")
    return dict(zip(come, gone)) if len(gone) == len(come) and not is_quoted else {}


def changing_methods(definitions: list[ast.stmt]) -> set[str]:
    """Those that may alter their object, themselves or through another."""
    methods = [node for each in definitions for node in ast.walk(each) if isinstance(node, Function)]
    found: set[str] = set()
    for _ in range(2):
        found |= {each.name for each in methods if any(_alters(node, found) for node in ast.walk(each))}
    return found


def answering_methods(definitions: list[ast.stmt]) -> set[str]:
    methods = [node for each in definitions for node in ast.walk(each) if isinstance(node, Function)]
    return {
        each.name for each in methods if any(isinstance(node, ast.Return) and node.value for node in ast.walk(each))
    }


def _alters(node: Any, known: set[str]) -> bool:
    if isinstance(node, ast.Call):
        return (dotted_name(node.func) or getattr(node.func, "attr", "")).rpartition(".")[2] in _CHANGING | known
    return isinstance(node, (ast.Attribute, ast.Subscript)) and not isinstance(node.ctx, ast.Load)


def likely_classes(function: Any, module: dict[str, list[ast.stmt]]) -> list[str]:
    """The module's names that may give the class of a parameter that is used as an object, and has no annotation."""
    given = [*function.args.posonlyargs, *function.args.args, *function.args.kwonlyargs]
    bare = {each.arg for each in given if each.annotation is None} - {"self", "cls"}
    own = {each.id for each in ast.walk(function) if isinstance(each, ast.Name) and isinstance(each.ctx, ast.Store)}
    reads = (each for each in ast.walk(function) if isinstance(each, ast.Attribute))
    members = {each.attr for each in reads if getattr(each.value, "id", "") in (bare | own if bare else ())}
    members = {name for name in members if not any(hasattr(kind, name) for kind in _PLAIN)}
    names = []
    for name, (node, *_) in module.items() if members else ():
        words = {getattr(each, field, None) for each in ast.walk(node) for field in ("attr", "name", "id")}
        is_imported = isinstance(node, (ast.Import, ast.ImportFrom)) and (name[0].isupper() or name == "models")
        if is_imported or (isinstance(node, ast.ClassDef) and words & members):
            names.append(name)
    return names
