"""What a test could assert once a run has made its call. See `facts` in engine/languages/observations.ts."""

from __future__ import annotations

import contextlib
import inspect
import math
import re
from functools import lru_cache
from itertools import islice
from types import CodeType
from typing import Any

from ..facts import Facts, NoLiteral, attempt
from .construction import Construction
from .plans import SCALARS
from .spelling import is_stand_in
from .world import Stopped

_MOST_PARTS = 40
_MOST_READERS = 12
_PROTOCOLS = {"__len__": "len(\0)", "__iter__": "list(islice(\0, 101))", "__str__": "str(\0)"}
_CONTAINERS = (list, tuple, dict, set, frozenset)


class CallFacts(Facts):
    """It sees an object as its callers do: by its public fields, and by the methods that only answer."""

    def __init__(self, construction: Construction, given: dict[str, Any], target: str) -> None:
        self._construction, self._world = construction, construction.world
        self._given, self._target = given, target

    def of_call(self, outcome: dict[str, Any]) -> list[dict[str, str]]:
        """`outcome` holds what the call gave or printed."""
        inputs = {key: each for key, each in self._given.items() if type(each) not in SCALARS}
        same = next((key for key, each in inputs.items() if each is outcome.get("result")), None)
        found = [{"expression": f"$result is ${same}", "literal": "True", "likeness": "True"}] if same else []
        with contextlib.suppress(Stopped), self._construction.aside():
            for name, value in [*outcome.items(), *inputs.items()]:
                found += [] if same and name == "result" else self.facts(f"${name}", value, _MOST_PARTS)
        for fact in found:
            fact["expression"] = re.sub(r"islice\((.*), 101\)", r"\1", fact["expression"])
        return found

    def literal(self, value: Any, is_loose: bool, depth: int = 0) -> str:
        if is_stand_in(value):
            raise NoLiteral
        return super().literal(value, is_loose, depth)

    def forms(self, value: Any) -> list[str]:
        kind = type(value)
        if kind is float and not math.isfinite(value):
            return ["str(\0)"]
        if kind in SCALARS or is_stand_in(value) or inspect.isroutine(value):
            return []
        forms = [each for each in super().forms(value) if not each.startswith("\0._")]
        if self._construction.is_own(kind):
            forms += self._readers(kind)
        # The name of a type says the least, and nothing where a literal shows it.
        names = [each for each in forms if each.startswith("type(")]
        is_plain = kind in _CONTAINERS or kind.__name__ == "generator" or hasattr(kind, "__next__")
        return [each for each in dict.fromkeys(forms) if each not in names] + ([] if is_plain else names)

    def read(self, form: str, value: Any) -> list[Any]:
        """An answer that was invented, or that had an effect, is none that a test would get."""
        world = self._world
        counts = len(world.choices), len(world.events)
        variables = {f"given_{key}": each for key, each in self._given.items()} if "($" in form else {}
        parts = attempt(lambda: eval(_compiled(form), {**variables, "value": value, "islice": islice}))
        is_endless = "islice" in form and parts and len(parts[0]) > 100
        return [] if is_endless or counts != (len(world.choices), len(world.events)) else parts

    def _readers(self, kind: type) -> list[str]:
        program, forms = self._world.program, []
        for name, member in self._construction.public_members(kind).items():
            if name == self._target or name in program.changing_methods:
                continue
            if isinstance(member, property):
                forms.append(f"\0.{name}")
            elif name in _PROTOCOLS and not hasattr(kind, "__next__"):
                forms.append(_PROTOCOLS[name])
            elif inspect.isfunction(member) and name in program.answering_methods and not _is_lazy(member):
                code = member.__code__
                needed = code.co_varnames[1 : code.co_argcount - len(member.__defaults__ or ())]
                # As `get` is asked for the key that `put` was given.
                if all(type(self._given.get(each, self)) in SCALARS for each in needed):
                    listed = ", ".join(f"${each}" for each in needed)
                    forms += [f"\0.{name}({listed})"] if name[0] != "_" else []
        return sorted(forms, key=lambda each: "(" in each)[:_MOST_READERS]


def _is_lazy(function: Any) -> bool:
    return inspect.iscoroutinefunction(function) or inspect.isgeneratorfunction(function)


@lru_cache(maxsize=1000)
def _compiled(form: str) -> CodeType:
    source = form.replace("$", "given_") if "($" in form and "[" not in form else form
    return compile(source.replace("\0", "value"), "<fact>", "eval")
