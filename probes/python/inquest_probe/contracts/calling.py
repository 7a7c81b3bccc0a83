"""Makes one call, and says what the conditions came to before and after it."""

from __future__ import annotations

import builtins
import inspect
from collections.abc import Iterator
from functools import cache
from importlib import import_module
from itertools import islice
from types import CodeType, ModuleType
from typing import Any

from ..channel import Message
from ..show import message_of, shorten, show
from .describing import exception_named

_MOST_YIELDS = 100
_NOT_THE_CODES_FAULT = (MemoryError, RecursionError, NotImplementedError, ImportError, OSError, SystemExit)
_LONGEST_TEXT = 80


class Caller:
    def __init__(self, module: ModuleType, request: Message) -> None:
        self._module = module
        self._request = request
        self._exceptions = {name: exception_named(module, name) for name in request["exceptions"]}

    def call(self, script: Message) -> Message:
        try:
            # Conditions get inputs of their own, since reading an iterator uses it up.
            untouched, variables = self._build(script), self._build(script)
        except (Exception, SystemExit) as error:
            return {"ending": "unbuilt", "shown": _shown(error)}
        before = [_truth(each, untouched) for each in self._request["before"]]
        mocks = [each for each in variables.values() if type(each).__module__ == "unittest.mock"]
        members = [len(dir(each)) for each in mocks if not isinstance(each, type)]
        outcome = self._outcome(script, variables, untouched)
        was_asked = members != [len(dir(each)) for each in mocks if not isinstance(each, type)]
        was_called = any(each.mock_calls for each in mocks if not isinstance(each, type))
        return {**outcome, "before": before, "invented": was_asked or was_called}

    def _build(self, script: Message) -> dict[str, Any]:
        variables = {**vars(self._module), "__builtins__": builtins}
        variables |= {each["name"]: getattr(import_module(each["from"]), each["name"]) for each in script["imports"]}
        exec(_compiled("\n".join(script["setup"]), "exec"), variables)
        return variables

    def _outcome(self, script: Message, variables: dict[str, Any], untouched: dict[str, Any]) -> Message:
        try:
            result = eval(_compiled(script["call"], "eval"), variables)
            result = import_module("asyncio").run(result) if inspect.iscoroutine(result) else result
            shown = shorten(show(result), _LONGEST_TEXT)
            name = self._request["result"]
            errors: list[str] = []
            after = [_truth(each, {**variables, name: result}, errors) for each in self._request["after"]]
            pristine = [_truth(each, {**untouched, name: result}) for each in self._request["after"]]
            truths: Message = {"shown": shown, "after": after, "untouched": pristine}
            truths |= {"afterError": errors[0]} if errors else {}
            is_lazy = isinstance(result, Iterator) and not hasattr(result, "read")
            if is_lazy or inspect.isasyncgen(result):
                return {**self._drained(result), **truths}
        except (Exception, SystemExit) as error:
            return self._raised(error)
        return {"ending": "returned", **truths}

    def _drained(self, result: Any) -> Message:
        """A generator checks its arguments only once it is read."""
        if inspect.isasyncgen(result):
            return {"ending": "returned", "unfinished": True}
        try:
            count = len(list(islice(result, _MOST_YIELDS)))
        except Exception as error:
            raise _WhileReading from error
        return {"ending": "returned", "unfinished": count == _MOST_YIELDS}

    def _raised(self, caught: BaseException) -> Message:
        is_late = isinstance(caught, _WhileReading)
        error = caught.__cause__ if is_late and caught.__cause__ else caught
        matches = [name for name, kind in self._exceptions.items() if kind and isinstance(error, kind)]
        misfit = isinstance(error, _NOT_THE_CODES_FAULT)
        return {"ending": "raised", "shown": _shown(error), "matches": matches, "misfit": misfit, "late": is_late}


class _WhileReading(Exception):
    pass


@cache
def _compiled(source: str, mode: str) -> CodeType:
    return compile(source, "<check>", mode, dont_inherit=True)


def _truth(condition: str, variables: dict[str, Any], errors: list[str] | None = None) -> bool | None:
    try:
        value = eval(_compiled(condition, "eval"), variables)
        if callable(value):
            # A method that was not called is true whatever it would answer.
            raise TypeError("it is a function, which was not called")
        return bool(value)
    except Exception as error:
        if errors is not None:
            errors.append(_shown(error))
        return None


def _shown(error: BaseException) -> str:
    message = message_of(error, _LONGEST_TEXT).partition("\n")[0]
    return f"{type(error).__name__}: {message}" if message else type(error).__name__
