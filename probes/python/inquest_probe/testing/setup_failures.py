"""Tells a failure to set the tests up from a fault in the code, and says what would cure it."""

from __future__ import annotations

import importlib
import sys
import traceback

_NOT_READY = ("ImproperlyConfigured", "AppRegistryNotReady")
_SCHEMA_ERRORS = ("OperationalError", "ProgrammingError")
_DATABASE_CURE = (
    "Check that the database in Django's settings is running, and that the migrations apply. Inquest makes a test "
    "database of its own: if the account may not, add `--keepdb` (with pytest, `--reuse-db`) to `python.testArgs` "
    "in inquest.json."
)
_UNCONFIGURED_CURE = (
    "These tests need Django's settings. Set DJANGO_SETTINGS_MODULE in the env file; with pytest, also install "
    "pytest-django. To use `manage.py test`, set `python.framework` to `django` in inquest.json, and `python.cwd` "
    "to the folder of manage.py."
)


def cure_for_setup(error: BaseException) -> str | None:
    """For errors that reach a test under any runner, although nothing that the test runs is at fault."""
    if _arose_making_a_database(error):
        return _DATABASE_CURE
    if type(error).__module__ == "django.db.utils" and type(error).__name__ in _SCHEMA_ERRORS and _lacks_migration():
        return "The models have changes that no migration holds. Run `python manage.py makemigrations`."
    if type(error).__module__ != "django.core.exceptions":
        return None
    apps = getattr(sys.modules.get("django.apps"), "apps", None)
    never_set_up = apps is None or not (apps.ready or apps.loading)
    return _UNCONFIGURED_CURE if never_set_up and type(error).__name__ in _NOT_READY else None


def cure_for_django_setup(error: BaseException) -> str:
    """For whatever stops `manage.py test` before its first test."""
    if type(error).__name__ == "ForeignRunner":
        return "If it starts pytest, set `python.framework` to `pytest` in inquest.json."
    if _arose_making_a_database(error):
        return _DATABASE_CURE
    return (
        "Make `python manage.py test` start with this interpreter. If it needs options such as `--settings`, or "
        "variables, give them in `python.testArgs` or `python.envFile` in inquest.json."
    )


def _lacks_migration() -> bool:
    loading, detecting, states = (
        importlib.import_module(f"django.db.migrations.{name}") for name in ("loader", "autodetector", "state")
    )
    try:
        loader = loading.MigrationLoader(None, ignore_no_migrations=True)
        models = states.ProjectState.from_apps(sys.modules["django.apps"].apps)
        return bool(detecting.MigrationAutodetector(loader.project_state(), models).changes(loader.graph))
    except Exception:
        return False


def _arose_making_a_database(error: BaseException) -> bool:
    return any(
        frame.f_globals.get("__name__") == "django.db.backends.base.creation"
        and frame.f_code.co_name.endswith("create_test_db")
        for frame, _ in traceback.walk_tb(error.__traceback__)
    )
