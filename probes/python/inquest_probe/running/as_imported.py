"""Puts a module as Python imports it in the place of the one that runs put together from the statements they need.

That one lacks whatever the module does on the side, such as filling a registry.
"""

from __future__ import annotations

import dis
import inspect
import sys
from functools import reduce
from typing import Any

from . import imports
from .namespaces import Namespaces
from .world import World


def use_imported_module(world: World, names: Namespaces) -> None:
    """Changes nothing if the module does not load, or does not show its function."""
    program, number = world.program, world.program.target or 0
    world.shared.touch(is_broken=not world.plan.get("batched"))
    module = imports.load(program.module_name)
    outlined = program.outline.functions[number]
    line = program.outline.statements[outlined["statement"]]["line"]
    *owners, name = outlined["name"].split(".")
    owner: Any = reduce(lambda holder, each: getattr(holder, each, None), owners, module)
    member = vars(owner).get(name) if hasattr(owner, "__dict__") else None
    layer = next((getattr(member, each) for each in ("fget", "__func__", "func") if hasattr(member, each)), member)
    function = inspect.unwrap(layer) if callable(layer) else None
    if module is None or not inspect.isfunction(function) or not _holds(function, program.filename, line):
        sys.modules[program.module_name] = names.module
        return
    names.globals.update({key: each for key, each in vars(module).items() if key != "__builtins__"})
    names.hooks.functions[number], names.hooks.layers[number] = function, [layer]
    if owners:
        names.hooks.owners[number] = owner


def _holds(function: Any, filename: str, line: int) -> bool:
    code = function.__code__
    last = max(each or 0 for _, each in dis.findlinestarts(code))
    return bool(code.co_filename == filename and code.co_firstlineno <= line <= last)
