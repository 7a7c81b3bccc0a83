"""Models, query sets and responses. The project's own settings are used, but for a database in memory."""

from __future__ import annotations

import contextlib
import datetime
import functools
import importlib
import os
import re
import sys
from collections.abc import Callable
from decimal import Decimal
from typing import Any

from ..databases import ROWS, Database, connection_class
from ..project import is_own_class
from ..show import show
from . import NOT_LOADED, Parts, Sight, Use, request_sight, response_sight

_MOST_ROWS = 100
_KINDS: dict[str, Any] = {
    "Boolean": bool,
    "Integer": int,
    "Float": float,
    "Decimal": Decimal,
    "Binary": bytes,
    "DateTime": datetime.datetime,
    "Date": datetime.date,
    "Time": datetime.time,
    "Duration": datetime.timedelta,
    "JSON": dict[str, int],
}
_REQUEST_MEMBERS = {"GET", "POST", "user", "method", "META", "session", "body", "headers"}


def parts(value: Any) -> Parts | None:
    models, name = sys.modules.get("django.db.models"), type(value).__name__
    if models and isinstance(value, models.Model):
        fields = value._meta.concrete_fields
        labels = {
            each.attname: f"({each.attname})" if each.unique or each.is_relation else each.name for each in fields
        }
        return name, [(label, vars(value).get(field, NOT_LOADED)) for field, label in labels.items()]
    if models and isinstance(value, models.QuerySet):
        # A copy is read, so that the set itself stays as lazy as it was.
        return name, [("(rows)", list(value.all()[:_MOST_ROWS]))]
    if hasattr(type(value), "status_code") and isinstance(vars(value).get("_container"), list):
        return name, [("(status)", value.status_code), ("(headers)", dict(value.items())), ("(content)", value.content)]
    if name == "LazySettings":
        # Its fields are a cache of what has been read.
        return name, []
    if name in ("WSGIRequest", "HttpRequest"):
        return name, [("(method)", value.method), ("(session)", dict(getattr(value, "session", {})))]
    return None


def sight(value: Any) -> Sight | None:
    # `isinstance` would wake a lazy object, and `repr` would send a query.
    names, fields = {kind.__name__ for kind in type(value).__mro__}, object.__getattribute__(value, "__dict__")
    if "Model" in names:
        columns = [each.attname for each in value._meta.concrete_fields]
        return Sight(None, [(name, fields[name]) for name in columns if name in fields])
    if "QuerySet" in names:
        rows = fields["_result_cache"]
        unread = Sight(f"QuerySet(of {value.model.__name__}, not yet read)")
        return unread if rows is None else Sight(None, [(str(i), row) for i, row in enumerate(rows[:_MOST_ROWS])])
    if "HttpResponseBase" in names:
        return response_sight(value.status_code, b"".join(fields.get("_container", ())))
    if "HttpRequest" in names:
        return request_sight(value.method, value.get_full_path(), fields.get("_body"))
    if "BaseForm" in names and fields.get("_errors"):
        reasons = (f"{name}: {' '.join(errors)}" for name, errors in fields["_errors"].items())
        return Sight(f"{type(value).__name__}(errors: {'; '.join(reasons)})")
    return Sight(f"<{type(value).__name__}>") if "LazyObject" in names else None


def listen_for_sql(hear: Callable[[str], None]) -> Callable[[], None]:
    cursor = importlib.import_module("django.db.backends.utils").CursorWrapper
    execute = cursor._execute

    def listen(self: Any, statement: str, given: Any, *rest: Any) -> Any:
        hear(f"{statement} with {show(given)}" if given else str(statement))
        return execute(self, statement, given, *rest)

    cursor._execute = listen
    return functools.partial(setattr, cursor, "_execute", execute)


