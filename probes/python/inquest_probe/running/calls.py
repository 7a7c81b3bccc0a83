"""Calls a function that the code has defined, with invented arguments."""

from __future__ import annotations

import sys
import traceback
from collections.abc import Callable
from enum import EnumMeta
from inspect import CO_ASYNC_GENERATOR
from typing import Any

from ..adapters import adapter_for
from ..channel import Message
from .bytecode import CO_COROUTINE, CO_GENERATOR, CO_VARARGS, CO_VARKEYWORDS
from .classes import partial_instance
from .construction import Construction
from .decorators import is_context_maker, outermost_wrapper
from .draws import Draws
from .hooks import Hooks
from .paths import question_key
from .stand_in import make_stand_in
from .state import NO, YES, State
from .world import World

_ADDED = "?added"
_TAKE_THE_CLASS = ("__new__", "__init_subclass__", "__class_getitem__")


def call_function(world: World, hooks: Hooks, number: int, given: dict[str, Any]) -> Any:
    """`given` receives the arguments by their keys."""
    function, outline = hooks.functions[number], world.program.outline
    code, keys = function.__code__, list(outline.functions[number]["parameters"])
    line = outline.statements[outline.functions[number]["statement"]]["line"]
    required = code.co_argcount - len(function.__defaults__ or ())
    arguments: list[Any] = []
    keywords: dict[str, Any] = {}

    def value_of(key: str) -> Any:
        given[key] = world.supply(key, key, None, line)
        return given[key]

    for position in range(code.co_argcount):
        key = keys.pop(0)
        if position == 0 and outline.functions[number]["isMethod"]:
            given[key] = _receiver(world, hooks.owners.get(number), function, key)
            arguments.append(given[key])
        elif position >= required and _is_omitted(world, key):
            arguments.append(function.__defaults__[position - required])
        else:
            arguments.append(value_of(key))
    if code.co_flags & CO_VARARGS:
        arguments += value_of(keys.pop(0))
    for name in code.co_varnames[code.co_argcount : code.co_argcount + code.co_kwonlyargcount]:
        key = keys.pop(0)
        if name not in (function.__kwdefaults__ or {}) or not _is_omitted(world, key):
            keywords[name] = value_of(key)
    if code.co_flags & CO_VARKEYWORDS:
        keywords = {**{str(name): each for name, each in dict(value_of(keys.pop(0))).items()}, **keywords}
    return function(*arguments, **keywords)


def call_target(
    world: World,
    hooks: Hooks,
    construction: Construction,
    given: dict[str, Any],
    call: Message,
    before: Callable[[dict[str, Any]], None] | None,
) -> Any:
    """Calls it as the callers of its first version would: by position where they can. `call` receives how.

    `before` is shown the inputs. It may go through them, so none is then one that can be read only once.
    """
    program, number = world.program, world.program.target or 0
    function, owner = hooks.functions[number], hooks.owners.get(number)
    line = program.outline.statements[program.outline.functions[number]["statement"]]["line"]
    flags, member = function.__code__.co_flags, vars(owner).get(function.__name__) if owner else None
    form = "generator" if flags & CO_GENERATOR else "coroutine" if flags & CO_COROUTINE else "plain"
    call |= {"receiver": None, "arguments": [], "form": "property" if isinstance(member, property) else form}
    if reading := _reading_of(flags, hooks.layers[number]):
        call["reading"] = reading
    arguments: list[Any] = []
    keywords: dict[str, Any] = {}
    has_gap = False
    for key, passing, is_optional in program.signature:
        if (has_gap and passing in ("/", "*")) or (is_optional and _is_omitted(world, key)):
            has_gap = True
            continue
        value = given[key] = world.supply(key, key, None, line)
        draws = Draws(construction, key, key)
        if (
            key in program.signs.iterables
            and type(value) is list
            and not before
            and draws.pick("one-shot", (False, True))
        ):
            value = construction.note(key, iter(value), f"iter({construction.source(value)})")
        construction.note_argument(key, given[key])
        name, prefix = program.parameter_names.get(key, key), passing if "*" in passing else ""
        if passing == "**":
            keywords = {**{str(label): each for label, each in dict(value).items()}, **keywords}
        elif passing == "*":
            arguments += value
        elif has_gap or passing == "keyword":
            keywords[name], prefix = value, f"{name}="
        else:
            arguments.append(value)
        call["arguments"].append({"key": key, "prefix": prefix})
    # It comes last, so that the calls that bring it into a state can use the same arguments.
    if program.receiver:
        made = _constructed(construction, owner, function, program.receiver)
        given[program.receiver] = _receiver(world, owner, function, program.receiver) if made is None else made
        arguments.insert(0, given[program.receiver])
        call["receiver"] = None if arguments[0] is owner else program.receiver
    if program.added_parameters and _ADDED in world.decided and world.ask(_ADDED, _ADDED, [YES]):
        for key in program.added_parameters:
            keywords[key] = given[key] = world.supply(key, key, None, line)
            call["arguments"].append({"key": key, "prefix": f"{key}="})
    if before:
        before(given)
    try:
        return _through_decorators(world, hooks, arguments, keywords)
    except TypeError as error:
        # The call itself was refused, which is the signature's doing and not that of the values.
        if _ADDED in world.decided and not _has_started(world, hooks):
            world.invented_errors.append(error)
        raise


