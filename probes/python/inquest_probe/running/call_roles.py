"""Tells the calls to missing code that are made for an effect from those that only ask something."""

from __future__ import annotations

import re
from typing import Any

from .slots import Slots, call_slot

_LEVELS = {"debug", "info", "warning", "warn", "error", "exception", "critical"}
_ASKS = {*"get is has can should len count find lookup exists contains to as".split()}
_ACTS = {
    *"add append cancel clear close commit connect create delete disconnect dispatch drop emit enqueue".split(),
    *"exec execute extend fire flush insert install kill log mkdir notify pop post publish push put register".split(),
    *"remove rename reset rollback run save schedule send set start stop submit terminate unlink update".split(),
    *"upload write".split(),
}
_SETTERS = re.compile(r"set(?!attr$|item$)|seed$|(un)?register|install|(en|dis)able|\w*[cC]onfig|\w*filter|signal$")
_FIRST_WORD = re.compile(r"[a-z]+")


def role_of(slots: Slots, slot: str) -> str:
    """A call is an effect if its name is a command, or if either version makes it and throws its result away."""
    found = _FIRST_WORD.match(slot.lstrip("._"))
    verb, result = found[0] if found else "", call_slot(slot)
    is_discarded = result in slots and any(site["discarded"] for site in slots[result].sites)
    return "call" if verb in _ACTS or (is_discarded and verb not in _ASKS) else "query"


def may_be_setter(name: str) -> bool:
    return bool(_SETTERS.match(name))


def is_logging(path: str) -> bool:
    owner, _, method = path.rpartition(".")
    return method in _LEVELS and "log" in owner.lower()


def logged(arguments: tuple[Any, ...]) -> tuple[Any, ...]:
    """The message as it would be written, however the code put it together."""
    try:
        message, *values = arguments
        given = values[0] if len(values) == 1 and type(values[0]) is dict and values[0] else tuple(values)
        return (str(message) % given if values else str(message),)
    except Exception:
        return arguments
