from __future__ import annotations

from typing import Any

_NAMES = ("data/report.json", "notes.txt", "backups/site.tar.gz", "README")


def can_make(kind: type) -> bool:
    return kind.__name__.endswith("Path")


def make(kind: type, draws: Any) -> tuple[Any, str]:
    name = draws.pick("name", _NAMES)
    return kind(name), repr(name)
