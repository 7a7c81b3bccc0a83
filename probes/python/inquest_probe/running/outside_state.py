"""What a run reads from the process around it, and the settings that it changes there."""

from __future__ import annotations

import inspect
import sys
from typing import Any

from ..project import is_library
from .patching import replace
from .paths import question_key
from .state import NO, YES
from .world import World


def invent_environment() -> None:
    """A variable that is not set stays so, unless the plan supplies it."""

    def read(real: Any, variables: Any, name: Any) -> Any:
        try:
            return real(variables, name)
        except KeyError:
            world, key = World.current, f"os.environ[{name!r}]"
            question = question_key(key, "set", key)
            if not (world and _is_asked_by_user(world) and world.ask(question, question, [NO, YES])):
                raise
            return str(world.supply(key, world.slots.part_of(".environ", name), {"kind": "str", "value": "1"}))

    replace("os", "_Environ.__getitem__", lambda real: lambda variables, name: read(real, variables, name))


def _is_asked_by_user(world: World) -> bool:
    frame: Any = sys._getframe(1)
    while frame.f_back and frame.f_globals.get("__name__") in (__name__, "os", "collections.abc", "_collections_abc"):
        frame = frame.f_back
    return frame.f_code.co_filename == world.program.filename and bool(world.plan["inject"])


def as_setter(world: World, owner: Any, function: Any) -> Any:
    """A library's function such as `random.seed` sets what only its later callers see, so the call is an effect."""
    maker = getattr(function, "__module__", None) or type(getattr(function, "__self__", 0)).__module__
    home: Any = owner or sys.modules.get(maker)
    name = getattr(function, "__name__", None)
    if not (name and home and is_library(vars(home).get("__file__") or inspect.__file__)):
        return function

    def call(*given: Any, **named: Any) -> Any:
        try:
            labelled = inspect.signature(function).bind(*given, **named)
            arguments, keywords = labelled.args, labelled.kwargs
        except (TypeError, ValueError):
            arguments, keywords = given, named
        world.event("other", f"{home.__name__}.{name}", arguments, keywords)
        return function(*given, **named)

    return call