def prepare(file: str, modules: set[str]) -> None:
    """Before anything of the project is imported. An app that has no project around it gets the least settings."""
    folder = os.path.dirname(file)
    while not os.path.isfile(os.path.join(folder, "manage.py")) and os.path.dirname(folder) != folder:
        folder = os.path.dirname(folder)
    named = None
    with contextlib.suppress(OSError), open(os.path.join(folder, "manage.py"), encoding="utf-8") as script:
        named = re.search(r"DJANGO_SETTINGS_MODULE['\"]\s*[,\]]\s*=?\s*['\"]([\w.]+)", script.read())
    if not (named or "django" in modules):
        return
    settings = importlib.import_module("django.conf").settings
    if named:
        sys.path.append(folder)
        settings._wrapped = sys.modules["django.conf"].Settings(os.environ.get("DJANGO_SETTINGS_MODULE") or named[1])
    elif not settings.configured:
        app = os.path.dirname(file)
        own = [os.path.basename(app)] if os.path.isfile(os.path.join(app, "__init__.py")) else []
        settings.configure(INSTALLED_APPS=["django.contrib.auth", "django.contrib.contenttypes", *own], SECRET_KEY="-")
    memory = {"ENGINE": "django.db.backends.sqlite3", "NAME": ":memory:", "OPTIONS": {"factory": connection_class()}}
    settings.DATABASES, settings.DATABASE_ROUTERS, settings.LOGGING_CONFIG = {"default": memory}, [], None
    settings.CACHES = {name: {"BACKEND": "django.core.cache.backends.locmem.LocMemCache"} for name in settings.CACHES}
    settings.DEBUG, settings.ALLOWED_HOSTS = False, ["*"]
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
    sys.modules["django"].setup()
    _link().execute_wrappers.append(_on_statement)


def replacements() -> list[tuple[str, str, Any]]:
    def send(mail: Any, *_: Any, **__: Any) -> int:
        if Database.current:
            Database.current.draws.world.event("network", "send_mail", (mail.subject, mail.body, mail.recipients()))
        return 1

    return [("django.core.mail.message", "EmailMessage.send", lambda _: send)]


def warm() -> None:
    """What is made now serves every copy of the process."""
    if "django.apps" in sys.modules and sys.modules["django.apps"].apps.ready:
        _blank(_models())


def _link() -> Any:
    return importlib.import_module("django.db").connections["default"]


def _models() -> tuple[Any, ...]:
    """Of a model that was loaded in two versions, the one that is now in use."""
    known = sys.modules["django.apps"].apps.get_models()
    found = (vars(sys.modules.get(each.__module__, sys)).get(each.__name__, each) for each in known)
    return tuple(each for each in found if is_registered(each) and not each._meta.proxy)


@functools.cache
def _blank(models: tuple[Any, ...]) -> Any:
    link, blank = _link(), importlib.import_module("sqlite3.dbapi2").connect(":memory:", check_same_thread=False)
    with link.schema_editor(collect_sql=True, atomic=False) as editor:
        for model in models:
            with contextlib.suppress(Exception):
                editor.create_model(model)
    for statement in editor.collected_sql:
        with contextlib.suppress(Exception):
            blank.execute(statement)
    link.disable_constraint_checking()
    return blank


def _on_statement(execute: Any, sql: str, *rest: Any) -> Any:
    if database := Database.current:
        database.open(_link().connection, lambda _: _fill(database))
        if sql == "BEGIN":
            database.note_commits()
    return execute(sql, *rest)


def _fill(database: Database) -> None:
    models, link = _models(), _link()
    _blank(models).backup(link.connection)
    wanted = [each for each in models if is_own_class(each)]
    for model in wanted:
        related = (each.related_model for each in model._meta.local_concrete_fields if each.is_relation)
        wanted += [each for each in dict.fromkeys(related) if each not in wanted]
    for model in wanted:
        fields = [each for each in model._meta.local_concrete_fields if not getattr(each, "generated", False)]
        rows = [{each.attname: _cell(database, each, row) for each in fields} for row in range(1, ROWS + 1)]
        columns, marks = ", ".join(f'"{each.column}"' for each in fields), ", ".join("?" * len(fields))
        # No signal is sent and no `save` is run, since the rows were there before.
        with contextlib.suppress(Exception):
            cells = [[each.get_db_prep_save(row[each.attname], link) for each in fields] for row in rows]
            link.connection.executemany(
                f'insert or ignore into "{model._meta.db_table}" ({columns}) values ({marks})', cells
            )
            database.show_rows(model._meta.db_table, rows)


