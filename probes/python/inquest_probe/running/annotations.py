"""Reads an annotation into the declarations of engine/languages/uses/sketch.ts."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from ..channel import Message
from .plans import plan_of, written_value
from .selection import dotted_name
from .slots import ARRAY, TYPES

_ALIASES = {
    **dict.fromkeys(("Sequence", "MutableSequence", "Iterable", "Collection", "List"), "list"),
    **dict.fromkeys(("Mapping", "MutableMapping", "Dict"), "dict"),
    **dict.fromkeys(("AbstractSet", "Set", "FrozenSet", "frozenset"), "set"),
    "Tuple": "tuple",
    "Text": "str",
    "AnyStr": "str",
    "Number": "int",
    "Integral": "int",
    "Real": "float",
    **{name: name for name in TYPES},
}
_WRAPPERS = {"Annotated", "Final", "ClassVar", "Required", "NotRequired"}


def declarations(annotation: ast.AST | None, suffix: str = "") -> Iterator[Message]:
    """The types of a container's contents go to their own slots."""
    if isinstance(annotation, ast.Constant) and isinstance(annotation.value, str):
        try:
            annotation = ast.parse(annotation.value.strip(), mode="eval").body
        except SyntaxError:
            return
    dotted = dotted_name(annotation) or ""
    word = dotted.rpartition(".")[2]
    if isinstance(annotation, ast.BinOp):
        yield from declarations(annotation.left, suffix)
        yield from declarations(annotation.right, suffix)
    elif isinstance(annotation, ast.Subscript):
        inner = annotation.slice
        yield from _of_generic(annotation.value, inner.elts if isinstance(inner, ast.Tuple) else [inner], suffix)
    elif isinstance(annotation, ast.Constant) and annotation.value is None:
        yield {"suffix": suffix, "type": "none"}
    elif word in _ALIASES:
        yield {"suffix": suffix, "type": _ALIASES[word]}
    elif word in ("NDArray", "ArrayLike"):
        yield {"suffix": suffix, "value": ARRAY}
    elif dotted and word not in ("Any", "object"):
        yield {"suffix": suffix, "value": {"kind": "instance", "type": dotted}}


def _of_generic(generic: ast.expr, arguments: list[ast.expr], suffix: str) -> Iterator[Message]:
    word = (dotted_name(generic) or "").rpartition(".")[2]
    kind = _ALIASES.get(word)
    if word in ("Optional", "Union") or word in _WRAPPERS:
        for each in arguments[:1] if word in _WRAPPERS else arguments:
            yield from declarations(each, suffix)
        if word == "Optional":
            yield {"suffix": suffix, "type": "none"}
    elif word == "Literal":
        plans = [plan_of(found[0]) for each in arguments if (found := written_value(each))]
        yield from ({"suffix": suffix, "value": plan} for plan in plans if plan)
    elif kind == "tuple" and arguments and not isinstance(arguments[-1], ast.Constant):
        yield from declarations(generic, suffix)
        yield {"suffix": suffix, "length": len(arguments)}
        for position, each in enumerate(arguments):
            yield from declarations(each, f"{suffix}[{position}]")
    else:
        yield from declarations(generic, suffix)
        if kind == "dict" and len(arguments) == 2:
            yield from declarations(arguments[0], f"{suffix}<key>")
        if kind and arguments:
            yield from declarations(arguments[-1 if kind == "dict" else 0], f"{suffix}[]")
