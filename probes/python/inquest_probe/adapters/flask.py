"""Flask's code reads its application and its request from a context, so each run takes place inside one."""

from __future__ import annotations

import contextlib
import importlib
import inspect
import os
import re
import sys
import traceback
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from ..databases import Database
from ..project import own_modules
from . import Parts, werkzeug

# The names that the `flask` command looks for.
_FACTORIES = ("create_app", "make_app")
_KEY = r"""(?:\.get\(|\.getlist\(|\.pop\(|\[)\s*['"]([\w-]+)['"]"""
_PLACES = {
    "query_string": rf"\b(?:args|values){_KEY}",
    "data": rf"\bform{_KEY}|\bform\.(\w+)\.data\b",
    "headers": rf"\brequest\.headers{_KEY}",
}
_ANY_KEY = rf"""{_KEY}|['"](\w+)['"] (?:not )?in\b"""


class _Application(NamedTuple):
    value: Any
    # How a test comes by it, or by a bare one where only Inquest could put it together.
    source: str = "Flask(__name__)"
    statement: str = "from flask import Flask"


# Each version of the project has modules of its own, and an application that is made from them.
_applications: list[tuple[list[Any], _Application]] = []
_own_package: list[str] = []


sight = werkzeug.sight


def parts(value: Any) -> Parts | str | None:
    """An application and a blueprint are seen by what they do for a request."""
    if any(kind.__name__ == "Scaffold" for kind in type(value).__mro__):
        return f"<{type(value).__name__} {value.name}>"
    return werkzeug.parts(value)


def prepare(file: str, modules: set[str]) -> None:
    """The package around the file often makes the application, though the file may import nothing of it."""
    folder = os.path.dirname(file)
    _own_package.clear()
    while os.path.isfile(os.path.join(folder, "__init__.py")) and os.path.dirname(folder) != folder:
        folder, name = os.path.split(folder)
        _own_package[:] = [name]


def warm() -> None:
    if "flask" not in sys.modules or _application():
        return
    for name in _own_package:
        with contextlib.suppress(Exception):
            importlib.import_module(name)
    found = _find_application(sys.modules["flask"])
    found.value.secret_key = found.value.secret_key or "-"
    found.value.config["WTF_CSRF_ENABLED"] = False
    _applications.append((own_modules(), found))


def _application(running: str = "") -> _Application | None:
    """That of the version in use. The module that is `running` has given way to the run's own."""
    for modules, application in _applications:
        if all(each.__name__ == running or sys.modules.get(each.__name__) is each for each in modules):
            return application
    return None


def _variables() -> list[tuple[str, str, Any]]:
    return [(module.__name__, *each) for module in own_modules() for each in vars(module).items()]


def _find_application(flask: Any) -> _Application:
    variables = _variables()
    for module, name, value in variables:
        if issubclass(type(value), flask.Flask):
            return _Application(value, name, f"from {module} import {name}")
    for module, name, value in variables:
        if name not in _FACTORIES or not inspect.isfunction(value):
            continue
        try:
            if issubclass(type(made := value()), flask.Flask):
                return _Application(made, f"{name}()", f"from {module} import {name}")
        except Exception as error:
            # One that is stopped on its way, as when it opens a log file, has mostly read its settings by then.
            held = [each for frame, _ in traceback.walk_tb(error.__traceback__) for each in frame.f_locals.values()]
            for each in held:
                if issubclass(type(each), flask.Flask):
                    return _completed(each, flask)
    return _completed(flask.Flask("application"), flask)


def _completed(application: Any, flask: Any) -> _Application:
    """With the project's blueprints and extensions. Flask refuses a blueprint that it has already."""
    application.config.setdefault("SQLALCHEMY_DATABASE_URI", "sqlite://")
    known = {id(each) for each in application.extensions.values()}
    for value in {id(each): each for _, _, each in _variables() if id(each) not in known}.values():
        with contextlib.suppress(Exception):
            if issubclass(type(value), flask.Blueprint):
                application.register_blueprint(value)
            elif hasattr(type(value), "init_app"):
                value.init_app(application)
    # Flask-Login refuses every template until it is told how to find a user, which a factory may do late.
    logins = getattr(application, "login_manager", None)
    if logins and not (getattr(logins, "_user_callback", True) or getattr(logins, "_request_callback", True)):
        logins.user_loader(lambda _: None)
    return _Application(application)


