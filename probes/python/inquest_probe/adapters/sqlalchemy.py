"""Mapped rows, and sessions on a database in memory. Every engine that the project makes leads there too."""

from __future__ import annotations

import contextlib
import functools
import importlib
import re
import sys
from collections.abc import Callable
from typing import Any

from ..databases import ROWS, Database, connection_class
from ..project import own_modules
from ..show import show
from . import NOT_LOADED, Parts, Sight, Use

MODEL_WORDS = {"__tablename__", "__table__", "SQLModel"}
_SESSION_MEMBERS = {*"add add_all commit delete execute flush get merge query refresh rollback scalar scalars".split()}


def parts(value: Any) -> Parts | str | None:
    """A mapped row, by what it has loaded. Reading any more would send a query."""
    kind = type(value)
    if kind.__name__ == "Row":
        return "Row", [(f"({label})", part) for label, part in zip(value._fields, value)]
    if kind.__name__ in ("Session", "AsyncSession"):
        # All else that it does ends in the database, which is looked at by itself.
        pending = [len(value.new), len(value.dirty), len(value.deleted)]
        return kind.__name__, [] if Database.current else [("_pending", pending)]
    state = getattr(value, "__dict__", {}).get("_sa_instance_state")
    if kind.__name__ in ("Query", "AppenderQuery") and Database.current:
        return "Query", [("(rows)", value.all())]
    if kind.__name__ in ("Select", "Insert", "Update", "Delete"):
        compiled = value.compile()
        return kind.__name__, [("(text)", str(compiled)), ("(values)", list(compiled.params.values()))]
    if any(each.__name__ == "SchemaItem" for each in kind.__mro__):
        # A table leads to every other table, and to the whole of the library's event system.
        return f"<{kind.__name__} {getattr(value, 'name', '')}".strip() + ">"
    if state is None:
        # An engine or a maker of sessions leads to all that the library knows.
        return f"<{kind.__name__}>" if hasattr(kind, "begin") else None
    keys = {column.key for column in state.mapper.columns if column.primary_key or column.foreign_keys}
    labels = {name: f"({name})" if name in keys else name for name in state.mapper.attrs.keys()}
    return kind.__name__, [(label, state.dict.get(name, NOT_LOADED)) for name, label in labels.items()]


def sight(value: Any) -> Sight | None:
    """A row is its loaded columns, and then what it has loaded of its relations."""
    kind = type(value)
    if kind.__name__ == "Row":
        return Sight(None, list(zip(value._fields, value)))
    if kind.__name__ in ("Select", "Insert", "Update", "Delete"):
        return Sight(" ".join(re.sub(r"^SELECT [^()]{40,}?\sFROM", "SELECT … FROM", str(value)).split()))
    if hasattr(kind, "__mapper__"):
        state = vars(value)["_sa_instance_state"]
        names = [*state.mapper.column_attrs.keys(), *state.mapper.relationships.keys()]
        return Sight(None, [(name, state.dict[name]) for name in names if name in state.dict])
    return Sight(f"<{kind.__name__}>") if hasattr(kind, "begin") or hasattr(kind, "scalars") else None


def listen_for_sql(hear: Callable[[str], None]) -> Callable[[], None]:
    library = sys.modules["sqlalchemy"]
    events, engines = importlib.import_module("sqlalchemy.event"), library.engine.Engine

    def listen(_connection: Any, _cursor: Any, statement: str, given: Any, *_: Any) -> None:
        hear(f"{statement} with {show(given)}" if given else statement)

    events.listen(engines, "before_cursor_execute", listen)
    return functools.partial(events.remove, engines, "before_cursor_execute", listen)


def kind_by_use(use: Use) -> str | None:
    is_named = re.fullmatch(r"(\w*_)?(session|db)", use.name) and use.members & _SESSION_MEMBERS
    if not is_named or not re.search(r"sqlalchemy|sqlmodel|models", use.text) or use.members == {"get"}:
        return None
    is_awaited = re.search(rf"await [\w.]*{use.name}\.", use.text)
    return "sqlalchemy.ext.asyncio.AsyncSession" if is_awaited else "sqlalchemy.orm.Session"


def is_registered(kind: type) -> bool:
    return hasattr(kind, "__mapper__") or hasattr(kind, "_sa_registry") or kind.__name__ == "Table"


def can_make(kind: type) -> bool:
    return hasattr(kind, "__mapper__") or kind.__name__ in ("Session", "AsyncSession")


