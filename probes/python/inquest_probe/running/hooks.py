"""What instrumented code calls. A statement is marked only once it has completed."""

from __future__ import annotations

import sys
from collections.abc import Callable
from typing import Any

from .classes import Parent, as_caught, as_exception, has_missing_base, pattern_class
from .decorators import Annotations
from .guards import Guards
from .outside_state import as_setter
from .plans import OBJECT
from .spelling import is_stand_in, state_of
from .state import State
from .world import World

_SHOWN_AT_ONCE = 20


class Hooks:
    as_exception = staticmethod(as_exception)
    catches = staticmethod(as_caught)

    def __init__(self, world: World, marks: Any, import_all: Callable[[dict[str, Any], str, int], None]) -> None:
        """`marks` is shared with the supervising process, which can then tell how far a crashed run got."""
        self.marks = marks
        self.started: set[int] = set()
        self.computed: dict[int, Any] = {}
        self.functions: dict[int, Any] = {}
        # By function: what each of its decorators gave, the innermost first.
        self.layers: dict[int, list[Any]] = {}
        self.annotations = Annotations()
        self.guards = Guards()
        self.meets = self.guards.meet
        self.owners: dict[int, type] = {}
        self.last_return: int | None = None
        self.deliberate: BaseException | None = None
        self.left, self.right = world.watch.left, world.watch.right
        self.module_variables: Any = None
        self._world = world
        self._import_all = import_all
        self._steps: int = world.plan["steps"]
        self._kept: dict[int, int] = {}

    def start(self, number: int) -> None:
        self.started.add(number)

    def done(self, number: int) -> None:
        world = self._world
        self._steps -= 1
        if self._steps < 0 or world.stopped:
            world.out_of_steps |= self._steps < 0
            world.stop(f"it was still running after {world.plan['steps']:,} steps")
        if not world.muted:
            self.marks[number] = 1
            self.guards.note(number)

    def decides(self, part: int, is_tested: bool, value: Any) -> Any:
        """Only a value that the code itself goes on to test is asked for its truth."""
        first = len(self._world.program.outline.statements) + 2 * part
        for truth in [bool(value)] if is_tested or type(value) is bool else [False, True]:
            self.marks[first + truth] |= not self._world.muted
        return value

    def keep(self, number: int, value: Any) -> Any:
        if self._world.is_compared:
            return value
        is_quiet = not self._world.program.outline.labels[number] and (value is None or is_stand_in(value))
        if self._world.detailed and not self._world.muted and not is_quiet:
            count = self._kept[number] = self._kept.get(number, 0) + 1
            # In a long loop, only the last value is worth turning into text.
            self.computed[number] = self._world.show(value) if count <= _SHOWN_AT_ONCE else (value,)
        return value

    def passes(self, number: int, value: Any) -> Any:
        self.done(number)
        return value

    def returns(self, number: int, value: Any) -> Any:
        if sys._getframe(1).f_code.co_name == "__fragment__":
            self.last_return = number
        return self.passes(number, self.keep(number, value))

    def raises(self, number: int, value: Any) -> Any:
        error = as_exception(value)
        if isinstance(error, type) and issubclass(error, BaseException):
            error = error()
        if isinstance(error, BaseException):
            self.deliberate = self.passes(number, error)
        return error

    def raises_again(self, number: int) -> None:
        if error := sys.exc_info()[1]:
            self.deliberate = self.passes(number, error)
        elif self._world.plan["inject"] and sys._getframe(1).f_code.co_name == "__fragment__":
            # The fragment is the body of a handler, whose exception is one more missing value.
            raise self.raises(number, self._world.supply("the caught exception", "<caught>", OBJECT))

    def exits(self, number: int, function: Any) -> Any:
        def call(*arguments: Any, **keywords: Any) -> Any:
            try:
                return function(*arguments, **keywords)
            except SystemExit:
                self.done(number)
                raise

        return call

    def defines(self, number: int) -> Callable[[Any], Any]:
        def note(function: Any) -> Any:
            self.functions[number], self.layers[number] = function, []
            if number == self._world.program.target and self._world.program.signs.is_reannotated:
                function.__annotations__ = self.annotations = Annotations(function.__annotations__)
            return function

        return note

    def defines_class(self, functions: tuple[int, ...]) -> Callable[[Any], Any]:
        def note(kind: Any) -> Any:
            self.owners.update(dict.fromkeys(functions, kind))
            return kind

        return note

    def setter(self, function: Any, owner: Any = None) -> Any:
        return function if is_stand_in(function) else as_setter(self._world, owner, function)

    def method_setter(self, owner: Any, name: str) -> Any:
        function = getattr(owner, name)
        return self.setter(function, owner) if type(owner) is type(sys) else function

    def decorator(self, decorator: Any, number: int | None) -> Any:
        """A missing decorator leaves its function as it is, unless the code then reads attributes of it."""

        def note(function: Any) -> Any:
            layer = decorator(function)
            self.layers[number or 0].append(layer)
            return layer

        if not is_stand_in(decorator):
            return note if number is not None and number == self._world.program.target else decorator

        def apply(function: Any) -> Any:
            self.annotations.was_read |= number == self._world.program.target
            name, slots = getattr(function, "__name__", ""), self._world.slots
            members = slots[f"<defined {name}>"].members if f"<defined {name}>" in slots else ()
            result = decorator(function)
            return function if all(hasattr(function, each) for each in members) else result

        return apply

    def parent(self, real: Any = None) -> Any:
        if real is not None and not (isinstance(real, super) and has_missing_base(real.__self_class__)):  # type: ignore[attr-defined]
            return real
        return Parent(State(self._world, "super()", "super()"), real) if self._world.plan["inject"] else real

    def with_fields(self, value: Any) -> Any:
        """A stand-in's own `__dict__` holds its workings."""
        return _Fields(state_of(value)) if is_stand_in(value) else value

    def parent_from(self, find: Callable[[], Any]) -> Any:
        try:
            return self.parent(find())
        except TypeError:
            # The class is missing, or `self` is not one of its instances.
            return self.parent()

    def prepare_pattern(self, name: str, kind: Any, positional: int) -> None:
        setattr(self, name, pattern_class(kind, positional))

    def scope_reader(self, name: str) -> Callable[[], Any]:
        variables = sys._getframe(1).f_globals
        return lambda: sorted(variables) if name == "dir" else variables

    def import_all(self, module: str, level: int) -> None:
        self._import_all(sys._getframe(1).f_globals, module, level)


class _Fields:
    def __init__(self, state: State) -> None:
        self.state = state

    def __getattribute__(self, name: str) -> Any:
        return object.__getattribute__(self, "state").attribute(name)


def has_attribute(value: Any, name: str) -> bool:
    if is_stand_in(value) and isinstance(name, str):
        return bool(state_of(value).has_attribute(name))
    return hasattr(value, name)


def get_attribute(value: Any, name: str, *default: Any) -> Any:
    if not (is_stand_in(value) and isinstance(name, str)):
        return getattr(value, name, *default)
    return default[0] if default and not has_attribute(value, name) else state_of(value).attribute(name)
