"""Evaluates a program's conditions around the call of its target. See `Asserts` in engine/languages/running.ts."""

from __future__ import annotations

import builtins
import contextlib
import copy
from collections.abc import Iterator
from typing import Any

from ..channel import Message
from ..show import message_of
from .construction import Construction
from .namespaces import Namespaces
from .spelling import is_stand_in
from .world import World

_NOT_THE_CODES_FAULT = (MemoryError, RecursionError, NotImplementedError, ImportError, OSError, SystemExit)
_LONGEST_TEXT = 80


class Assertions:
    def __init__(self, world: World, names: Namespaces, construction: Construction, asserts: Message) -> None:
        self._world, self._names, self._construction, self._asserts = world, names, construction, asserts
        # Empty until the call is about to be made.
        self.report: Message = {}
        self._variables: dict[str, Any] = {}
        self._untouched: dict[str, Any] = {}

    def open(self, given: dict[str, Any]) -> None:
        """`given` holds the arguments and the instance, by their keys."""
        world, program = self._world, self._world.program
        named = zip(self._asserts["variables"], program.signature)
        # Nothing can be said of an argument that was left out, and no value may be invented for its name.
        self._variables = {name: given.get(each.key, object()) for name, each in named}
        self._variables |= {"self": given[program.receiver]} if program.receiver else {}
        sources = self._construction.sources
        for key, value in given.items() if world.is_described else ():
            # A container would show the objects in it, and not how they were made.
            if key not in sources and any(each.startswith(f"{key}[") for each in sources):
                sources[key] = [self._construction.source(value)]
        self.report = {"inputs": len(world.choices), "after": [], "untouched": [], "lineage": []}
        instance = self._variables.get("self", object)
        is_abstract = any(getattr(e, "__isabstractmethod__", False) is True for e in vars(type(instance)).values())
        self.report["isUnsure"] = is_abstract or not (isinstance(instance, type) or program.receiver in sources)
        self.report["before"] = [self._truth(each, self._variables) for each in self._asserts["before"]]
        for kept in self._asserts["kept"]:
            # The condition that needs it fails in the same way, and says why.
            with self._construction.aside(), contextlib.suppress(Exception):
                self._variables[kept["name"]] = self._names.evaluate(kept["value"], self._variables)
        if self._asserts["after"]:
            self._untouched = {name: self._copy_of(each) for name, each in self._variables.items()}

    def note_result(self, result: Any, is_drained: bool) -> None:
        """With `is_drained`, it is the list of what a lazy result gave."""
        errors: list[str] = []

        def truth(condition: str, variables: dict[str, Any]) -> bool | None:
            asked = len(self._world.choices)
            value = (each for each in result) if is_drained else result
            found = self._truth(condition, {**variables, self._asserts["result"]: value}, errors)
            return None if is_stand_in(result) or len(self._world.choices) > asked else found

        self.report["after"] = [truth(each, self._variables) for each in self._asserts["after"]]
        self.report |= {"afterError": errors[0]} if errors else {}
        self.report["untouched"] = [truth(each, self._untouched) for each in self._asserts["after"]]
        self.report["unfinished"] = isinstance(result, Iterator) and not hasattr(result, "read")

    def note_error(self, error: BaseException, is_late: bool) -> None:
        kinds = type(error).__mro__
        lineage = [{"name": each.__name__, "home": each.__module__} for each in kinds]
        known = {**vars(builtins), **self._names.globals}
        lineage += [{"name": name} for name, each in known.items() if any(each is kind for kind in kinds)]
        self.report["lineage"] = [{"name": e["name"]} if e.get("home") == "builtins" else e for e in lineage]
        self.report |= {"misfit": isinstance(error, _NOT_THE_CODES_FAULT), "late": is_late}

    def _copy_of(self, value: Any) -> Any:
        """What cannot be copied is a new object, of which no condition can be evaluated."""
        stand_ins = {id(each): each for each in self._world.values.values() if is_stand_in(each)}
        with self._construction.aside():
            try:
                return copy.deepcopy(value, stand_ins)
            except Exception:
                return object()

    def _truth(self, condition: str, variables: dict[str, Any], errors: list[str] | None = None) -> bool | None:
        with self._construction.aside():
            try:
                value = self._names.evaluate(condition, variables)
                if callable(value) and not is_stand_in(value):
                    # A method that was not called is true whatever it would answer.
                    raise TypeError("it is a function, which was not called")
                return bool(value)
            except Exception as error:
                message = message_of(error, _LONGEST_TEXT).partition("\n")[0]
                if errors is not None:
                    errors.append(f"{type(error).__name__}: {message}" if message else type(error).__name__)
                return None
