"""Calls a function through its decorators, as its callers do."""

from __future__ import annotations

from typing import Any


class Annotations(dict[str, Any]):
    """Knows whether anything has read it, as a framework does that acts on annotations."""

    was_read = False

    def items(self) -> Any:
        self.was_read = True
        return super().items()

    def get(self, *given: Any) -> Any:
        self.was_read = True
        return super().get(*given)

    def __iter__(self) -> Any:
        self.was_read = True
        return super().__iter__()


def outermost_wrapper(function: Any, layers: list[Any]) -> Any:
    """`layers` are what each decorator gave, the innermost first. Only a function is called alike."""
    callable_layers = (each for each in layers if type(each).__name__ in ("function", "_lru_cache_wrapper"))
    return [function, *(each for each in callable_layers if not is_context_maker(each))][-1]


def is_context_maker(function: Any) -> bool:
    """Its generator is driven instead, which shows what happens on each side of the `yield`."""
    return str(getattr(getattr(function, "__code__", None), "co_filename", "")).endswith("contextlib.py") and (
        function.__code__.co_name == "helper"
    )
