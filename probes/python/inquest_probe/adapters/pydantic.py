from __future__ import annotations

from typing import Any

from . import Parts


def parts(value: Any) -> Parts | None:
    if not hasattr(type(value), "__pydantic_fields_set__"):
        return None
    hidden = getattr(value, "__pydantic_private__", None) or {}
    extra = getattr(value, "__pydantic_extra__", None) or {}
    return type(value).__name__, list({**vars(value), **extra, **hidden}.items())


def with_part(value: Any, label: str, part: Any) -> Any:
    """The model's own rules decide whether such a value can exist."""
    copy = value.model_copy()
    type(value).__pydantic_validator__.validate_assignment(copy, label, part)
    return copy


def can_make(kind: type) -> bool:
    return any(base.__name__ == "BaseModel" for base in kind.__mro__[1:])


def make(kind: type, draws: Any) -> tuple[Any, str]:
    """Its signature holds its fields with their rules."""
    made: tuple[Any, str] = draws.construction.call_class(kind, draws.key)
    return made
