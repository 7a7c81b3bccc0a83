"""Makes real objects as a caller would: by their constructors, and then by calls of their public methods."""

from __future__ import annotations

import contextlib
import inspect
from collections.abc import Iterator
from enum import EnumMeta
from typing import Any

from ..adapters import adapter_for
from ..channel import Message
from ..project import is_own_class
from .classes import has_missing_base
from .plans import plan_of
from .state import NO, YES, State
from .world import World

_STEP_COUNTS = (1, 2, 0, 3, 4)
_USUAL: dict[str, list[Any]] = {"int": [2, 1, 0, 7], "float": [2.5, 0.125], "str": ["a", "b c"], "bool": [True, False]}
_GATHERING = (inspect.Parameter.VAR_POSITIONAL, inspect.Parameter.VAR_KEYWORD)


class Draws:
    """What an adapter may ask as it makes a value. Both versions get the same answers."""

    def __init__(self, world: World, key: str, slot: str) -> None:
        self._state = State(world, key, slot)
        self.literals = world.program.shared_literals

    def pick(self, question: str, options: Any) -> Any:
        return options[self._state.pick(question, len(options))]

    def any_of(self, question: str, options: Any) -> Any:
        """For one of many small parts, which the search need not steer one by one."""
        return options[int(self._state.world.chance(f"{self._state.path} {question}") * len(options))]


class Construction:
    def __init__(self, world: World, marks: Any) -> None:
        self._world = world
        self._marks = marks
        # By key: the statements that make each object, of which the first is an expression.
        self.sources: dict[str, list[str]] = {}
        self.objects: dict[str, Any] = {}
        # The latest value that a call was given under each name, which a later one may want back.
        self.latest: dict[str, Any] = {}

    def can_make(self, kind: Any) -> bool:
        if not (self._world.plan.get("constructs") and isinstance(kind, type)) or has_missing_base(kind):
            return False
        if hasattr(adapter_for(kind), "make") and adapter_for(kind).can_make(kind):
            return True
        is_own = is_own_class(kind) or kind.__module__ == self._world.program.module_name
        return (
            is_own
            and not isinstance(kind, EnumMeta)
            and not inspect.isabstract(kind)
            and not getattr(kind, "_is_protocol", False)
        )

    def make(self, kind: type, name: str, key: str, slot: str) -> Any:
        """`name` is what the code calls the class."""
        self.sources[key] = []
        with self.aside():
            try:
                if hasattr(adapter_for(kind), "make"):
                    made, given = adapter_for(kind).make(kind, Draws(self._world, key, slot))
                else:
                    arguments, keywords, given = self.arguments_for(kind, key)
                    made = kind(*arguments, **keywords)
            except Exception as error:
                raise Unconstructed(f"{name} refused what it was given: {error}") from None
        self.objects[key], self.sources[key] = made, [f"{name}({given})"]
        return made

    def make_bare(self, kind: type, key: str) -> Any:
        """For a constructor that is itself under test."""
        self.objects[key], self.sources[key] = kind.__new__(kind), []  # type: ignore[call-overload]
        return self.objects[key]

    def drive(self, key: str) -> None:
        """Takes an object through a few of its public methods."""
        made, state = self.objects[key], State(self._world, key, key)
        methods = self.public_methods(type(made))
        for step in range(_STEP_COUNTS[state.pick("steps", len(_STEP_COUNTS))] if methods else 0):
            name = methods[state.pick(f"step {step}", len(methods))]
            # A caller may go on after a call that failed.
            with self.aside(), contextlib.suppress(Exception):
                arguments, keywords, given = self.arguments_for(getattr(made, name), f"{key}<step {step}>")
                self.sources[key].append(f"{key}.{name}({given})")
                if inspect.iscoroutine(result := getattr(made, name)(*arguments, **keywords)):
                    result.send(None)

    def public_methods(self, kind: type) -> list[str]:
        """Those that both versions have."""
        names = (name for name in self._world.program.shared_words if name.isidentifier() and name[0] != "_")
        return sorted(name for name in names if inspect.isfunction(inspect.getattr_static(kind, name, None)))

    def arguments_for(self, function: Any, key: str, reuses: bool = False) -> tuple[list[Any], dict[str, Any], str]:
        """With their text. Where it can, it goes by position, since a parameter may have been renamed."""
        world = self._world
        arguments: list[Any] = []
        keywords: dict[str, Any] = {}
        texts = []
        for at, (name, parameter) in enumerate(inspect.signature(function).parameters.items()):
            is_named = parameter.kind is parameter.KEYWORD_ONLY or len(arguments) < at
            own = f"{key}<{name}>" if parameter.kind is parameter.KEYWORD_ONLY else f"{key}<argument {at}>"
            is_optional = parameter.default is not parameter.empty
            if parameter.kind in _GATHERING or (is_optional and (reuses or self._is_omitted(own, name))):
                continue
            value = (
                self.latest[name] if reuses and name in self.latest else self._value(own, name, parameter.annotation)
            )
            self.latest[name] = value
            if is_named:
                keywords[name] = value
            else:
                arguments.append(value)
            text = self.sources[own][0] if own in self.sources else world.show(value)
            texts.append(f"{name}={text}" if is_named else text)
        return arguments, keywords, ", ".join(texts)

    def _is_omitted(self, key: str, name: str) -> bool:
        return bool(self._world.ask(f"{key}?omitted", f"{name}?omitted", [NO, YES]))

    def _value(self, key: str, name: str, annotation: Any) -> Any:
        """It is drawn as the field that it most likely becomes, so that the code's own conditions steer it."""
        world = self._world
        slot = next((each for each in (f".{name}", f"._{name}") if each in world.slots), name)
        if self.can_make(annotation) and key.count("<") < 3 and key not in world.values:
            world.values[key] = self.make(annotation, annotation.__name__, key, slot)
        wanted = annotation if isinstance(annotation, str) else getattr(annotation, "__name__", "")
        if wanted in _USUAL and key not in world.values and world.choose(key, slot)["kind"] != wanted:
            plan: Message = plan_of(Draws(world, key, slot).any_of("usual", _USUAL[wanted])) or {}
            world.decided[key] = world.choices[key]["value"] = plan
        return world.part(key, slot)

    @contextlib.contextmanager
    def aside(self) -> Iterator[None]:
        """What happens meanwhile is no part of what the function under test does."""
        world, marks, events = self._world, bytes(self._marks[:]), len(self._world.events)
        try:
            yield
        finally:
            self._marks[:] = marks
            del world.events[events:]


class Unconstructed(Exception):
    """Ends a run whose inputs cannot exist."""