def _cell(database: Database, field: Any, row: int) -> Any:
    sort = (field.target_field if field.is_relation else field).get_internal_type()
    kind: Any = next((each for word, each in _KINDS.items() if word in sort), int if "Auto" in sort else str)
    kind = importlib.import_module("uuid").UUID if "UUID" in sort else kind
    if field.primary_key or field.is_relation:
        number = row if field.unique else database.draws.any_of(f"{field} {row}", (1, 1, 1, 2) if row > 1 else (1,))
        return kind(int=number) if "UUID" in sort else number
    options = [each for each, _ in field.flatchoices]
    cell = database.cell(field.model._meta.db_table, row, field.name, options or kind, field.null)
    if isinstance(cell, datetime.datetime):
        return cell.replace(tzinfo=datetime.timezone.utc if sys.modules["django.conf"].settings.USE_TZ else None)
    if "Positive" in sort and cell:
        return abs(cell)
    return cell + str(row) * (row > 1) if field.unique and type(cell) is str else cell


def kind_by_use(use: Use) -> str | None:
    is_request = use.name == "request" and "django" in use.text and use.members & _REQUEST_MEMBERS
    return "django.http.HttpRequest" if is_request else _kind_of_lookup(use)


def _kind_of_lookup(use: Use) -> str | None:
    """A value that a query compares with a column is of that column's type."""
    is_ready = "django.apps" in sys.modules and sys.modules["django.apps"].apps.ready
    lookups = re.findall(rf"(\w+)={re.escape(use.name)}[,)]", use.text) if is_ready and use.name else []
    names = {name for each in lookups for name in re.sub(r"__(exact|[gl]te?)$", "", each).split("__")[-1:]}
    fields = (
        (each for model in _models() for each in model._meta.concrete_fields if each.name in names) if names else ()
    )
    sorts = [each.get_internal_type() for each in fields]
    kinds = {**_KINDS, "Char": str, "Text": str, "Slug": str}
    kind = next(
        (kind for sort in sorts for word, kind in kinds.items() if word in sort and word not in ("JSON", "Binary")),
        None,
    )
    return kind and f"{kind.__module__}.{kind.__name__}"


def is_registered(kind: Any) -> bool:
    models = sys.modules.get("django.db.models")
    return bool(models and isinstance(kind, type) and issubclass(kind, (models.Model, models.Manager, models.QuerySet)))


def _set_of(kind: type) -> tuple[Any, Any] | None:
    """The model and the manager that a class of managers or of query sets serves."""
    managers = ((model, each) for model in _models() for each in model._meta.managers) if is_registered(kind) else ()
    own = (each for each in managers if kind in (*type(each[1]).__mro__, each[1]._queryset_class))
    return None if kind.__module__.startswith("django.") else next(own, None)


def can_make(kind: Any) -> bool:
    return (
        kind.__name__ == "HttpRequest"
        or bool(_set_of(kind))
        or (hasattr(kind, "_base_manager") and not kind._meta.abstract)
    )


def make(kind: Any, draws: Any) -> tuple[Any, str]:
    if kind.__name__ == "HttpRequest":
        return _request(draws)
    if served := _set_of(kind):
        model, manager = served
        source = f"{draws.construction.name_of(model)}.{manager.name}"
        return (manager, source) if isinstance(manager, kind) else (manager.all(), f"{source}.all()")
    rows = list(kind._base_manager.order_by("pk"))
    made = next((row for row in rows if row not in draws.construction.objects.values()), rows[0])
    fields = (f"{each.attname}={draws.source(getattr(made, each.attname))}" for each in kind._meta.concrete_fields)
    return made, f"{draws.construction.name_of(kind)}({', '.join(fields)})"


def _request(draws: Any) -> tuple[Any, str]:
    names = re.findall(r"(?:GET|POST)(?:\.get\(|\.getlist\(|\[)['\"](\w+)", draws.program.all_text)
    parts = {name: draws.part(name, name) for name in dict.fromkeys(names)}
    texts = [each for each in draws.program.shared_literals if type(each) is str and each not in parts]
    pool = ["1", "2", "0", "alpha", "", *texts[:6]]
    given = {name: part.scalar(str, pool) for name, part in parts.items() if part.pick("sent", (True, False))}
    method = draws.pick("method", ("post", "get") if "POST" in draws.program.all_words else ("get", "post"))
    factory = importlib.import_module("django.test.client").RequestFactory
    request = getattr(factory(), method)("/", given)
    request.session = {}
    with contextlib.suppress(Exception):
        users = importlib.import_module("django.contrib.auth")
        request.user = importlib.import_module("django.contrib.auth.models").AnonymousUser()
        if draws.pick("is logged in", (True, False)):
            request.user = users.get_user_model()._base_manager.first() or users.get_user_model()(pk=1)
    return request, f"{draws.construction.name_of(factory, 'django.test')}().{method}('/', {given!r})"
