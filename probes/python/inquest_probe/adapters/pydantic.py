from __future__ import annotations

import datetime
from collections.abc import Callable
from typing import Any

from . import Parts, Sight

# A field of such a class, as `NaiveDatetime` or `HttpUrl`, is given a plain value.
_MARKERS: dict[str, Callable[[Any], Any]] = {
    "NaiveDatetime": lambda draws: draws.standard(datetime.datetime).replace(tzinfo=None),
    "Datetime": lambda draws: draws.standard(datetime.datetime).replace(tzinfo=datetime.timezone.utc),
    "Date": lambda draws: draws.standard(datetime.date),
    "Url": lambda draws: draws.scalar(str, ["https://example.com/a?b=1", "http://example.org/"]),
    "EmailStr": lambda draws: draws.scalar(str, ["ann@example.com", "Bob@Example.org"]),
    "Str": lambda draws: draws.scalar(str),
}


def parts(value: Any) -> Parts | None:
    if not hasattr(type(value), "__pydantic_fields_set__"):
        return None
    hidden = getattr(value, "__pydantic_private__", None) or {}
    extra = getattr(value, "__pydantic_extra__", None) or {}
    return type(value).__name__, list({**vars(value), **extra, **hidden}.items())


def sight(value: Any) -> Sight | None:
    return Sight(None, list(vars(value).items())) if hasattr(type(value), "__pydantic_fields_set__") else None


def with_part(value: Any, label: str, part: Any) -> Any:
    """The model's own rules decide whether such a value can exist."""
    copy = value.model_copy()
    type(value).__pydantic_validator__.validate_assignment(copy, label, part)
    return copy


def can_make(kind: type) -> bool:
    return kind.__name__.endswith(tuple(_MARKERS)) and kind.__module__.startswith("pydantic.") or _is_model(kind)


def _is_model(kind: type) -> bool:
    return any(base.__name__ == "BaseModel" for base in kind.__mro__[1:])


def make(kind: type, draws: Any) -> tuple[Any, str]:
    """Its signature holds its fields with their rules."""
    if not _is_model(kind):
        value = next(make(draws) for ending, make in _MARKERS.items() if kind.__name__.endswith(ending))
        return value, draws.source(value)
    made: tuple[Any, str] = draws.construction.call_class(kind, draws.key)
    return made