def replacements() -> list[tuple[str, str, Any]]:
    """A run defines its handler anew, and so registers it again with an application that is already set up."""

    def unless_running(real: Any) -> Any:
        return lambda *given, **named: None if Database.current else real(*given, **named)

    def replacing(real: Any) -> Any:
        def add_url_rule(self: Any, rule: str, endpoint: Any = None, view_func: Any = None, **options: Any) -> Any:
            if Database.current and view_func:
                self.view_functions.pop(endpoint or view_func.__name__, None)
            return real(self, rule, endpoint, view_func, **options)

        return add_url_rule

    return [
        ("flask.blueprints", "Blueprint._check_setup_finished", unless_running),
        ("flask.app", "Flask.add_url_rule", replacing),
    ]


@contextlib.contextmanager
def around_run(draws: Any) -> Iterator[None]:
    found, database = _application(draws.program.module_name), Database.current
    if found is None or database is None:
        yield
        return
    flask, world, application = sys.modules["flask"], draws.world, found.value
    options, stored = _request_options(draws), _values(draws, "session", rf"(?<![\w.])session{_KEY}")
    if draws.program.all_words & {"current_user", "login_required"} and draws.pick("is logged in", (True, False)):
        stored["_user_id"] = "1"
    with application.app_context() as outer, application.test_request_context(**options) as inner:
        session, shared = flask.session._get_current_object(), vars(flask.g._get_current_object())
        session.update(stored)
        config = dict(application.config)
        if "sqlalchemy" in application.extensions:
            # A row can belong to one session only, so those that the function is given come from its own.
            with contextlib.suppress(AttributeError):
                database.session = application.extensions["sqlalchemy"].session()

        def note_changes() -> None:
            if not world.is_ending:
                return
            now = {f"session[{key!r}]": each for key, each in session.items() if stored.get(key) != each}
            now |= {f"session[{key!r}]": None for key in stored.keys() - session.keys()}
            now |= {f"g.{key}": each for key, each in shared.items() if not key.startswith("_")}
            now |= {f"config[{key!r}]": each for key, each in application.config.items() if config.get(key) is not each}
            for place in sorted(now):
                world.event("set", place, (now[place],))

        world.pending_effects.insert(0, note_changes)
        given = ", ".join(f"{name}={value!r}" for name, value in options.items())
        request = f"test_request_context({given})"
        source = request + (f" with the session {stored!r}" if stored else "")
        # A test that needs the session too fails when it is tried, and is not offered.
        entered = (f"{found.source}.{request}", found.statement)
        for context in (outer, inner):
            _on_use(context, lambda: draws.construction.note_surrounding("the request", source, entered))
        yield
        application.config.clear()
        application.config.update(config)


def _on_use(context: Any, tell: Callable[[], None]) -> None:
    """Code that never looks at the context does not depend on it, and its report should not name it."""

    def read(self: Any, name: str) -> Any:
        if name in ("app", "g", "request", "session", "url_adapter"):
            tell()
        return object.__getattribute__(self, name)

    context.__class__ = type(type(context).__name__, (type(context),), {"__getattribute__": read})


def _request_options(draws: Any) -> dict[str, Any]:
    """The request holds what the code looks for in it."""
    words = draws.program.all_words
    if not words & {"request", "form"}:
        return {}
    options: dict[str, Any] = {place: _values(draws, place, pattern) for place, pattern in _PLACES.items()}
    options = {place: values for place, values in options.items() if values}
    if re.search(r"\brequest\.(get_)?json\b", draws.program.all_text):
        options.pop("data", None)
        options["json"] = _values(draws, "json", _ANY_KEY)
    has_body = bool(options.keys() & {"data", "json"})
    named = [each for each in ("POST", "PUT", "PATCH", "DELETE") if each in words] or ["POST"]
    return {"method": draws.pick("method", (*named, "GET") if has_body else ("GET", *named)), **options}


def _values(draws: Any, place: str, pattern: str) -> dict[str, Any]:
    names = dict.fromkeys(each[each.lastindex or 0] for each in re.finditer(pattern, draws.program.all_text))
    texts = [each for each in draws.program.shared_literals if type(each) is str and each not in names]
    values = {}
    for name in names:
        part = draws.part(f"{place} {name}", name)
        if part.pick("sent", (True, False)):
            is_number = part.pick("is a number", (False, True))
            value = part.part("number", name).scalar(int) if is_number else part.scalar(str, part.pool(str) + texts[:4])
            values[name] = value if place in ("json", "session") else str(value)
    return values
