"""Carries out the jobs of engine/experiments/assertions/calls-in-runs.ts."""

from __future__ import annotations

import sys
from collections.abc import Callable
from importlib import import_module
from importlib.machinery import SourceFileLoader
from types import ModuleType
from typing import Any

from ..channel import Message
from ..show import message_of
from .calling import Caller
from .describing import Undescribable, describe, recipes_for


def serve(module_name: str, path: str, job: Message, answer: Callable[[Message], None]) -> None:
    try:
        _COMMANDS[job["command"]](_load(module_name, path), job, answer)
    except Undescribable as error:
        answer({"refused": str(error)})


def _load(name: str, path: str) -> ModuleType:
    """The real module, so that its decorators, constructors and registrations are the ones that callers meet."""
    try:
        module = import_module(name) if all(part.isidentifier() for part in name.split(".")) else None
        if module and (getattr(module, "__file__", None) == path or "." in name):
            return module
        # The name is one that no import statement can spell, or it belongs to a standard module.
        module = ModuleType("subject")
        module.__file__ = path
        sys.modules[module.__name__] = module
        exec(SourceFileLoader(module.__name__, path).get_code(module.__name__) or "", vars(module))
    except (Exception, SystemExit) as error:
        raise Undescribable(f"importing {name} ends in {type(error).__name__}: {message_of(error, 200)}") from error
    return module


def _call(module: ModuleType, request: Message, answer: Callable[[Message], None]) -> None:
    caller = Caller(module, request)
    for script in request["scripts"]:
        answer(caller.call(script))


_COMMANDS: dict[str, Callable[[ModuleType, Message, Callable[[Message], None]], Any]] = {
    "describe": lambda module, request, answer: answer(describe(module, request)),
    "recipes": lambda _, request, answer: answer(recipes_for(request["name"])),
    "call": _call,
}
