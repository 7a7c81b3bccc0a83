"""Keeps Django's test databases apart from the user's, and from those of other sessions."""

from __future__ import annotations

import contextlib
import importlib
import os
import shutil
import unittest
from typing import Any

from ..channel import Message

_LONGEST_STEM = 48


def use_own_databases(request: Message) -> None:
    """Django drops a test database that it finds, which may be one that the user keeps or is testing with now."""
    creation_class = importlib.import_module("django.db.backends.base.creation").BaseDatabaseCreation
    create = creation_class.create_test_db

    def create_test_db(creation: Any, *args: Any, **options: Any) -> Any:
        connection, name = creation.connection, creation._get_test_db_name()
        if connection.vendor == "sqlite":
            if not creation.is_in_memory_db(name):
                own = os.path.join(request["scratch"], f"test-{connection.alias}.sqlite3")
                if options.get("keepdb") and os.path.isfile(name):
                    shutil.copyfile(name, own)
                connection.settings_dict["TEST"]["NAME"] = own
        # Oracle's test database is a user, and its name is that of the server's one database.
        elif not options.get("keepdb") and connection.vendor != "oracle":
            connection.settings_dict["TEST"]["NAME"] = f"{name[:_LONGEST_STEM]}_inquest_{request['databaseSlot']}"
        return create(creation, *args, **options)

    creation_class.create_test_db = create_test_db


def close_connections() -> None:
    """A forked trial must open its own. A database in memory stays open, and is copied by the fork."""
    for connection in importlib.import_module("django.db").connections.all():
        connection.close()
        if hasattr(connection, "close_pool"):
            connection.close_pool()


class MigratedRows:
    """A `TransactionTestCase` empties every table, so Django runs it last. Here any test may follow it."""

    def __init__(self) -> None:
        self._rows: dict[str, str] = {}

    def prepare_for(self, case: unittest.TestCase) -> None:
        test = importlib.import_module("django.test")
        connections = importlib.import_module("django.db").connections
        if isinstance(case, test.TestCase):
            call_command = importlib.import_module("django.core.management").call_command
            while self._rows:
                alias, rows = self._rows.popitem()
                call_command("flush", verbosity=0, interactive=False, database=alias, inhibit_post_migrate=True)
                connections[alias].creation.deserialize_db_from_string(rows)
        elif isinstance(case, test.TransactionTestCase):
            for alias in case._databases_names(include_mirrors=False):
                if alias not in self._rows:
                    # Not every project's models can be serialized, and most tests need none of the rows.
                    with contextlib.suppress(Exception):
                        self._rows[alias] = connections[alias].creation.serialize_db_to_string()
