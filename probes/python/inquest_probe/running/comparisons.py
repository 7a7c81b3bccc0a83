"""What a comparison says about the values worth trying on either side of it."""

from __future__ import annotations

import ast
from typing import TYPE_CHECKING

from .plans import written_value
from .selection import dotted_name

if TYPE_CHECKING:
    from .uses import Uses


def note_comparison(uses: Uses, node: ast.Compare) -> list[str]:
    sides = [node.left, *node.comparators]
    slots = [uses.read(side) for side in sides]
    for at, operator in enumerate(node.ops):
        if isinstance(operator, (ast.In, ast.NotIn)):
            _membership(uses, sides[at], slots[at], sides[at + 1], slots[at + 1])
        else:
            _compare(uses, slots[at], operator, sides[at + 1])
            _compare(uses, slots[at + 1], operator, sides[at])
    return [f"{slot}<compared>" for slot in slots[0]]


def _compare(uses: Uses, slots: list[str], operator: ast.cmpop, other: ast.expr) -> None:
    found, name = written_value(uses.source_of(other)), dotted_name(other)
    if isinstance(operator, (ast.Lt, ast.LtE, ast.Gt, ast.GtE)):
        kind = uses.kind_of(other)
        uses.slots.need(slots, "int float" if kind in (None, "int", "float") else kind or "")
    if found:
        uses.slots.offer(slots, found)
        uses.slots.suggest(slots, type(found[0]).__name__)
        for parsed in (slot.removesuffix("<number>") for slot in slots if slot.endswith("<number>")):
            uses.slots.offer([parsed], [str(n + d) for n in found if type(n) in (int, float) for d in (0, 1, -1)])
        for sized in (slot.removesuffix("<size>") for slot in slots if slot.endswith("<size>")):
            uses.slots.add([sized], "lengths", [n for n in found if type(n) is int and 0 <= n < 200])
    elif name and name.partition(".")[0] not in uses.local_names and name not in slots:
        uses.slots.add(slots, "values", [{"kind": "reference", "name": name}])


def _membership(uses: Uses, item: ast.expr, items: list[str], container: ast.expr, containers: list[str]) -> None:
    uses.slots.offer(items, uses.members_of(container))
    for element in getattr(container, "elts", [])[:6]:
        _compare(uses, items, ast.Eq(), element)
    uses.slots.need(items if uses.kind_of(container) == "str" else [], "str")
    found = written_value(item)
    is_text = found is not None and isinstance(found[0], str)
    uses.slots.need(containers, "dict list set tuple" + " str" * is_text)
    if found and type(found[0]) in (str, int):
        uses.slots.add(containers, "keys", [found[0]])
        uses.slots.optional_keys.add(str(found[0]))
        uses.slots.offer(containers, [[found[0]], *(found if is_text else ())])
