from __future__ import annotations

from typing import Any

from . import NOT_LOADED, Parts


def parts(value: Any) -> Parts | None:
    """A mapped row, by what it has loaded. Reading any more would send a query."""
    kind = type(value)
    if kind.__name__ == "Row":
        return "Row", [(f"({label})", part) for label, part in zip(value._fields, value)]
    if kind.__name__ in ("Session", "AsyncSession"):
        # All else that it does ends in the database, which is looked at by itself.
        return kind.__name__, [("_pending", [len(value.new), len(value.dirty), len(value.deleted)])]
    state = getattr(value, "__dict__", {}).get("_sa_instance_state")
    if state is None:
        return None
    keys = {column.key for column in state.mapper.columns if column.primary_key or column.foreign_keys}
    labels = {name: f"({name})" if name in keys else name for name in state.mapper.attrs.keys()}
    return kind.__name__, [(label, state.dict.get(name, NOT_LOADED)) for name, label in labels.items()]
