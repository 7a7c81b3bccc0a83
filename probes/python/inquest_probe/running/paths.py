"""Keys that know the step by which their value is reached, as engine/languages/value-paths.ts defines it."""

from __future__ import annotations

from ..channel import Message
from .spelling import shortened


class Key(str):
    path: Message


def _key(text: str, owner: str, step: Message) -> Key:
    key = Key(text)
    key.path = {"owner": owner, "step": step}
    return key


def member_key(owner: str, name: str) -> Key:
    return _key(f"{owner}.{name}", owner, {"kind": "member", "name": name})


def element_key(owner: str, index: int) -> Key:
    return _key(f"{owner}[{index}]", owner, {"kind": "element", "index": index})


def entry_key(owner: str, label: str) -> Key:
    return _key(shortened(f"{owner}[{label}]"), owner, {"kind": "entry", "label": label})


def unnamed_key(owner: str, index: int) -> Key:
    return _key(f"{owner}<key {index}>", owner, {"kind": "key", "index": index})


def result_key(text: str, owner: str, given: str) -> Key:
    return _key(shortened(text), owner, {"kind": "result", "given": given})


def question_key(owner: str, name: str, slot: str) -> Key:
    return _key(f"{owner}?{name}", owner, {"kind": "question", "name": name, "slot": slot})


def derived_key(text: str, owner: str, slot: str) -> Key:
    return _key(shortened(text), owner, {"kind": "derived", "slot": slot})
