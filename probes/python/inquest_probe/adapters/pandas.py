from __future__ import annotations

import itertools
import re
import sys
from typing import Any

from ..show import shorten
from . import Parts, Sight, Use
from .pandas_columns import Column, columns_in

_MOST_ROWS = 2000
_ROWS_SEEN = 30
_LONGEST_SIGHT = 170
_FRAME_SIGNS = {*"iterrows itertuples groupby drop_duplicates pivot_table set_index assign select_dtypes".split()}
_SERIES_SIGNS = {*"dt value_counts nunique between idxmax idxmin pct_change isin rolling".split()}
_SIGNS = {*_FRAME_SIGNS, *_SERIES_SIGNS, *"loc iloc fillna dropna isna notna isnull sort_values reset_index".split()}
_MINDS_MISSING = re.compile(r"\b(fillna|dropna|isna|notna|isnull|notnull|skipna|nan|NaN|NA|[fb]fill|interpolate)\b")


def parts(value: Any) -> Parts | None:
    pandas, name = sys.modules["pandas"], type(value).__name__
    if isinstance(value, pandas.DataFrame):
        head, columns = value.head(_MOST_ROWS), list(value.columns)
        rows = [dict(zip(columns, row)) for row in zip(*(_cells(column) for _, column in head.items()))]
        kinds = {label: _kind(column) for label, column in head.items()}
        described = [("[columns]", columns), ("[index]", head.index.tolist()), ("[kinds]", kinds)]
        return name, [("rows", rows), *described, ("[length]", len(value))]
    if isinstance(value, pandas.Series):
        head = value.head(_MOST_ROWS)
        described = [("[index]", head.index.tolist()), ("[name]", value.name), ("[kind]", _kind(head))]
        return name, [("values", _cells(head)), *described, ("[length]", len(value))]
    if isinstance(value, pandas.Index):
        return name, [("(values)", value[:_MOST_ROWS].tolist())]
    is_scalar = pandas.api.types.is_scalar(value)
    return (name, [("(value)", str(value))]) if is_scalar else None


def sight(value: Any) -> Sight | None:
    """Its shape and its columns, and then as many whole rows as fit."""
    pandas = sys.modules["pandas"]
    if isinstance(value, pandas.Series):
        head = value.head(_ROWS_SEEN)
        rows = [f"{label}: {_cell_text(cell)}" for label, cell in zip(head.index, head.tolist())]
        heading = f"Series({len(value)} rows" + ("" if value.name is None else f" of {value.name}")
    elif isinstance(value, pandas.DataFrame):
        cells = value.head(_ROWS_SEEN).to_numpy(dtype=object).tolist()
        rows = [f"({', '.join(map(_cell_text, row))})" for row in cells]
        labels = ", ".join(map(str, value.columns[:12])) + (", …" if value.shape[1] > 12 else "")
        heading = f"DataFrame({value.shape[0]} rows × {value.shape[1]} columns [{labels}]"
    else:
        return None
    lengths = itertools.accumulate(len(row) + 2 for row in rows)
    shown = [row for row, length in zip(rows, lengths) if len(heading) + length <= _LONGEST_SIGHT]
    listed = ", ".join(shown + [f"… {len(value) - len(shown)} more"] * (len(shown) < len(value)))
    return Sight(f"{heading}{': ' if listed else ''}{listed})", [(f"row {i}", row) for i, row in enumerate(rows)])


def _cell_text(cell: Any) -> str:
    return shorten(repr(cell) if isinstance(cell, str) else str(cell).removesuffix(" 00:00:00"), 60)


def with_part(value: Any, label: str, part: Any) -> Any:
    pandas, index = sys.modules["pandas"], value.index[: len(part)]
    if label == "values":
        return pandas.Series(part, index, value.dtype, value.name)
    return pandas.DataFrame(part, index, value.columns).astype(value.dtypes.to_dict())


def _kind(column: Any) -> str:
    """With no values, a column's type is an accident of how it was made."""
    return "any" if column.empty else "category" if column.dtype.name == "category" else str(column.dtype.kind)


def _cells(column: Any) -> list[Any]:
    """There are many ways to spell a missing value, and which one comes out is an accident."""
    is_number = column.dtype.kind == "f"
    return [None if each is not None and not is_number and _is_missing(each) else each for each in column.tolist()]


def _is_missing(cell: Any) -> bool:
    return type(cell).__name__ in ("NAType", "NaTType") or (type(cell) is float and cell != cell)


