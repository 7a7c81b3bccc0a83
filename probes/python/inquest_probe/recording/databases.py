"""What the SQLite databases of a test hold, whichever library talks to them. No other kind runs in containment."""

from __future__ import annotations

import contextlib
import sys
import weakref
from typing import Any

Tables = dict[str, list[dict[str, Any]]]

_MOST_ROWS = 200
_OPEN = "is uncommitted"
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

    def contents(self) -> Tables:
        """With whether any connection has written what it has not committed."""
        found: Tables = {}
        heard = len(self.queries)
        for connection in list(self._connections):
            # It may have been closed.
            with contextlib.suppress(Exception):
                found |= _tables(connection)
                if connection.in_transaction:
                    found[_OPEN] = [{}]
        del self.queries[heard:]
        return found

    def changes_since(self, before: Tables) -> dict[str, Any]:
        """By table: the rows that were written, or, if it has fewer than before, those that are left."""
        now = self.contents()
        changes: dict[str, Any] = {}
        for name in sorted({*before, *now}):
            earlier, later = before.get(name, []), now.get(name, [])
            written, removed = [row for row in later if row not in earlier], len(earlier) - len(later)
            if name == _OPEN:
                changes |= {name: bool(later)} if earlier != later else {}
            elif written or removed:
                changes[name] = written if removed <= 0 else later
        return changes


def _tables(connection: Any) -> Tables:
    cursor = connection.cursor()
    cursor.row_factory = None
    tables = {}
    for (name,) in cursor.execute("select name from sqlite_master where type = 'table'").fetchall():
        quoted = name.replace('"', '""')
        rows = cursor.execute(f'select * from "{quoted}" limit {_MOST_ROWS}').fetchall()
        if rows and not name.startswith("sqlite_"):
            tables[name] = [dict(zip((column[0] for column in cursor.description), row)) for row in rows]
    return tables
