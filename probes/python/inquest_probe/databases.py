"""Reads SQLite databases, and holds the one in memory that takes the place of a project's own."""

from __future__ import annotations

import contextlib
import functools
import re
from collections.abc import Callable
from typing import Any

# By table, and then by row number.
Tables = dict[str, dict[int, dict[str, Any]]]

ROWS = 3
_MOST_ROWS = 200


def tables_of(connection: Any) -> Tables:
    cursor = connection.cursor()
    cursor.row_factory = None
    tables = {}
    for name, made in cursor.execute("select name, sql from sqlite_master where type = 'table'").fetchall():
        quoted, number = name.replace('"', '""'), "null" if "WITHOUT ROWID" in str(made).upper() else "rowid"
        rows = cursor.execute(f'select {number}, * from "{quoted}" limit {_MOST_ROWS}').fetchall()
        if rows and not name.startswith("sqlite_"):
            columns = [column[0] for column in cursor.description[1:]]
            tables[name] = {row[0] or -at: dict(zip(columns, row[1:])) for at, row in enumerate(rows)}
    return tables


def changes_between(before: Tables, after: Tables) -> dict[str, Any]:
    """By table and row: the cells that were written, or that the row was deleted."""
    changes: dict[str, Any] = {}
    for name in sorted({*before, *after}):
        earlier, later = before.get(name, {}), after.get(name, {})
        for number in sorted({*earlier, *later}):
            old, new = earlier.get(number, {}), later.get(number)
            if old != new:
                written = new and {key: cell for key, cell in new.items() if key not in old or old[key] != cell}
                changes.setdefault(name, {})[number] = written or "(deleted)"
    return changes


class Database:
    """What one run finds in the database, and does to it. Its library's adapter fills it when it is first used."""

    current: Database | None = None

    def __init__(self, draws: Any) -> None:
        self.draws = draws
        self.is_opened = False
        # Whatever the adapter keeps for the run, and what it does when the function has ended.
        self.session: Any = None
        self.finish: Callable[[], None] = lambda: None
        self.close: Callable[[], None] = lambda: None
        self._connection: Any = None
        self._event: Any = None
        self._rows: dict[str, list[dict[str, Any]]] = {}
        self._cells: dict[tuple[str, str], list[Any]] = {}
        self._statements: list[str] = []

    def open(self, connection: Any, fill: Callable[[Any], None]) -> None:
        if not self.is_opened:
            self.is_opened = self.draws.world.is_heavy = True
            fill(self.draws)
            self._connection, self._count = connection, connection.total_changes
            self._first_count = self._count
            self._before = self._committed = tables_of(connection)
            connection.set_trace_callback(self._hear)
            self.draws.world.pending_effects.append(self.note_commits)

    @functools.cached_property
    def _named_columns(self) -> set[str]:
        return {part for word in self.draws.program.all_words for part in word.lstrip("-").split("__")}

    def _hear(self, statement: str) -> None:
        if not statement.startswith(("select rowid, *", "select null, *", "select name, sql from")):
            self._statements.append(statement)

    def cell(self, table: str, row: int, column: str, kind: Any, is_nullable: bool) -> Any:
        """The first row holds what the function was given under a column's name, so that a lookup finds something."""
        draws = self.draws.part(f"{table} {row} {column}", column)
        given = draws.construction.given.get(column, [None])[0]
        if row == 1 and type(given) is kind and draws.pick("matches", (True, False)):
            return given
        # Queries part ways on rows that agree in some columns and not in others, which chance alone seldom makes.
        arguments = [each[0] for each in draws.construction.given.values() if each and type(each[0]) is kind]
        alike = self._cells.setdefault((table, column), []) + (arguments if column in self._named_columns else [])
        is_alike = alike and draws.any_of("is alike", (False, True))
        cell = draws.any_of("like", alike) if is_alike else self._new_cell(draws, column, kind, is_nullable)
        self._cells[table, column].append(cell)
        return cell

    def _new_cell(self, draws: Any, column: str, kind: Any, is_nullable: bool) -> Any:
        draws.is_steered = column in self._named_columns
        if is_nullable and draws.any_of("null", (False, False, False, True)):
            return None
        return draws.one_of(kind) if isinstance(kind, list) else draws.value(kind)

    def show_rows(self, table: str, rows: list[dict[str, Any]]) -> None:
        self._rows[table] = rows

    @classmethod
    def rows_in_use(cls) -> dict[str, list[str]]:
        """What the tables that the function's statements named held at first, for people."""
        self = cls.current
        if self is None or not self.draws.world.is_described:
            return {}
        words = set(re.findall(r"\w+", " ".join(self._statements)))
        return {f"the table {name}": [self.draws.source(rows)] for name, rows in self._rows.items() if name in words}

    def note_commits(self) -> None:
        """Commits that follow each other are one effect, however the writes were cut up."""
        connection, world = self._connection, self.draws.world
        if connection is None or connection.in_transaction or connection.total_changes == self._count:
            return
        if world.events and world.events[-1] is self._event:
            world.events.pop()
        else:
            self._before = self._committed
        self._count, self._committed = connection.total_changes, tables_of(connection)
        if changes := changes_between(self._before, self._committed):
            self._event = world.event("database", "commit", (changes,), settles=False)

    def found_rows(self) -> bool | None:
        """Whether any of the run's queries gives a row. None if it made none, or also wrote."""
        queries = [each for each in dict.fromkeys(self._statements) if each.lstrip().upper().startswith("SELECT")]
        if not queries or self._connection.total_changes != self._first_count:
            return None
        with contextlib.suppress(Exception):
            return any(self._connection.execute(each).fetchone() is not None for each in queries)
        return None

    def end(self) -> None:
        """What is still uncommitted is for the caller to commit."""
        if self._connection is not None:
            self.note_commits()
            with contextlib.suppress(Exception):
                self.finish()
            if changes := changes_between(self._committed, tables_of(self._connection)):
                self.draws.world.event("database", "left uncommitted", (changes,))


@functools.cache
def connection_class() -> type:
    import sqlite3

    class Connection(sqlite3.Connection):
        def commit(self) -> None:
            super().commit()
            if Database.current:
                Database.current.note_commits()

        def close(self) -> None:
            """The rows would go with it."""

    return Connection
