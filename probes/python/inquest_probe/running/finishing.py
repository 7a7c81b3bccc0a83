"""Takes a lazy result to its end."""

from __future__ import annotations

import contextlib
import sys
from itertools import islice
from types import AsyncGeneratorType, CoroutineType, GeneratorType
from typing import Any

from . import imports
from .spelling import is_stand_in, state_of
from .world import World

MOST_YIELDS = 100


def finish(result: Any, world: World) -> Any:
    """Drains a generator, or awaits a coroutine."""
    if isinstance(result, GeneratorType) or (world.is_compared and _is_lazy(result)):
        return Yielded(_announce(each, world) for each in islice(_answered(result, world), MOST_YIELDS))
    if isinstance(result, AsyncGeneratorType):
        result = _drain(result, world)
    if not isinstance(result, CoroutineType):
        return result
    # An installed package may need a loop as much as the code itself.
    has_packages = not all(imports.is_standard(name.partition(".")[0]) for name in world.program.modules)
    if "asyncio" in sys.modules and (
        has_packages or any(name.startswith("asyncio") for name in (*world.slots, *world.program.modules))
    ):
        return sys.modules["asyncio"].run(result)
    try:
        while True:
            result.send(None)
    except StopIteration as end:
        return end.value


def _answered(generator: Any, world: World) -> Any:
    """A generator that yields a stand-in may be a coroutine of the old kind, which waits for its result."""
    answer = None
    with contextlib.suppress(StopIteration):
        while True:
            each = next(generator) if answer is None else generator.send(answer)
            yield each
            waits = world.is_compared and is_stand_in(each) and isinstance(generator, GeneratorType)
            answer = state_of(each).derive("await", each) if waits and world.program.uses_yields else None


def _is_lazy(value: Any) -> bool:
    return type(value).__module__ in ("builtins", "itertools") and hasattr(type(value), "__next__")


# The name shows in reports.
Yielded = type("generator", (list,), {})


def _announce(value: Any, world: World) -> Any:
    world.event("yield", "yield", (value,))
    return value


async def _drain(generator: Any, world: World) -> Any:
    items = Yielded()
    async for each in generator:
        items.append(_announce(each, world))
        if len(items) >= MOST_YIELDS:
            break
    return items
