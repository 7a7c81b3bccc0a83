"""What the two versions of a function differ in, where that calls for a run of a special kind."""

from __future__ import annotations

import ast
import re
from typing import Any

from .selection import Function, dotted_name, is_docstring, parameters_of

_PATH_WORDS = re.compile(r"\b(Path|pathlib)\b")
_GUARD_WORDS = re.compile(r"lock|mutex|semaphore|condition|acquire|atomic", re.IGNORECASE)


class Header:
    """It is read before the function is instrumented."""

    def __init__(self, function: Any) -> None:
        self.decorators = [ast.unparse(each) for each in function.decorator_list]
        self._annotations = {each.arg: each.annotation for each in parameters_of(function.args)}
        self.annotations = [each and ast.unparse(each) for each in (*self._annotations.values(), function.returns)]
        self.text = ast.unparse(function)
        self.loops_over_set = _loops_over_set(function)
        self.steps = _reads_and_commands(function)

    def iterables(self) -> set[str]:
        """The parameters that may be given an iterator."""
        return {
            name
            for name, each in self._annotations.items()
            if each and re.match(r"\W*(\w+\.)?Iterable\b", ast.unparse(each))
        }


class EditSigns:
    def __init__(self, old: Header | None, new: Header | None, text: str) -> None:
        self.one_sided_decorators = sorted({*old.decorators} ^ {*new.decorators}) if old and new else []
        self.is_redecorated = bool(old and new and old.decorators != new.decorators)
        self.is_reannotated = bool(old and new and new.decorators and old.annotations != new.annotations)
        self.is_cached_on_one_side = any("cache" in each for each in self.one_sided_decorators)
        self.has_one_sided_paths = bool(
            old and new and bool(_PATH_WORDS.search(old.text)) != bool(_PATH_WORDS.search(new.text))
        )
        self.mentions_guards = bool(old and _GUARD_WORDS.search(text))
        self.is_ordered_by_chance = bool(old and old.loops_over_set)
        self.iterables = old.iterables() if old else set()
        self.moved_reads = _moved_reads(old.steps, new.steps) if old and new else set()


def _loops_over_set(function: Any) -> bool:
    nodes: list[Any] = list(ast.walk(function))
    assigned = {getattr(each.targets[0], "id", ""): each.value for each in nodes if isinstance(each, ast.Assign)}
    looped = (assigned.get(getattr(each.iter, "id", "?"), each.iter) for each in nodes if hasattr(each, "iter"))
    return any(map(_is_set, looped))


def _is_set(node: Any) -> bool:
    if isinstance(node, ast.BinOp):
        return isinstance(node.op, (ast.BitAnd, ast.BitOr, ast.BitXor, ast.Sub))
    return isinstance(node, (ast.Set, ast.SetComp)) or dotted_name(getattr(node, "func", None)) in ("set", "frozenset")


def _reads_and_commands(function: Any) -> list[tuple[str, str, bool]]:
    """In the order of the text: each member's owner and name, and whether it is called as a statement."""
    nodes: list[Any] = list(ast.walk(function))
    values = (each.value for each in nodes if isinstance(each, ast.Expr))
    calls = (each.value if isinstance(each, ast.Await) else each for each in values)
    commands: dict[Any, Any] = {each.func: each for each in calls if isinstance(each, ast.Call)}
    members = [each for each in nodes if isinstance(each, ast.Attribute) and isinstance(each.ctx, ast.Load)]
    # A command acts once its arguments have been read.
    members.sort(key=lambda each: (commands.get(each, each).end_lineno, commands.get(each, each).end_col_offset))
    return [(dotted_name(each.value) or "", each.attr, each in commands) for each in members]


def _moved_reads(old: list[tuple[str, str, bool]], new: list[tuple[str, str, bool]]) -> set[str]:
    """The slots of what each version reads once, on either side of a command to the same object.

    Where one version asks less often, its author takes the answer to stay, and so do the runs.
    """

    def commands_before(steps: list[tuple[str, str, bool]], read: tuple[str, str, bool]) -> set[str]:
        return {name for owner, name, is_command in steps[: steps.index(read)] if is_command and owner == read[0]}

    shared = {name for _, name, is_command in set(old) & set(new) if is_command}
    reads = (each for each in old if each[0] and not each[2] and old.count(each) == new.count(each) == 1)
    moved = [each[1] for each in reads if (commands_before(old, each) ^ commands_before(new, each)) & shared]
    return {slot for name in moved for slot in (f".{name}", f"{name}()")}


def wrapper_statements(definitions: list[ast.stmt], numbers: dict[ast.AST, int]) -> list[int] | None:
    """Those of a decorator that is a plain wrapper in this file. Any other may do more than a call shows."""
    function = definitions[-1] if definitions else None
    if not isinstance(function, Function):
        return None
    is_plain = all(isinstance(part, (*Function, ast.Return)) or is_docstring(part) for part in function.body)
    return [numbers[node] for node in ast.walk(function) if node in numbers] if is_plain else None
