"""Carries out one plan, and says what was observed."""

from __future__ import annotations

import contextlib
import sys
from types import AsyncGeneratorType, CoroutineType, FunctionType
from typing import Any

from ..adapters import loaded_adapters
from ..channel import Message
from ..databases import Database
from ..show import message_of
from .as_imported import use_imported_module
from .assertions import Assertions
from .build import Builder
from .call_facts import CallFacts
from .calls import call_function, call_target
from .construction import Construction
from .descriptions import describe_stand_in
from .draws import Draws
from .errors import advice_on, origin_of
from .finishing import MOST_YIELDS, Yielded, finish
from .limits import OutOfTime, time_limit
from .namespaces import Namespaces
from .public_view import add_public_views
from .spelling import Privacy, is_stand_in, snapshot, state_of, without_addresses
from .stand_in import make_stand_in
from .streams import Input, Output
from .world import Stopped, World

_EXHAUSTED: dict[type, str] = {MemoryError: "out-of-memory", RecursionError: "recursion"}
_MOST_CALLBACKS = 8


class Run:
    def __init__(self, world: World, marks: Any) -> None:
        self._world = world
        self._names = Namespaces(world, marks)
        self._hooks = self._names.hooks
        self._output = Output(world)
        self._errors = Output(world, self._output)
        self._result: Any = None
        self._awaited = False
        self._arguments: dict[str, Any] = {}
        self._call: Message = {}
        self._called: int | None = None
        self._error: BaseException | None = None
        self._error_lines: list[int] = []
        self._construction = Construction(world, marks)
        self._contexts = contextlib.ExitStack()
        asserts, asked = world.program.asserts, world.plan.get("asked")
        if asserts and asked is not None:
            asserts = {**asserts, "after": [asserts["after"][at] for at in asked]}
        self._facts: list[dict[str, str]] | None = None
        self._assertions = Assertions(world, self._names, self._construction, asserts) if asserts else None
        world.evaluate = self._names.evaluate
        world.look_up, world.build = self._names.look_up, Builder(world, self._construction).build

    def observe(self) -> Message:
        world, name = self._world, self._names.module.__name__
        streams, module = (sys.stdin, sys.stdout, sys.stderr), sys.modules.get(name)
        sys.stdin, sys.stdout, sys.stderr = Input(), self._output, self._errors
        # Dataclasses and pickle look a class's module up by name.
        sys.modules.update({} if world.plan.get("asImported") else {name: self._names.module})
        World.current = world
        Database.current = database = Database(Draws(self._construction, "the database", "database"))
        Privacy.applies_to = self._construction.is_own if world.plan.get("constructs") else lambda _: False
        try:
            with time_limit(world.plan["seconds"], may_wait=False) as clock:
                self._execute()
                with contextlib.suppress(Stopped):
                    world.is_ending = True
                    world.settle_effects()
                    database.end()
            world.stopped = world.stopped or clock.expired
            world.muted = True
            with time_limit(world.plan["seconds"], may_wait=False):
                return self._observation()
            raise TimeoutError("The run's values could not be read in time")
        finally:
            world.muted = True
            # Leaving a context runs the project's own clean-up.
            with contextlib.suppress(Exception, Stopped), time_limit(world.plan["seconds"], may_wait=False):
                self._contexts.close()
            World.current = Database.current = None
            database.close()
            self._names.restore()
            sys.stdin, sys.stdout, sys.stderr = streams
            # A module that was really imported serves the rest of its batch.
            if not world.plan.get("asImported") or sys.modules.get(name) is self._names.module:
                sys.modules.pop(name, None)
                sys.modules.update({name: module} if module else {})

    def _execute(self) -> None:
        world, names = self._world, self._names
        with self._noting_errors():
            for adapter in loaded_adapters("around_run"):
                draws = Draws(self._construction, "the request", "request")
                self._contexts.enter_context(adapter.around_run(draws))
            if world.plan.get("asImported"):
                with self._construction.aside():
                    use_imported_module(world, names)
            exec(world.program.fragment, names.fragment)
            self._result = finish(names.fragment.pop("__fragment__")(), world)
            if world.program.root_name:
                names.look_up(world.program.root_name)
        for number in world.plan["calls"] or ([] if world.program.target is None else [world.program.target]):
            if number in self._hooks.functions and not world.stopped:
                self._called = number
                with self._noting_errors():
                    if number == world.program.target:
                        self._call_target()
                    else:
                        self._finish(call_function(world, self._hooks, number, self._arguments))

    def _call_target(self) -> None:
        world, assertions, result = self._world, self._assertions, None
        before = assertions.open if assertions else None
        try:
            result = call_target(world, self._hooks, self._construction, self._arguments, self._call, before)
            self._finish(result)
        except Exception as error:
            if assertions and assertions.report:
                assertions.note_error(error, is_late=result is not None and not self._awaited)
                self._survey({"thrown": error})
            raise
        if assertions:
            is_drained, receiver = type(self._result) is Yielded, world.program.receiver
            is_constructor = self._hooks.functions[world.program.target or 0].__name__ == "__init__"
            value = self._arguments[receiver] if is_constructor and receiver else self._result
            if is_drained and self._call["form"] == "plain" and world.plan.get("surveys"):
                self._call["form"] = "generator"
            is_entered = is_drained and "context" in self._call.get("reading", "") and value
            self._survey({"result": value[0] if is_entered else value}, receiver if is_constructor else None)
            assertions.note_result(value, is_drained)
            assertions.report["unfinished"] |= is_drained and len(self._result) >= MOST_YIELDS

    def _survey(self, outcome: dict[str, Any], left_out: str | None = None) -> None:
        if not self._world.plan.get("surveys"):
            return
        given = {key: each for key, each in self._arguments.items() if key != left_out and key.isidentifier()}
        name = self._hooks.functions[self._world.program.target or 0].__name__
        printed = {"printed": self._output.getvalue()} if not self._errors.tell() else {}
        facts = CallFacts(self._construction, {} if "thrown" in outcome else given, name)
        self._facts = facts.of_call(outcome | printed)

    def _finish(self, result: Any) -> None:
        self._awaited = isinstance(result, (CoroutineType, AsyncGeneratorType))
        self._result = finish(result, self._world)

    @contextlib.contextmanager
    def _noting_errors(self) -> Any:
        try:
            yield
        except BaseException as error:
            self._error, self._error_lines, trace = error, [], error.__traceback__
            while trace:
                if trace.tb_frame.f_code.co_filename == self._world.program.filename:
                    self._error_lines.append(trace.tb_lineno)
                trace = trace.tb_next
            if isinstance(error, OutOfTime):
                raise

    def _observation(self) -> Message:
        world, hooks = self._world, self._hooks
        statements = world.program.outline.statements
        completed = [number for number, mark in enumerate(hooks.marks[: len(statements)]) if mark]
        observation = {**self._ending(), "completed": completed, "failed": sorted(hooks.started.difference(completed))}
        ways = hooks.marks[len(statements) : world.program.mark_count]
        observation["foundRows"] = Database.current and Database.current.found_rows()
        observation["badPin"] = world.bad_pin
        observation["decided"] = [way for way, mark in enumerate(ways) if mark]
        observation["isHeavy"] = world.is_heavy
        observation |= {"asserted": self._assertions.report} if self._assertions and self._assertions.report else {}
        observation |= {} if self._facts is None else {"facts": self._facts}
        if world.program.signs.is_reannotated and hooks.annotations.was_read:
            observation["unobserved"] = "its annotations changed, and a framework that was not run reads them"
        observation["metMissingName"] = self._names.met_missing_name
        if world.detailed:
            observation["details"] = self._details()
            state = observation["details"].get("state")
            is_reviewed = world.plan.get("constructs") and not self._assertions
            if state and is_reviewed and not isinstance(self._error, (Stopped, OutOfTime)):
                add_public_views(self._construction, state, self._result, self._names.globals, bool(self._error))
        # Reading a real object afterwards may ask for values, which the other version must be given too.
        return {**observation, "choices": list(world.choices.values()), "called": self._called}

    def _ending(self) -> Message:
        world, error = self._world, self._error
        line = self._error_lines[-1] if self._error_lines else None
        if world.stopped or isinstance(error, (Stopped, OutOfTime)):
            if not isinstance(error, Stopped):
                world.shared.touch()
            return {
                "outcome": "timed-out",
                "detail": world.stopped,
                "line": line,
                "outOfSteps": world.out_of_steps,
                "outOfTime": not isinstance(error, Stopped),
            }
        if world.unreal:
            unreal = {"type": "Unconstructed", "message": world.unreal, "deliberate": False, "origin": "stand-in"}
            return {"outcome": "raised", "exception": unreal}
        if error is None:
            returned = self._hooks.last_return
            if returned is None and self._called is None:
                return {"outcome": "completed"}
            line = None if returned is None else world.program.outline.statements[returned]["line"]
            return {"outcome": "returned", "detail": world.show(self._result), "line": line}
        if isinstance(error, SystemExit):
            self._result = error.code
            return {"outcome": "exited", "detail": world.show(error.code), "line": line}
        deliberate = error is self._hooks.deliberate
        outcome = "raised" if deliberate else _EXHAUSTED.get(type(error))
        if outcome == "out-of-memory":
            world.shared.touch()
        exception: Message = {"type": type(error).__name__, "message": message_of(error, 500), "deliberate": deliberate}
        exception["origin"] = None if deliberate else origin_of(error, str(exception["message"]), world)
        exception["callingLines"] = list(dict.fromkeys(each for each in self._error_lines[:-1] if each))
        advice = advice_on(error, exception["message"])
        return {"outcome": outcome or "raised", "line": line, "exception": exception, "advice": advice}

    def _details(self) -> Message:
        world, outline = self._world, self._world.program.outline
        computed = [
            {"statement": n, "name": outline.labels[n], "value": text if isinstance(text, str) else world.show(text[0])}
            for n, text in sorted(self._hooks.computed.items())
        ]
        injected = [
            {**entry, "value": describe_stand_in(state_of(value))} if is_stand_in(value) else entry
            for entry, value in world.injected
            if not (is_stand_in(value) and state_of(value).called)
        ]
        details: Message = {"injected": injected, "computed": computed, "events": world.events}
        details["constructed"] = {**self._construction.sources, **Database.rows_in_use()}
        details["notices"] = self._names.notices
        details["errorOutput"] = without_addresses(self._errors.getvalue())
        details["output"] = without_addresses(self._output.getvalue())
        if world.program.target is not None:
            is_callable = self._called == world.program.target and not world.program.is_nested
            details |= {"state": self._state(), "compared": world.watch.compared}
            details["imports"] = sorted(self._construction.imports)
            details["contexts"] = self._construction.contexts
            details["call"] = self._call if is_callable and self._call else None
        return details

    def _state(self) -> Message:
        variables = {**self._names.globals, **self._names.fragment}
        arguments = {key: snapshot(value) for key, value in self._arguments.items()}
        state = self._world.watch.state(self._world.values, variables)
        state |= {"arguments": arguments, "result": snapshot(self._result), "awaited": self._awaited}
        is_mutable = type(self._result) in (list, dict, set)
        state["returnedArgument"] = next(
            (k for k, v in self._arguments.items() if is_mutable and v is self._result), None
        )
        # A part that went into an object is seen through that object.
        for field in ("invented", "altered"):
            state[field] = {key: each for key, each in state[field].items() if not self._is_part(key)}
        state["altered"] |= self._construction.first_seen
        state["invented"] |= {key: snapshot(self._construction.objects[key]) for key in self._construction.first_seen}
        state |= {"guarded": self._guarded(), "isOrderedByChance": self._world.program.signs.is_ordered_by_chance}
        return {**state, "callbacks": {} if self._assertions else self._callback_results()}

    def _guarded(self) -> Message:
        """By its text: what each simple statement that ran was guarded by."""
        program, hooks = self._world.program, self._hooks
        if not program.signs.mentions_guards:
            return {}
        ran = (number for number in program.statement_texts if hooks.marks[number])
        return {program.statement_texts[number]: hooks.guards.held.get(number, "") for number in ran}

    def _is_part(self, key: str) -> bool:
        return "<" in key and key.partition("<")[0] in self._construction.objects

    def _callback_results(self) -> Message:
        """Nothing here calls a lambda that is handed on. It is tried last, so that it can alter nothing observed."""
        world, results = self._world, {}
        returned = {"the returned function": self._result} if type(self._result) is FunctionType else {}
        for name, function in [*world.watch.callbacks.items(), *returned.items()][:_MOST_CALLBACKS]:
            count = function.__code__.co_argcount - len(function.__defaults__ or ())
            if function.__name__ == "<lambda>":
                with contextlib.suppress(Exception, Stopped):
                    given = [make_stand_in(world, f"argument{at}", "argument") for at in range(count)]
                    results[name] = snapshot(function(*given))
        return results
