"""What is particular to a library: a module here, named after its package, says how to see and vary its values.

Each of its functions is optional.
`parts(value)` gives a type's name and its labelled parts, or None for a value that it has nothing to say of.
A part whose label is in round brackets is compared, but never varied. One in square brackets is not shown either.
`with_part(value, label, part)` gives a copy with that part, or raises if none can exist.
`sight(value)` says how a person should see a value. It must run nothing that a test could notice, such as a query.
`listen_for_sql(hear)` has each statement that the library sends told to `hear`, and gives what undoes that.
`settings(module)` gives what the library keeps for the whole process.
`can_make(kind)` and `make(kind, draws)` go together. `make` gives a value, and an expression for it.
`kind_by_use(use)` gives the dotted name of the class that a value must be of, where no annotation says so.
`is_registered(kind)` holds for a class that cannot be defined twice. `MODEL_WORDS` are the signs of one.
`prepare(file, modules)` comes before the project is imported, and `warm()` after it.
`around_run(draws)` gives a context manager for what the library expects around the code, such as a request.
`replacements()` gives the library's ways out of the process, each with its module, its name and how to wrap it.
"""

from __future__ import annotations

import importlib
import pkgutil
import sys
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

Parts = tuple[str, list[tuple[str, Any]]]


class Use(NamedTuple):
    """What the code does with one value. `text` and `sources` are all the code that may run, in both versions."""

    name: str
    members: set[str]
    item_members: set[str]
    text: str
    sources: tuple[str, ...]


class Sight(NamedTuple):
    """With no text, it is shown by its parts. A part labelled `row 0` is that row of a table, as text."""

    text: str | None
    parts: Sequence[tuple[str, Any]] = ()


def request_sight(method: str, target: str, body: object) -> Sight:
    return Sight(f"Request({method} {target}{_body_text(body)})", [("method", method)])


def response_sight(status: int, body: object, asked: str | None = None) -> Sight:
    return Sight(f"Response({status}{f' to {asked}' if asked else ''}{_body_text(body)})", [("status_code", status)])


def _body_text(body: object) -> str:
    text = body[:1000].decode(errors="replace") if isinstance(body, bytes) else body
    return f": {' '.join(text[:1000].split())}" if isinstance(text, str) and text else ""


class _NotLoaded:
    def __inquest_label__(self) -> str:
        return "(not loaded)"


# Stands for a part that a library fetches only when it is read. The engine takes it to match anything.
NOT_LOADED = _NotLoaded()
_PACKAGES = {module.name for module in pkgutil.iter_modules(__path__)}
_known: dict[int, tuple[type, Any]] = {}
_MOST_KNOWN = 5000


def adapter_named(package: str) -> Any:
    return importlib.import_module(f"{__name__}.{package}") if package in _PACKAGES else None


def every_adapter() -> list[Any]:
    return [adapter_named(package) for package in sorted(_PACKAGES)]


def adapter_for(kind: type) -> Any:
    # A class that is made for one run may not even be hashable.
    if id(kind) not in _known:
        if len(_known) >= _MOST_KNOWN:
            _known.clear()
        packages = (str(base.__module__).partition(".")[0] for base in kind.__mro__)
        _known[id(kind)] = kind, next(filter(None, map(adapter_named, packages)), None)
    return _known[id(kind)][1]


def adapted_parts(value: Any) -> Parts | str | None:
    adapter = adapter_for(type(value))
    try:
        parts: Parts | str | None = adapter.parts(value) if hasattr(adapter, "parts") else None
    except Exception as error:
        # A lazy query fails only now.
        return f"(raises {type(error).__name__} when it is read)"
    return parts


def adapted_sight(value: Any) -> Sight | None:
    adapter = adapter_for(type(value))
    try:
        sight: Sight | None = adapter.sight(value) if hasattr(adapter, "sight") else None
    except Exception:
        # An object that is still being built lacks what its adapter reads.
        return Sight(f"<{type(value).__name__}>")
    return sight


def loaded_adapters(function: str) -> list[Any]:
    """Those that have this function, of the packages that are in use."""
    loaded = (adapter_named(package) for package in sorted(_PACKAGES) if package in sys.modules)
    return [adapter for adapter in loaded if hasattr(adapter, function)]


def listen_for_sql(hear: Callable[[str], None]) -> list[Callable[[], None]]:
    return [adapter.listen_for_sql(hear) for adapter in loaded_adapters("listen_for_sql")]
