"""Makes real objects as a caller would: by their constructors, and then by calls of their public methods."""

from __future__ import annotations

import contextlib
import dataclasses
import inspect
import io
import itertools
import sys
from collections.abc import Iterator
from enum import Enum, EnumMeta
from typing import Any

from ..adapters import adapter_for
from ..channel import Message
from ..project import is_own_class
from .classes import has_missing_base
from .draws import Draws, hint_of
from .plans import SCALARS
from .spelling import Privacy, is_stand_in, snapshot
from .stand_in import make_stand_in
from .type_names import with_type_names
from .world import World

_STEP_COUNTS = (1, 2, 0, 3, 4, 7)
_GATHERING = (inspect.Parameter.VAR_POSITIONAL, inspect.Parameter.VAR_KEYWORD)
_PROTOCOLS = {f"__{each}__" for each in "len iter next str repr bool call contains getitem setitem delitem".split()}


class Unconstructed(Exception):
    """Ends a run whose inputs cannot exist."""


class Construction:
    def __init__(self, world: World, marks: Any) -> None:
        self.world = world
        self._marks = marks
        # By key: the statements that make each object, of which the first is an expression.
        self.sources: dict[str, list[str]] = {}
        # The statements that those need.
        self.imports: set[str] = set()
        self.contexts: list[str] = []
        self.objects: dict[str, Any] = {}
        self.under_way: list[type] = []
        # Values as they were when they were made.
        self.first_seen: Message = {}
        # What calls have been given under each name, the function's own arguments first. Later calls may want those.
        self.given: dict[str, list[Any]] = {}

    def is_own(self, kind: type) -> bool:
        return kind.__module__ == self.world.program.module_name or is_own_class(kind)

    def can_make(self, kind: Any, is_part: bool = False) -> bool:
        """A library's values are always real. The project's own are where the plan says so, or inside such a value."""
        if not isinstance(kind, type) or isinstance(kind, EnumMeta) or has_missing_base(kind):
            return False
        adapter = adapter_for(kind)
        if (hasattr(adapter, "can_make") and adapter.can_make(kind)) or _is_typed_dict(kind):
            return True
        is_concrete = (
            kind not in self.under_way[:-1]
            and not inspect.isabstract(kind)
            and not getattr(kind, "_is_protocol", False)
        )
        return bool(self.world.plan.get("constructs") or is_part) and self.is_own(kind) and is_concrete

    def make(self, kind: type, key: str, slot: str) -> Any:
        self.sources[key] = []
        adapter, draws = adapter_for(kind), Draws(self, key, slot)
        with self.aside():
            self.under_way.append(kind)
            try:
                if hasattr(adapter, "can_make") and adapter.can_make(kind):
                    made, source = adapter.make(kind, draws)
                elif _is_typed_dict(kind):
                    hints = {name: self._hint(kind, each) for name, each in kind.__annotations__.items()}
                    made = {name: draws.part(name, name).value(each) for name, each in hints.items()}
                    source = self.source(made)
                else:
                    made, source = self.call_class(kind, key)
            except Exception as error:
                why = str(error) or type(error).__name__
                refusal = Unconstructed(f"{kind.__name__} refused what it was given: {why}")
                # Where it failed tells the search which value to change.
                raise refusal.with_traceback(error.__traceback__) from None
            finally:
                self.under_way.pop()
        if self.world.is_compared and "<" not in key and (adapter or key not in self.world.program.parameters):
            self.first_seen[key] = snapshot(made)
        return self.note(key, made, source)

    def make_part(self, kind: type, key: str, slot: str) -> Any:
        """A collaborator that is hard to make gives way to a stand-in. A model that refuses its values does not."""
        try:
            return self.make(kind, key, slot)
        except Unconstructed:
            if hasattr(adapter_for(kind), "make") or dataclasses.is_dataclass(kind):
                raise
            del self.sources[key]
            return make_stand_in(self.world, key, slot)

    def call_class(self, kind: type, key: str) -> tuple[Any, str]:
        arguments, keywords, given = self.arguments_for(kind, key)
        return kind(*arguments, **keywords), f"{self.name_of(kind)}({given})"

    def note(self, key: str, made: Any, source: str | None) -> Any:
        """With no source, it is an object whose constructor is itself under test."""
        self.objects[key], self.sources[key] = made, [source] if source else []
        return made

    def note_surrounding(self, key: str, source: str, entered: tuple[str, str]) -> None:
        """The code has used something that was made for it, though no name of its own asked for that.

        `entered` is the context manager by which a test gets the same, and the import for it.
        """
        world = self.world
        is_by_code = not (world.muted or world.is_ending or self.under_way)
        if key not in self.sources and is_by_code and (line := world.line()):
            self.sources[key] = [source]
            self.contexts.append(entered[0])
            self.imports.add(entered[1])
            site = {"key": key, "span": {"startLine": line, "endLine": line}}
            world.injected.append(({**site, "identity": key, "value": source, "origin": "predicted"}, None))

    def name_of(self, kind: type, module: str | None = None) -> str:
        self.imports.add(f"from {module or kind.__module__} import {kind.__qualname__.partition('.')[0]}")
        return kind.__qualname__

    def source(self, value: Any) -> str:
        """An expression that gives the value."""
        kind = type(value)
        if made := next((self.sources.get(key) for key, each in self.objects.items() if each is value), None):
            return made[0]
        if kind is dict:
            return f"{{{', '.join(f'{self.source(key)}: {self.source(each)}' for key, each in value.items())}}}"
        if kind is list or (kind is tuple and len(value) > 1):
            return ("[{}]" if kind is list else "({})").format(", ".join(map(self.source, value)))
        if issubclass(kind, Enum):
            return f"{self.name_of(kind)}.{value.name}"
        if kind.__module__ in ("decimal", "uuid"):
            self.name_of(kind)
        return self.world.show(value)

    def drive(self, key: str, target: str) -> None:
        """Takes an object through a few of its public methods, and perhaps through earlier calls of the `target`."""
        made, draws = self.objects[key], Draws(self, key, key)
        methods = self.public_methods(type(made))
        is_helper = target in self.world.program.changing_methods - {*methods, *self.world.program.one_sided_words}
        methods += [target] if is_helper and not target.startswith("__") and hasattr(made, target) else []
        # Most of a class's methods only look, and a state that is worth trying comes from those that do not.
        changing = [name for name in methods if name in self.world.program.changing_methods] or methods
        for step in range(draws.pick("steps", _STEP_COUNTS) if methods else 0):
            name = draws.part(f"method {step}").one_of([*changing, *changing, *methods])
            # A caller may go on after a call that failed.
            with self.aside(), contextlib.suppress(Exception):
                arguments, keywords, given = self.arguments_for(getattr(made, name), f"{key}<step {step}>")
                self._take_step(key, f"{key}.{name}({given})", getattr(made, name), arguments, keywords)

    def _take_step(self, key: str, source: str, method: Any, arguments: list[Any], keywords: dict[str, Any]) -> None:
        self.sources[key].append(source)
        is_watched = self.world.plan.get("surveys") and self.world.is_described
        before = _inside(self.objects[key]) if is_watched else None
        try:
            if inspect.iscoroutine(result := method(*arguments, **keywords)):
                with contextlib.suppress(StopIteration):
                    result.send(None)
        except Exception:
            # A test could not go on after it. Between two versions, that it failed may be the difference.
            if self.world.program.asserts:
                self.sources[key].pop()
            if is_watched and _inside(self.objects[key]) != before:
                self.world.unreal = f"{source} failed halfway, so no test can bring the object into this state"

    def public_members(self, kind: type) -> dict[str, Any]:
        """Those that the project wrote, and that both versions have."""
        avoided = {*self.world.program.one_sided_words, *(self.world.plan.get("avoids") or ())}
        members = {name: each for base in kind.__mro__[::-1] if self.is_own(base) for name, each in vars(base).items()}
        names = (name for name in sorted(members) if (name[0] != "_" or name in _PROTOCOLS) and name not in avoided)
        return {name: members[name] for name in names}

    def public_methods(self, kind: type) -> list[str]:
        # What a dataclass writes for itself shows the private fields.
        members = self.public_members(kind).items()
        return [name for name, each in members if inspect.isfunction(each) and not _is_generated(each)]

    def note_argument(self, name: str, value: Any) -> None:
        known = self.given.setdefault(name, [])
        known += [] if any(each is value or (type(each) in SCALARS and each == value) for each in known) else [value]

    def arguments_for(
        self, function: Any, key: str, reuses: int | None = None
    ) -> tuple[list[Any], dict[str, Any], str]:
        """With their text. It goes by position where it can, since a parameter may have been renamed.

        With `reuses`, each is that one of the values that calls have been given under its name.
        """
        arguments: list[Any] = []
        keywords: dict[str, Any] = {}
        texts = []
        for at, (name, parameter) in enumerate(_parameters_of(function).items()):
            is_named = parameter.kind is parameter.KEYWORD_ONLY or len(arguments) < at
            label = name if parameter.kind is parameter.KEYWORD_ONLY else f"argument {at}"
            draws, earlier = Draws(self, key, key).part(label, name), self.given.get(name, [])
            is_optional = parameter.default is not parameter.empty
            if parameter.kind in _GATHERING or (
                is_optional and (reuses is not None or draws.pick("omitted", (False, True)))
            ):
                continue
            turn = reuses
            if turn is None and earlier and not isinstance(function, type):
                turn = draws.pick("again", (0, None, None, 1) if "<step 0>" in key else (None, None, 0, 1))
            is_reused = turn is not None and earlier
            value = earlier[(turn or 0) % len(earlier)] if is_reused else self._argument(draws, function, parameter)
            self.note_argument(name, value)
            if is_named:
                keywords[name] = value
            else:
                arguments.append(value)
            texts.append(f"{name}={self.source(value)}" if is_named else self.source(value))
        return arguments, keywords, ", ".join(texts)

    def _argument(self, draws: Draws, function: Any, parameter: inspect.Parameter) -> Any:
        if parameter.annotation is not parameter.empty:
            return draws.value(self._hint(function, parameter.annotation))
        return draws.value(type(parameter.default) if type(parameter.default) in (bool, int, float, str) else Any)

    def _hint(self, owner: Any, annotation: Any) -> Any:
        written = inspect.unwrap(owner.__init__ if isinstance(owner, type) else owner)  # type: ignore[misc]
        module = (written if hasattr(written, "__code__") and not _is_generated(written) else owner).__module__
        scope = vars(sys.modules[module]) if module in sys.modules else {}
        hint = hint_of(annotation, scope)
        if hint is Any and isinstance(annotation, str) and self.world.program.asserts:
            hint = hint_of(annotation, with_type_names(annotation, scope))
        return Any if is_stand_in(hint) else hint

    @contextlib.contextmanager
    def aside(self) -> Iterator[list[Message]]:
        """What happens meanwhile is no part of what the function under test does. The list then holds its effects."""
        world, marks, count, printed = self.world, bytes(self._marks[:]), len(self.world.events), io.StringIO()
        effects: list[Message] = []
        try:
            with contextlib.redirect_stdout(printed), contextlib.redirect_stderr(printed):
                yield effects
        finally:
            world.settle_effects()
            self._marks[:] = marks
            effects += [each for each in world.events[count:] if each["kind"] != "query"]
            effects += [{"target": "print", "arguments": [["0", printed.getvalue()]]}] if printed.tell() else []
            del world.events[count:]


def _inside(made: Any) -> Any:
    """With its private fields."""
    applies_to, Privacy.applies_to = Privacy.applies_to, lambda _: False
    try:
        return snapshot(made)
    finally:
        Privacy.applies_to = applies_to


def _parameters_of(function: Any) -> dict[str, inspect.Parameter]:
    """A constructor's `*args` go to that of its base."""
    try:
        found = dict(inspect.signature(function).parameters)
    except ValueError:
        # As for a subclass of `dict` that has no constructor of its own.
        return {}
    starred = [name for name, each in found.items() if each.kind is each.VAR_POSITIONAL]
    makers = [base for base in getattr(function, "__mro__", ()) if inspect.isfunction(vars(base).get("__init__"))]
    if not starred or len(makers) < 2:
        return found
    before = dict(itertools.takewhile(lambda each: each[0] != starred[0], found.items()))
    return before | _parameters_of(makers[1]) | {name: each for name, each in found.items() if name != starred[0]}


def _is_generated(function: Any) -> bool:
    return str(inspect.unwrap(function).__code__.co_filename).startswith("<")


def _is_typed_dict(kind: type) -> bool:
    return issubclass(kind, dict) and hasattr(kind, "__total__")
