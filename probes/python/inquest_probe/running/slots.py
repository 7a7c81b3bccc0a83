"""Slots: the kinds of place that may need a value, with what the code says about each.

A slot is named after the last step that reaches it: `total`, `.count`, `load()`, `rows[]`, `config['port']`. A
stand-in can work out its parts' slots from its own, so an alias makes no difference, and two versions share them.
"""

from __future__ import annotations

import ast
import re
from collections.abc import Iterable
from typing import Any

from ..channel import Message
from .plans import plan_of, written_value
from .selection import dotted_name

TYPES: dict[str, type] = {each.__name__: each for each in (bool, int, float, str, bytes, list, tuple, set, dict)}
EVERY_TYPE = frozenset({"none", *TYPES})
ARRAY: Message = {"kind": "instance", "type": "numpy.ndarray"}
_ALIASES = {
    **dict.fromkeys(("Sequence", "MutableSequence", "Iterable", "Collection", "List"), "list"),
    **dict.fromkeys(("Mapping", "MutableMapping", "Dict"), "dict"),
    **dict.fromkeys(("AbstractSet", "Set", "FrozenSet", "frozenset"), "set"),
    **{"Tuple": "tuple", "Text": "str", "AnyStr": "str", "Number": "int", "Integral": "int", "Real": "float"},
    **{name: name for name in TYPES},
}
_ONLY_FOR_ANALYSIS = ("<compared>", "<size>", "<number>", "<pair>")
_WRAPPERS = {"Annotated", "Final", "ClassVar", "Required", "NotRequired"}


def call_slot(slot: str) -> str:
    return f"{slot.lstrip('.')}()"


def item_slot(slot: str, key: Any) -> str:
    return f"{slot}[{key!r}]" if type(key) is str else f"{slot}[]"


def type_name(node: ast.AST) -> str | None:
    return _ALIASES.get((dotted_name(node) or "").rpartition(".")[2])


class Slot:
    def __init__(self) -> None:
        self.sites: list[Message] = []
        self.fits = EVERY_TYPE
        self.suggested: list[str] = []
        self.tested: list[str] = []
        self.declared: list[Message] = []
        self.values: list[Message] = []
        self.keys: list[Any] = []
        self.lengths: list[int] = []
        self.raises: list[str] = []
        self.members: set[str] = set()
        self.meets_numpy = False
        self.is_converted = False

    def absorb(self, other: Slot) -> None:
        self.fits &= other.fits
        for field in ("suggested", "tested", "declared", "values", "keys", "lengths", "raises"):
            extend(getattr(self, field), getattr(other, field))

    def describe(self, name: str) -> Message:
        keys = [plan for key in self.keys if (plan := plan_of(key)) and plan["kind"] in ("str", "int")]
        lists = {
            field: getattr(self, field) for field in ("suggested", "tested", "declared", "values", "lengths", "raises")
        }
        if self.is_converted:
            # A conversion gives something. A test for None on its variable is there for another assignment.
            self.fits -= {"none"}
            lists["values"] = [each for each in self.values if each["kind"] != "none"]
        site: Message = {"site": self.sites[0]} if self.sites else {}
        site["discarded"] = bool(self.sites) and all(each["discarded"] for each in self.sites)
        return {"name": name, **site, "fits": sorted(self.fits), "keys": keys, **lists}


def extend(known: list[Any], more: Iterable[Any]) -> None:
    for each in more:
        if each is not None and each not in known and len(known) < 24:
            known.append(each)


