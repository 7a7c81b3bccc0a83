"""What the SQLite databases of a test hold, whichever library talks to them. No other kind runs in containment."""

from __future__ import annotations

import contextlib
import sys
import weakref
from typing import Any

from ..databases import Tables, tables_of

# By connection: what it sees, and whether it is in a transaction.
Contents = dict[int, tuple[Tables, bool]]

_THREAD_POSITION = 4


class Databases:
    def __init__(self) -> None:
        self.queries: list[str] = []
        self._connections: weakref.WeakKeyDictionary[Any, None] = weakref.WeakKeyDictionary()
        with contextlib.suppress(ImportError):
            import _sqlite3

            self._watch_connections(_sqlite3)

    def _watch_connections(self, sqlite: Any) -> None:
        real = sqlite.connect
        # The native class takes no weak references.
        factory = type("Connection", (sqlite.Connection,), {"__module__": "sqlite3"})

        def connect(*given: Any, **named: Any) -> Any:
            if len(given) <= _THREAD_POSITION:
                # An asynchronous driver keeps its connection in a thread of its own.
                named = {"factory": factory, **named, "check_same_thread": False}
            connection = real(*given, **named)
            with contextlib.suppress(TypeError):
                self._connections[connection] = None
            connection.set_trace_callback(self.queries.append)
            return connection

        for name in ("_sqlite3", "sqlite3.dbapi2", "sqlite3"):
            if name in sys.modules:
                vars(sys.modules[name])["connect"] = connect

    def contents(self) -> Contents:
        found: Contents = {}
        heard = len(self.queries)
        for connection in list(self._connections):
            # It may have been closed.
            with contextlib.suppress(Exception):
                found[id(connection)] = tables_of(connection), connection.in_transaction
        del self.queries[heard:]
        return found

    def changes_since(self, before: Contents) -> dict[str, Any]:
        """By table: the rows that were written, or, if it has fewer than before, those that are left."""
        changes: dict[str, Any] = {}
        for connection, (tables, is_open) in self.contents().items():
            old_tables, was_open = before.get(connection, ({}, False))
            for name in sorted({*old_tables, *tables}):
                earlier, later = (list(each.get(name, {}).values()) for each in (old_tables, tables))
                if earlier != later:
                    changes[name] = later if len(later) < len(earlier) else [row for row in later if row not in earlier]
            if is_open != was_open:
                changes["is uncommitted"] = is_open
        return changes
