"""Copies packages and the standard library, without tests, to a folder, and prints harmless edits to their classes."""

from __future__ import annotations

import ast
import json
import re
import shutil
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

# A class that looks at its own fields by name, or makes instances without its constructor, may mind any of these edits.
_INTROSPECTS = re.compile(r"__dict__|vars\(|__slots__|__new__|__reduce|__[gs]etstate__|__[gs]etattr|copy\(self")
_MOST_LINES = 700
_MOST_USERS = 6
Change = tuple[Any, str]


def copy_sources(packages: Path, target: Path) -> None:
    for marker in sorted(packages.glob("*/__init__.py")):
        # Native code does not load from a copy, and installers are of no interest.
        if not any(marker.parent.rglob("*.so")) and not re.match(r"pip|setuptools|pkg_|_distutils", marker.parent.name):
            left_out = shutil.ignore_patterns("__pycache__", "test*", "*_test.py")
            shutil.copytree(marker.parent, target / marker.parent.name / marker.parent.name, ignore=left_out)
    (target / "standard").mkdir(parents=True)
    for module in Path(ast.__file__).parent.glob("[a-z]*.py"):
        shutil.copyfile(module, target / "standard" / f"own_{module.name}")
    for project in target.iterdir():
        (project / "pyproject.toml").touch()


def changed(text: str, changes: list[Change]) -> str:
    lines = [line.encode() for line in text.splitlines(keepends=True)]
    for node, new in sorted(changes, key=lambda each: (each[0].lineno, each[0].col_offset), reverse=True):
        before, after = lines[node.lineno - 1][: node.col_offset], lines[node.end_lineno - 1][node.end_col_offset :]
        lines[node.lineno - 1 : node.end_lineno] = [before + new.encode() + after]
    return b"".join(lines).decode()


def uses_of(owner: ast.AST, name: str) -> list[Any]:
    members = (each for each in ast.walk(owner) if isinstance(each, ast.Attribute))
    return [each for each in members if each.attr == name and getattr(each.value, "id", "") == "self"]


def field_edits(text: str, owner: ast.ClassDef, words: Counter[str]) -> Iterator[tuple[str, str, str]]:
    methods = [each for each in owner.body if isinstance(each, (ast.FunctionDef, ast.AsyncFunctionDef))]
    for start in (each for each in methods if each.name == "__init__"):
        for step in (each for each in start.body if isinstance(each, ast.Assign) and len(each.targets) == 1):
            name = getattr(step.targets[0], "attr", "")
            uses = uses_of(owner, name)
            users = [each for each in methods if uses_of(each, name)]
            is_deleted = any(isinstance(each.ctx, ast.Del) for each in uses)
            if (
                re.match("_[a-z]", name)
                and words[name] == len(uses)
                and 1 < len(users) <= _MOST_USERS
                and not is_deleted
            ):
                yield "a private field renamed", name, changed(text, [(each, f"self.{name}_now") for each in uses])
                if min(
                    each.lineno for each in uses_of(start, name)
                ) == step.lineno and "self." + name not in ast.unparse(step.value):
                    boxed = [(each, f"self.{name}[0]") for each in uses if each is not step.targets[0]]
                    yield (
                        "a private field kept in a list",
                        name,
                        changed(text, [*boxed, (step.value, f"[({ast.unparse(step.value)})]")]),
                    )


def helper_edits(text: str, owner: ast.ClassDef, words: Counter[str]) -> Iterator[tuple[str, str, str]]:
    """Of a helper that is one expression, and is given only names and constants."""
    for helper in (each for each in owner.body if isinstance(each, ast.FunctionDef) and not each.decorator_list):
        body = helper.body[ast.get_docstring(helper) is not None :]
        result = body[0].value if len(body) == 1 and isinstance(body[0], ast.Return) else None
        names, uses = [each.arg for each in helper.args.args[1:]], uses_of(owner, helper.name)
        calls = [each for each in ast.walk(owner) if isinstance(each, ast.Call) and each.func in uses]
        if not (result and re.match("_[a-z]", helper.name) and 0 < len(calls) == words[helper.name] - 1 <= _MOST_USERS):
            continue
        plain = all(len(call.args) == len(names) and not call.keywords for call in calls)
        plain &= all(isinstance(each, (ast.Name, ast.Constant)) for call in calls for each in call.args)
        has_scope = any(isinstance(each, (ast.Lambda, ast.comprehension, ast.JoinedStr)) for each in ast.walk(result))
        if plain and not (
            has_scope
            or helper.args.kwonlyargs
            or helper.args.vararg
            or helper.args.kwarg
            or uses_of(helper, helper.name)
        ):
            inlined = [(call, f"({substituted(result, dict(zip(names, call.args, strict=True)))})") for call in calls]
            yield "a helper inlined", helper.name, changed(text, [*inlined, (helper, "")])


def substituted(expression: ast.expr, given: dict[str, ast.expr]) -> str:
    class Substitution(ast.NodeTransformer):
        def visit_Name(self, node: ast.Name) -> ast.expr:
            return given.get(node.id, node)

    return ast.unparse(Substitution().visit(ast.parse(ast.unparse(expression))))


def edits_in(folder: Path, root: Path) -> Iterator[dict[str, str]]:
    """For each file, the first edit of each kind. A name that anything else in the package mentions is left alone."""
    texts = {path: path.read_text(errors="replace") for path in sorted(folder.rglob("*.py"))}
    everywhere = Counter(word for text in texts.values() for word in re.findall(r"\b_\w+", text))
    own = {name for text in texts.values() for name in re.findall(r"class (\w+)", text)}
    # A base from the standard library may use a field of the same name.
    standard = Counter(word for path in root.glob("standard/*.py") for word in re.findall(r"\b_\w+", path.read_text()))
    for path, text in texts.items():
        if text.count("\n") > _MOST_LINES or "test_" in path.name or "\f" in text:
            continue
        words = Counter(re.findall(r"\b_\w+", text)) if folder.name == "standard" else everywhere
        found: dict[str, dict[str, str]] = {}
        for owner in (each for each in ast.parse(text).body if isinstance(each, ast.ClassDef)):
            is_heir = any(ast.unparse(base).rpartition(".")[2] not in own for base in owner.bases)
            known = words + standard if is_heir and folder.name != "standard" else words
            edits = [*field_edits(text, owner, known), *helper_edits(text, owner, known)]
            for method, name, new in () if _INTROSPECTS.search(ast.unparse(owner)) else edits:
                place = {"file": path.relative_to(root).as_posix(), "what": f"{owner.name}.{name}"}
                found.setdefault(method, {"method": method, **place, "old": text, "new": new})
        yield from found.values()


if __name__ == "__main__":
    destination = Path(sys.argv[2])
    copy_sources(Path(sys.argv[1]), destination)
    json.dump([edit for folder in sorted(destination.iterdir()) for edit in edits_in(folder, destination)], sys.stdout)
