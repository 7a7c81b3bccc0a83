"""Runs tests inside the project's own `manage.py test`, with its settings, test runner and test databases."""

from __future__ import annotations

import importlib
import os
import runpy
import sys
import unittest
from collections.abc import Callable
from typing import Any, NoReturn

from ..channel import Message
from ..project import is_inside
from .django_databases import MigratedRows, close_connections, use_own_databases
from .host import Host, id_of_file
from .recorder import Recorder
from .setup_failures import cure_for_django_setup
from .unittest_host import UnittestHost, cases_in, module_name

# These wait for a person, hold back the output, or run the tests in other processes.
_FORCED_OPTIONS = {"interactive": False, "pdb": False, "buffer": False, "parallel": 0}


class _Served(BaseException):
    """Leaves the test command, which tears its databases down on the way out and writes no report."""


class ForeignRunner(Exception):
    pass


def run_django(recorder: Recorder, request: Message, serve: Callable[[Host], None]) -> None:
    """Calls `serve` once the tests are set up, or once that has failed."""
    host = DjangoHost(recorder, request, serve)
    try:
        recorder.pause()
        host.start()
        raise ForeignRunner("the test command ended without handing over its tests")
    except BaseException as error:
        if host.served:
            if not isinstance(error, _Served):
                raise
            return
        # Django prints some errors, and then exits.
        cause = (error.__context__ or error) if isinstance(error, SystemExit) else error
        _drop_frames_above_django(cause)
        recorder.begin(id_of_file(request["files"][0], os.getcwd()), None, "import")
        recorder.fail(cause, setup_cure=cure_for_django_setup(cause))
        recorder.end()
        host.tests.clear()
    serve(host)


class DjangoHost(UnittestHost):
    name = "Django"

    def __init__(self, recorder: Recorder, request: Message, serve: Callable[[Host], None]) -> None:
        super().__init__(recorder)
        self.served = False
        self._request = request
        self._serve = serve
        self._rows = MigratedRows()

    def start(self) -> None:
        script = self._request.get("managePy")
        if script:
            sys.path.insert(0, os.path.dirname(script))
        django: Any = importlib.import_module("django")
        self.name = f"Django {django.get_version()}"
        setup = django.setup

        # Until then, nothing more of Django may load: manage.py and the settings often patch things first.
        def set_up_and_hook(*args: Any, **options: Any) -> None:
            django.setup = setup
            setup(*args, **options)
            self._hook_test_command()

        django.setup = set_up_and_hook
        sys.argv[:] = [script or "django-admin", "test", *self._request["testArgs"]]
        if script:
            runpy.run_path(script, run_name="__main__")
        else:
            importlib.import_module("django.core.management").execute_from_command_line()

    def _hook_test_command(self) -> None:
        use_own_databases(self._request)
        base: Any = importlib.import_module("django.core.management.base")

        def refuse_arguments(_: object, message: str) -> NoReturn:
            raise base.CommandError(message)

        base.CommandParser.error = refuse_arguments
        get_runner = importlib.import_module("django.test.utils").get_runner
        for name in ("django.test.utils", "django.core.management.commands.test"):
            module: Any = importlib.import_module(name)
            module.get_runner = lambda *args, **options: self._extend(get_runner(*args, **options))

    def _extend(self, runner_class: Any) -> type:
        if not hasattr(runner_class, "build_suite"):
            raise ForeignRunner(f"the TEST_RUNNER {runner_class.__name__} is not built on Django's DiscoverRunner")

        def initialize(runner: Any, *args: Any, **options: Any) -> None:
            runner_class.__init__(runner, *args, **{**options, **_FORCED_OPTIONS})
            vars(runner).update(_FORCED_OPTIONS)

        def build_suite(runner: Any, _labels: object = None, *args: Any, **options: Any) -> unittest.TestSuite:
            return self._build_suite(lambda label: runner_class.build_suite(runner, [label], *args, **options))

        return type(runner_class.__name__, (runner_class,), {"__init__": initialize, "build_suite": build_suite})

    def _build_suite(self, build: Callable[[str], unittest.TestSuite]) -> unittest.TestSuite:
        suite: Any = unittest.TestSuite()
        for file in self._request["files"]:
            with self.loading(file):
                label = _label_of(file)
                # Django would turn a failure of this import into a test.
                module = importlib.import_module(label)
                chosen = list(cases_in(build(label)))
                ids = {case.id() for case in chosen}
                # A test that a tag or a pattern leaves out still runs when the user asks for it by name.
                every = cases_in(unittest.TestLoader().loadTestsFromModule(module))
                left_out = [case for case in every if case.id() not in ids]
                self.add(file, chosen)
                self.add(file, left_out, left_out=True)
                suite.addTests([*chosen, *left_out])
        # Taking over here keeps whatever the project's runner does around the run.
        suite.run = self._take_over
        self._recorder.pause()
        return suite  # type: ignore[no-any-return]

    def _take_over(self, *_: object) -> NoReturn:
        close_connections()
        self.served = True
        self._serve(self)
        raise _Served

    def prepare_for(self, case: unittest.TestCase) -> None:
        self._rows.prepare_for(case)


def _drop_frames_above_django(error: BaseException) -> None:
    """manage.py is on every stack, and is not the place of an error that arose beneath it."""
    trace = error.__traceback__
    while trace and not trace.tb_frame.f_globals.get("__name__", "").startswith("django."):
        trace = trace.tb_next
    error.__traceback__ = trace or error.__traceback__


def _label_of(file: str) -> str:
    """An app must be imported under the name that it is installed by, or its models would be defined twice."""
    stem = os.path.splitext(file)[0]
    names = [
        os.path.relpath(stem, folder).split(os.sep)
        for folder in map(os.path.realpath, sys.path)
        if is_inside(file, folder)
    ]
    apps = importlib.import_module("django.apps").apps
    installed = [".".join(parts) for parts in names if apps.get_containing_app_config(".".join(parts))]
    return installed[0] if installed else module_name(file, os.getcwd())