def make(kind: Any, draws: Any) -> tuple[Any, str]:
    """Rows come from the database, through the session that the function is given too."""
    database, name = Database.current, draws.construction.name_of(kind)
    assert database
    if database.session is None:
        maker = kind if kind.__name__ == "Session" else importlib.import_module("sqlalchemy.orm").Session
        database.session = maker(engine(), expire_on_commit=False)
    if kind.__name__ == "AsyncSession":
        # It only ever waits for its driver, and this one never makes it wait.
        return kind(sync_session_class=lambda **_: database.session), f"{name}()"
    if kind.__name__ == "Session":
        return database.session, f"{name}()"
    rows = database.session.query(kind).all()
    unused = [row for row in rows if not any(row is each for each in draws.construction.objects.values())]
    made = (unused or rows)[0]
    fields = (f"{each.key}={draws.source(getattr(made, each.key))}" for each in kind.__mapper__.column_attrs)
    return made, f"{name}({', '.join(fields)})"


def replacements() -> list[tuple[str, str, Any]]:
    homes = ("sqlalchemy.engine.create", "create_engine"), ("sqlalchemy.ext.asyncio.engine", "create_async_engine")
    return [(module, member, functools.partial(_engine_maker, member)) for module, member in homes]


def _engine_maker(member: str, real: Any) -> Any:
    def create(*given: Any, **named: Any) -> Any:
        if Database.current:
            Database.current.draws.world.event("database", f"sqlalchemy.{member}", given, named)
        if member == "create_engine":
            return engine()
        engine().dialect.is_async = True
        try:
            return sys.modules["sqlalchemy.ext.asyncio"].AsyncEngine(engine())
        finally:
            engine().dialect.is_async = False

    return functools.wraps(real)(create)


@functools.cache
def engine() -> Any:
    alchemy, sqlite = importlib.import_module("sqlalchemy"), importlib.import_module("sqlite3.dbapi2")
    connection = sqlite.connect(":memory:", factory=connection_class(), check_same_thread=False)
    made = alchemy.create_engine.__wrapped__("sqlite://", creator=lambda: connection, poolclass=alchemy.StaticPool)
    # Such as PostgreSQL's arrays.
    type_compiler = getattr(made.dialect, "type_compiler_instance", None) or made.dialect.type_compiler
    type_compiler.visit_unsupported_compilation = lambda *_, **__: "JSON"

    def open_database(link: Any) -> None:
        if database := Database.current:
            database.finish, database.close = _flush_sessions, _close_sessions
            database.open(connection, lambda _: _fill(database, link, connection))

    alchemy.event.listen(made, "engine_connect", open_database)
    return made


def warm() -> None:
    """What is compiled now serves every copy of the process."""
    if "sqlalchemy.orm" in sys.modules and _tables():
        sys.modules["sqlalchemy.orm"].configure_mappers()
        _blank(_tables())
        engine().connect().close()


def _sessions() -> list[Any]:
    return list(getattr(sys.modules.get("sqlalchemy.orm.session"), "_sessions", {}).values())


def _flush_sessions() -> None:
    for session in _sessions():
        session.flush()


def _close_sessions() -> None:
    for session in _sessions():
        session.close()


def _tables() -> tuple[Any, ...]:
    alchemy = sys.modules["sqlalchemy"]
    values = [each for module in own_modules() for each in vars(module).values()]
    found = [getattr(each, "metadata", None) if isinstance(each, type) else each for each in values]
    owners: dict[Any, None] = dict.fromkeys(each for each in found if type(each) is alchemy.MetaData)
    return tuple({table.name: table for each in owners for table in each.tables.values()}.values())


@functools.cache
def _blank(tables: tuple[Any, ...]) -> Any:
    blank = importlib.import_module("sqlite3.dbapi2").connect(":memory:", check_same_thread=False)
    for table in tables:
        with contextlib.suppress(Exception):
            blank.execute(str(sys.modules["sqlalchemy"].schema.CreateTable(table).compile(engine())))
    return blank


def _fill(database: Database, link: Any, connection: Any) -> None:
    tables = _tables()
    connection.rollback()
    _blank(tables).backup(connection)
    for table in tables:
        rows = [{each.key: _cell(database, each, row) for each in table.columns} for row in range(1, ROWS + 1)]
        with contextlib.suppress(Exception):
            link.execute(table.insert().prefix_with("OR IGNORE"), rows)
            database.show_rows(table.name, rows)
    link.commit()


def _cell(database: Database, column: Any, row: int) -> Any:
    kind: Any = dict
    sort = getattr(column.type, "impl_instance", column.type)
    with contextlib.suppress(NotImplementedError):
        kind = getattr(sort, "enum_class", None) or getattr(sort, "enums", None) or sort.python_type
    if column.primary_key or column.foreign_keys:
        is_own = column.primary_key or column.unique
        number = row if is_own else database.draws.any_of(f"{column} {row}", (1, 1, 1, 2) if row > 1 else (1,))
        return kind(int=number) if getattr(kind, "__name__", "") == "UUID" else str(number) if kind is str else number
    if kind in (dict, list):
        return kind()
    cell = database.cell(column.table.name, row, column.key, kind, column.nullable)
    return cell + str(row) * (row > 1) if column.unique and type(cell) is str else cell