def _reading_of(flags: int, layers: list[Any]) -> str | None:
    is_async = bool(flags & CO_ASYNC_GENERATOR)
    if any(map(is_context_maker, layers)):
        return "async-context" if is_async else "context"
    return "async-items" if is_async else None


def _through_decorators(world: World, hooks: Hooks, arguments: list[Any], keywords: dict[str, Any]) -> Any:
    program, number = world.program, world.program.target or 0
    function = hooks.functions[number]
    wrapper = outermost_wrapper(function, hooks.layers[number])
    try:
        # A cache shows only in a second call.
        if program.signs.is_cached_on_one_side:
            wrapper(*arguments, **keywords)
        return wrapper(*arguments, **keywords)
    except (TypeError, AttributeError, RuntimeError) as error:
        is_refused = wrapper is not function and error is not hooks.deliberate and not _has_started(world, hooks)
        if not is_refused or program.signs.is_redecorated or program.signs.is_reannotated:
            raise
    # The decorator supplies some of the arguments itself, or needs a framework around it.
    return function(*arguments, **keywords)


def _has_started(world: World, hooks: Hooks) -> bool:
    """Whether the error that is being handled has passed through the function itself."""
    code = hooks.functions[world.program.target or 0].__code__
    return any(frame.f_code is code for frame, _ in traceback.walk_tb(sys.exc_info()[2]))


def _is_omitted(world: World, key: str) -> bool:
    return key not in world.pins and bool(world.ask(question_key(key, "omitted", key), f"{key}?omitted", [NO, YES]))


def _constructed(construction: Construction, owner: type | None, function: Any, key: str) -> Any:
    if owner is None or _takes_class(owner, function):
        return None
    if construction.world.plan.get("constructs") and vars(owner).get("__abstractmethods__"):
        # It stands for its subclasses. The class is this run's own.
        owner.__abstractmethods__ = frozenset()  # type: ignore[attr-defined]
    if isinstance(owner, EnumMeta) and construction.world.program.asserts and list(owner):
        member = Draws(construction, key, key).part("member").one_of(list(owner))
        return construction.note(key, member, construction.source(member))
    if not construction.can_make(owner):
        return None
    if function.__name__ == "__init__":
        return construction.note(key, owner.__new__(owner), None)  # type: ignore[call-overload]
    made = construction.make(owner, key, key)
    if construction.world.plan.get("constructs") and not hasattr(adapter_for(owner), "make"):
        construction.drive(key, function.__name__)
    return made


def _takes_class(owner: type, function: Any) -> bool:
    return isinstance(vars(owner).get(function.__name__), classmethod) or function.__name__ in _TAKE_THE_CLASS


def _receiver(world: World, owner: type | None, function: Any, key: str) -> Any:
    if not isinstance(owner, type):
        return make_stand_in(world, key, key)
    if _takes_class(owner, function):
        return owner
    try:
        return partial_instance(owner, State(world, key, key))
    except Exception:
        return make_stand_in(world, key, key)
