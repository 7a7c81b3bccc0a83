from __future__ import annotations

import sys
from typing import Any

from . import Parts

_MOST_ROWS = 2000
_MOST_COLUMNS = 16


def parts(value: Any) -> Parts | None:
    pandas, name = sys.modules["pandas"], type(value).__name__
    if isinstance(value, pandas.DataFrame):
        head, columns = value.head(_MOST_ROWS), list(value.columns)
        rows = [dict(zip(columns, row)) for row in zip(*(column.tolist() for _, column in head.items()))]
        kinds = {label: _kind(column) for label, column in head.items()}
        described = [("[columns]", columns), ("[index]", head.index.tolist()), ("[kinds]", kinds)]
        return name, [("rows", rows), *described, ("[length]", len(value))]
    if isinstance(value, pandas.Series):
        head = value.head(_MOST_ROWS)
        described = [("[index]", head.index.tolist()), ("[name]", value.name), ("[kind]", _kind(head))]
        return name, [("values", head.tolist()), *described, ("[length]", len(value))]
    if isinstance(value, pandas.Index):
        return name, [("(values)", value[:_MOST_ROWS].tolist())]
    is_scalar = pandas.api.types.is_scalar(value)
    return (name, [("(value)", str(value))]) if is_scalar else None


def with_part(value: Any, label: str, part: Any) -> Any:
    pandas, index = sys.modules["pandas"], value.index[: len(part)]
    if label == "values":
        return pandas.Series(part, index, value.dtype, value.name)
    return pandas.DataFrame(part, index, value.columns).astype(value.dtypes.to_dict())


def _kind(column: Any) -> str:
    """With no values, a column's type is an accident of how it was made."""
    return "any" if column.empty else "category" if column.dtype.name == "category" else str(column.dtype.kind)


def can_make(kind: type) -> bool:
    return kind.__name__ in ("DataFrame", "Series")


def make(kind: type, draws: Any) -> tuple[Any, str]:
    """Its columns are named by the texts in the code, and its cells come near the code's own constants."""
    texts = [each for each in draws.literals if isinstance(each, str)]
    numbers = [each for each in draws.literals if not isinstance(each, str)]
    pools = {
        "whole numbers": [1, 2, 3, 0, *(each + step for each in numbers if type(each) is int for step in (0, 0, 1))],
        "texts": ["a", "b", *texts[:_MOST_COLUMNS]],
        "fractions": [2.5, 0.125, 10.0, *map(float, numbers)],
    }
    rows = range(draws.pick("rows", (3, 2, 4, 1)))

    def column(name: str) -> list[Any]:
        return [draws.any_of(f"{name} {row}", pools[draws.pick(f"kind of {name}", list(pools))]) for row in rows]

    if kind.__name__ == "Series":
        content: Any = column("values")
    else:
        names = [each for each in texts if each.isidentifier()][:_MOST_COLUMNS]
        content = {name: column(name) for name in names if draws.pick(f"has {name}", (True, False))}
    return kind(content), repr(content)
