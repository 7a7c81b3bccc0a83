"""Has pytest-django migrate its test database once, while loading, as `manage.py test` does.

Left alone, it migrates inside the first test of every run and trial, which is then taken for a slow or a hanging one.
"""

from __future__ import annotations

import contextlib
import importlib
from collections.abc import Iterator
from typing import Any

import pytest

from ..project import is_library
from .django_databases import close_connections
from .host import code_of
from .recorder import Recorder

_FIXTURE = "django_db_setup"
_COMMITTING_FIXTURES = {"transactional_db", "live_server", "django_db_reset_sequences"}


@contextlib.contextmanager
def database_kept_up(session: Any, items: list[Any], recorder: Recorder) -> Iterator[None]:
    users = [item for item in items if _uses_database(item)] if _can_be_kept(session) else []
    # A test that commits would leave its mark on the next trial.
    if not users or any(_commits(item) or _needs_own_fixture(item) for item in users):
        yield
        return
    recorder.pause()
    state, first = session._setupstate, users[0]
    state.setup(session)
    # pytest remembers a failure, and raises it again in each test that needs the fixture.
    with contextlib.suppress(Exception, pytest.fail.Exception, pytest.skip.Exception):
        for name in [*first.fixturenames, _FIXTURE]:
            if any(each.scope == "session" and not each.params for each in _definitions(first, name)[-1:]):
                first._request.getfixturevalue(name)
        close_connections()
    first._initrequest()
    # Out of pytest's hands, they outlast each run.
    finalizers, _ = state.stack.pop(session)
    try:
        yield
    finally:
        state.teardown_exact(None)
        for finalize in reversed(finalizers):
            finalize()


def _can_be_kept(session: Any) -> bool:
    # An older pytest tears a fixture down after any run that asked for it.
    if pytest.version_tuple < (8, 2) or not _definitions(session, _FIXTURE):
        return False
    return bool(importlib.import_module("django.conf").settings.configured)


def _definitions(node: Any, name: str) -> list[Any]:
    """The one that counts comes last."""
    return list(node.session._fixturemanager.getfixturedefs(name, node) or [])


def _is_case(item: Any, base: str) -> bool:
    return issubclass(item.cls or object, getattr(importlib.import_module("django.test"), base))


def _uses_database(item: Any) -> bool:
    if not isinstance(item, pytest.Function):
        return False
    is_marked = item.get_closest_marker("django_db") is not None
    return is_marked or _FIXTURE in item.fixturenames or _is_case(item, "TransactionTestCase")


def _commits(item: Any) -> bool:
    if _is_case(item, "TransactionTestCase"):
        return not _is_case(item, "TestCase")
    mark = item.get_closest_marker("django_db")
    is_marked = mark and (any(mark.args) or mark.kwargs.get("transaction") or mark.kwargs.get("reset_sequences"))
    return bool(is_marked or _COMMITTING_FIXTURES.intersection(item.fixturenames))


def _needs_own_fixture(item: Any) -> bool:
    """A session fixture of the project's may have to run before the database is made, and has to be traced."""
    names = [*item.fixturenames, _FIXTURE]
    for name in names:
        for each in _definitions(item, name):
            code = code_of(each.func)
            if each.scope == "session" and not (code and is_library(code.co_filename)):
                return True
            names += [asked for asked in each.argnames if asked not in names]
    return False