def kind_by_use(use: Use) -> str | None:
    is_named = re.search(r"(^|_)(df\d?|frame|dataframe)($|_)", use.name) and re.search(r"pandas|\bpd\.", use.text)
    if use.name.endswith("]") or "Series" in use.name:
        return None
    if is_named or use.members & _FRAME_SIGNS - {"groupby", "assign"} or use.item_members & (_SIGNS | {"str"}):
        return "pandas.DataFrame"
    if not use.members & _SIGNS or not re.search(r"pandas|\bpd\.|\bdf\b", use.text):
        return None
    is_series = use.members & _SERIES_SIGNS or not columns_in(use.text, use.sources)
    return "pandas.Series" if is_series else "pandas.DataFrame"


def can_make(kind: type) -> bool:
    return kind.__name__ in ("DataFrame", "Series")


def make(kind: type, draws: Any) -> tuple[Any, str]:
    """A frame has the columns that the code reads, and each holds what the code does with it calls for."""
    draws.as_sample()
    pandas, text = sys.modules["pandas"], draws.program.all_text
    count = draws.pick("rows", (3, 4, 2, 6, 1, 0) if re.search(r"\bempty\b", text) else (3, 4, 2, 6, 1))
    columns = columns_in(text, draws.program.sources)
    draws.construction.imports.add("import pandas as pd")
    draws.world.has_numerical_inputs = draws.world.is_heavy = True
    if kind.__name__ == "Series":
        cells, source = _column(draws, Column(draws.name, draws.program.sources, is_variable=True), count)
        return pandas.Series(cells), f"pd.Series({source})"
    is_first = not any(isinstance(each, pandas.DataFrame) for each in draws.construction.objects.values())
    is_joined = re.search(r"merge\(|\.join\(\w+[,.)]", text)

    def has(column: Column) -> bool:
        if column.is_key or draws.name in column.holders or not is_joined:
            return True
        # Frames that are joined share only their keys. A column is likeliest in the frame that is named after it.
        owner = type(draws)(draws.construction, f"the column {column.name}", column.name)
        is_elsewhere = column.name in draws.name if not is_first else f"{column.name}s" in text
        return bool(owner.pick("is in the first frame", (not is_elsewhere, is_elsewhere)) == is_first)

    made = {each.name: _column(draws.part(each.name, each.name), each, count) for each in columns if has(each)}
    if not made or draws.pick("has more columns", (False, True)):
        name = "value" if is_first else "other_value"
        made.setdefault(name, _column(draws.part(name), Column(name, ()), count))
    if re.search(r"iterrows|axis=1", text) and not any(each.kind == "str" for each in columns):
        # A row of numbers alone would turn its whole numbers into fractions.
        made.setdefault("name", _column(draws.part("name"), Column("name", ()), count))
    source = ", ".join(f"{name!r}: {source}" for name, (_, source) in made.items())
    return pandas.DataFrame({name: cells for name, (cells, _) in made.items()}), f"pd.DataFrame({{{source}}})"


def _column(draws: Any, column: Column, count: int) -> tuple[Any, str]:
    kind, is_label = column.kind, column.is_key or column.is_grouped
    if kind is None:
        kind, draws.world.has_guessed = draws.pick("holds", ("str", "int") if is_label else ("float", "str")), True
    if kind == "number":
        kind = draws.pick("holds", ("float", "int"))
    pools: dict[str, list[Any]] = {
        "date": ["2024-01-15", "2024-01-31", "2024-02-01", "2023-12-24"],
        "str": [*column.texts[:8] * 2, "north", "south", *([" North ", "a b-c"] if column.is_edited else [])],
        "bool": [True, False],
        "int": [1, 2, 3] if is_label or column.name.endswith("id") else draws.pool(int),
        "float": draws.pool(float),
    }
    pool = pools[kind] + ([-2] if kind in ("int", "float") and 0 in draws.program.shared_literals else [])
    cells = [
        draws.any_of(str(row), [float(each) for each in pool] if kind == "float" else pool) for row in range(count)
    ]
    if count > 1 and kind != "bool" and not is_label and _MINDS_MISSING.search(draws.program.file_texts):
        cells[-1] = draws.pick("last", (cells[-1], None))
    if kind == "date" and not column.is_parsed:
        return sys.modules["pandas"].to_datetime(cells), f"pd.to_datetime({cells!r})"
    return cells, repr(cells)
