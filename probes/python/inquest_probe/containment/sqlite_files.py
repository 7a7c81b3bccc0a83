"""SQL can open files, with ATTACH and VACUUM INTO, and no audit event tells of that."""

from __future__ import annotations

import sys
from collections.abc import Callable
from typing import Any

_FACTORY_POSITION = 5


def watch_sqlite_files(may_open: Callable[[str | None], bool]) -> None:
    """`may_open` is given None for a name that the statement leaves to a parameter."""
    try:
        import _sqlite3
    except ImportError:
        return
    real_connect, real_class = _sqlite3.connect, _sqlite3.Connection

    def authorise(action: int, file: str | None, *_: Any) -> int:
        return _sqlite3.SQLITE_OK if action != _sqlite3.SQLITE_ATTACH or may_open(file) else _sqlite3.SQLITE_DENY

    class Connection(real_class):  # type: ignore[valid-type, misc]
        __module__, __qualname__ = "sqlite3", "Connection"

        def __init__(self, *given: Any, **named: Any) -> None:
            super().__init__(*given, **named)
            self.set_authorizer(authorise)

    def connect(*given: Any, **named: Any) -> Any:
        if len(given) <= _FACTORY_POSITION:
            named.setdefault("factory", Connection)
        return real_connect(*given, **named)

    for name in ("_sqlite3", "sqlite3.dbapi2", "sqlite3"):
        if name in sys.modules:
            vars(sys.modules[name]).update(connect=connect, Connection=Connection)