class Slots(dict[str, Slot]):
    def __init__(self) -> None:
        # The keys that some version can do without, and the versions that take each other key for granted.
        self.optional_keys: set[str] = set()
        self.assumed_keys: dict[str, set[int]] = {}

    def note_key(self, key: str, program: int, is_assumed: bool) -> None:
        if is_assumed:
            self.assumed_keys.setdefault(key, set()).add(program)
        else:
            self.optional_keys.add(key)

    def is_always_there(self, key: Any) -> bool:
        return type(key) is str and len(self.assumed_keys.get(key, ())) > 1 and key not in self.optional_keys

    def __missing__(self, name: str) -> Slot:
        slot = self[name] = Slot()
        return slot

    def allows(self, name: str, kind: str) -> bool:
        return name not in self or kind in self[name].fits

    def part_of(self, name: str, key: Any) -> str:
        """The slot of one element or entry: its own if the code tells it apart, or else that of them all."""
        own = f"{name}[{key!r}]" if type(key) in (str, int) else ""
        return own if own in self else f"{name}[]"

    def describe(self) -> list[Message]:
        for name in [each for each in self if each.endswith("<compared>") and not self.allows(each, "bool")]:
            # As in `(table > 0).all()`, which no plain value can do.
            self.need([name.removesuffix("<compared>")], "")
        for name, slot in self.items():
            # An entry that the code names has the type that the annotation gives them all.
            entries = self.get(re.sub(r"\['[^']*'\]$", "[]", name))
            slot.declared = slot.declared or (entries.declared if entries else [])
        return [slot.describe(name) for name, slot in self.items() if not name.endswith(_ONLY_FOR_ANALYSIS)]

    def need(self, names: list[str], types: str) -> None:
        """The use works only on these types, of which the first is the likeliest, or on a stand-in."""
        for name in names:
            self[name].fits &= frozenset(types.split())
        self.suggest(names, types.partition(" ")[0])

    def suggest(self, names: list[str], kind: str | None) -> None:
        for name in names if kind in TYPES else ():
            extend(self[name].suggested, [kind])

    def offer(self, names: list[str], values: Iterable[Any]) -> None:
        self.add(names, "values", [plan_of(value) for value in values])

    def add(self, names: list[str], field: str, items: list[Any]) -> None:
        for name in names:
            extend(getattr(self[name], field), items)

    def declare(self, name: str, annotation: Any) -> None:
        """Reads an annotation, and passes the types of a container's contents on to their slots."""
        if isinstance(annotation, ast.Constant) and isinstance(annotation.value, str):
            try:
                annotation = ast.parse(annotation.value.strip(), mode="eval").body
            except SyntaxError:
                return
        if isinstance(annotation, ast.BinOp):
            self.declare(name, annotation.left)
            self.declare(name, annotation.right)
        elif isinstance(annotation, ast.Subscript):
            inner = annotation.slice
            self._declare_generic(name, annotation.value, inner.elts if isinstance(inner, ast.Tuple) else [inner])
        elif isinstance(annotation, ast.Constant) and annotation.value is None:
            self.add([name], "declared", [{"type": "none"}])
        elif annotation and (kind := type_name(annotation)):
            self.add([name], "declared", [{"type": kind}])
        elif (dotted_name(annotation) or "").rpartition(".")[2] in ("NDArray", "ArrayLike"):
            self.add([name], "declared", [{"value": ARRAY}])
        elif (dotted := dotted_name(annotation)) and dotted.rpartition(".")[2] not in ("Any", "object"):
            self.add([name], "declared", [{"value": {"kind": "instance", "type": dotted}}])

    def _declare_generic(self, name: str, generic: ast.expr, arguments: list[ast.expr]) -> None:
        word, kind = (dotted_name(generic) or "").rpartition(".")[2], type_name(generic)
        if word in ("Optional", "Union") or word in _WRAPPERS:
            for each in arguments[:1] if word in _WRAPPERS else arguments:
                self.declare(name, each)
            self.add([name], "declared", [{"type": "none"}] if word == "Optional" else [])
        elif word == "Literal":
            plans = [plan_of(found[0]) for each in arguments if (found := written_value(each))]
            self.add([name], "declared", [{"value": plan} for plan in plans if plan])
        elif kind == "tuple" and arguments and not isinstance(arguments[-1], ast.Constant):
            self.declare(name, generic)
            self.add([name], "lengths", [len(arguments)])
            for position, each in enumerate(arguments):
                self.declare(f"{name}[{position}]", each)
        else:
            self.declare(name, generic)
            if kind == "dict" and len(arguments) == 2:
                self.declare(f"{name}<key>", arguments[0])
            if kind and arguments:
                self.declare(f"{name}[]", arguments[-1 if kind == "dict" else 0])
