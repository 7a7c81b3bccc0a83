"""Turns any value into a short text, whatever its `__repr__` does."""

from __future__ import annotations

import _thread
import contextlib
import re
import signal
from collections.abc import Callable
from itertools import islice
from typing import Any, Optional

from .adapters import Sight

SightOf = Callable[[Any], Optional[Sight]]

MAX_LENGTH = 200
_MAX_ITEMS = 10
_MAX_DEPTH = 3
_MAX_SECONDS = 0.25
_ADDRESS = re.compile(r" at 0x[0-9a-fA-F]{6,}| id='\d{8,}'")
_BRACKETS: dict[type, str] = {list: "[]", tuple: "()", set: "{}", frozenset: "{}"}
_MAIN_THREAD = _thread.get_ident()
_untrusted_types: set[type] = set()


class _TooSlow(BaseException):
    pass


def show(value: object, sight_of: SightOf | None = None) -> str:
    """`sight_of` is asked first about every object in the value."""
    try:
        return shorten(_show(value, 0, sight_of), MAX_LENGTH)
    except Exception:
        # Another thread may change a container while it is read, and the stack may be nearly full.
        return f"<{type(value).__name__}>"


def message_of(error: BaseException, limit: int) -> str:
    text = _call_guarded(str, error)
    return "(its message could not be read)" if text is None else shorten(text, limit)


def shorten(text: str, limit: int) -> str:
    """Addresses go too, since they would make equal runs read differently."""
    kept = _ADDRESS.sub("", text[: limit * 2])
    return kept if len(text) <= limit * 2 and len(kept) <= limit else kept[: limit - 1] + "…"


def _show(value: Any, depth: int, sight_of: SightOf | None) -> str:
    kind: Any = type(value)
    if kind in (str, bytes, bytearray):
        return repr(value[: MAX_LENGTH + 1])
    if kind is int and value.bit_length() > 600:
        return f"<an int of {value.bit_length()} bits>"
    if value is None or kind in (int, float, bool, complex):
        return repr(value)
    if kind is dict or kind in _BRACKETS:
        return _show_container(value, depth, sight_of)
    if sight := sight_of and sight_of(value):
        return sight.text or _show_parts(kind.__name__, dict(sight.parts), depth, sight_of)
    if kind.__repr__ is not object.__repr__ and kind not in _untrusted_types:
        text = _call_guarded(repr, value)
        if text is not None:
            return text[: MAX_LENGTH * 3]
    return _show_fields(value, depth, sight_of)


def _show_container(value: Any, depth: int, sight_of: SightOf | None) -> str:
    kind = type(value)
    if not value:
        return repr(value)
    opening, closing = _BRACKETS.get(kind, "{}")[0], _BRACKETS.get(kind, "{}")[1]
    if depth >= _MAX_DEPTH:
        return f"{opening}…{closing}"
    if kind is dict:
        items = [
            f"{_show(k, depth + 1, sight_of)}: {_show(v, depth + 1, sight_of)}"
            for k, v in islice(value.items(), _MAX_ITEMS)
        ]
    else:
        items = [_show(item, depth + 1, sight_of) for item in islice(value, _MAX_ITEMS)]
    if kind in (set, frozenset):
        items.sort()
    if len(value) > _MAX_ITEMS:
        items.append(f"… {len(value) - _MAX_ITEMS} more")
    return opening + ", ".join(items) + ("," if kind is tuple and len(value) == 1 else "") + closing


def _show_fields(value: object, depth: int, sight_of: SightOf | None) -> str:
    name = type(value).__name__
    fields: dict[str, object] = {}
    with contextlib.suppress(AttributeError, TypeError):
        fields = dict(islice(object.__getattribute__(value, "__dict__").items(), _MAX_ITEMS))
    if fields.pop("_sa_instance_state", None):
        # A mapped row loads its fields in no fixed order.
        fields = dict(sorted(fields.items()))
    return _show_parts(name, fields, depth, sight_of)


def _show_parts(name: str, fields: dict[str, object], depth: int, sight_of: SightOf | None) -> str:
    if not fields or depth >= _MAX_DEPTH - 1:
        return f"<{name}>"
    return f"{name}({', '.join(f'{key}={_show(field, depth + 1, sight_of)}' for key, field in fields.items())})"


def _stop(*_: object) -> None:
    raise _TooSlow


def _call_guarded(convert: Callable[[object], str], value: object) -> str | None:
    # The CPU timer is used because test plugins keep the wall-clock one for themselves.
    timed = hasattr(signal, "setitimer") and _thread.get_ident() == _MAIN_THREAD
    if timed:
        previous = signal.signal(signal.SIGVTALRM, _stop)
        signal.setitimer(signal.ITIMER_VIRTUAL, _MAX_SECONDS)
    try:
        text = convert(value)
        if len(text) > 1_000_000:
            _untrusted_types.add(type(value))
        return text
    except (_TooSlow, MemoryError, RecursionError):
        _untrusted_types.add(type(value))
    except (Exception, SystemExit):
        pass
    finally:
        if timed:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
            signal.signal(signal.SIGVTALRM, previous)
    return None
