"""Runs tests with the project's own pytest, as a plugin that takes over its run loop."""

from __future__ import annotations

import contextlib
import os
import sys
from collections.abc import Callable, Generator, Sequence
from typing import Any

import pytest

from ..channel import Message
from ..overlay import Overlay
from .django_databases import use_own_databases
from .host import Host, code_of, describe_test, id_of_file
from .pytest_database import database_kept_up
from .pytest_options import OptionsPlugin, rewrite_overlaid_tests
from .recorder import Recorder

Wrapper = Generator[None, Any, None]


def run_pytest(recorder: Recorder, overlay: Overlay, request: Message, serve: Callable[[Host], None]) -> None:
    """Calls `serve` once the tests are collected. If pytest gives up before that, it has printed why."""
    rewrite_overlaid_tests(overlay)
    host = PytestHost(recorder, request, serve)
    # Output is left uncaptured so that the engine can bound it. pytest would hold all of it in memory.
    own = ["--capture=no", "--tb=short", "-o", f"cache_dir={os.path.join(request['scratch'], 'pytest-cache')}"]
    # pytest takes a bracket anywhere in an argument for a test's parameters, even in the name of a folder above.
    files = [id_of_file(path, os.getcwd()) if "[" in path else path for path in request["files"]]
    arguments = [*request["testArgs"], *own, *files]
    sys.argv[:] = ["pytest", *arguments]
    # Until pytest reaches a test file, any failure is that of a conftest.py or a plugin.
    recorder.begin(id_of_file(request["files"][0], os.getcwd()), None, "import")
    pytest.main(arguments, plugins=[OptionsPlugin(files, request["seed"]), host])
    if recorder.test_id is not None and host.conftest_error is not None:
        recorder.fail(host.conftest_error)
        recorder.end()
        serve(host)


class PytestHost:
    name = f"pytest {pytest.__version__}"

    def __init__(self, recorder: Recorder, request: Message, serve: Callable[[Host], None]) -> None:
        self.tests: list[Message] = []
        self.conftest_error: BaseException | None = None
        self._recorder = recorder
        self._request = request
        self._serve = serve
        self._start_folder = os.getcwd()
        self._items: dict[str, pytest.Item] = {}
        self._collected: list[pytest.Item] = []
        self._error: BaseException | None = None

    def run(self, ids: Sequence[str], keep_going: Callable[[], bool]) -> None:
        items = [self._items[test_id] for test_id in ids]
        for test_id, item, following in zip(ids, items, [*items[1:], None]):
            if not keep_going():
                # The test before was told that this one would follow, so their shared fixtures are still up.
                item.session._setupstate.teardown_exact(None)
                return
            # Printing a traceback is slow, runs the user's `__repr__`, and would be read by no one.
            item.repr_failure = item._repr_failure_py = lambda *_, **__: "failed"  # type: ignore[method-assign, assignment]
            self._recorder.begin(test_id, code_of(getattr(item, "function", None)))
            try:
                item.ihook.pytest_runtest_protocol(item=item, nextitem=following)
            except (KeyboardInterrupt, pytest.exit.Exception) as error:
                self._recorder.fail(error)
                return
            finally:
                self._recorder.end()

    @pytest.hookimpl(hookwrapper=True)
    def pytest_load_initial_conftests(self) -> Wrapper:
        outcome = yield
        if outcome.excinfo:
            self.conftest_error = _unwrap(outcome.excinfo[1])

    @pytest.hookimpl(trylast=True)
    def pytest_configure(self, config: pytest.Config) -> None:
        reporter = config.pluginmanager.get_plugin("terminalreporter")
        if reporter is not None:
            reporter._tw._file = open(os.devnull, "w", encoding="utf-8")

    def pytest_internalerror(self, excrepr: object) -> None:
        """pytest would tell only its reporter, which is silenced."""
        print(excrepr, file=sys.stderr)

    def pytest_collectstart(self, collector: pytest.Collector) -> None:
        if isinstance(collector, pytest.Module):
            file_id = id_of_file(str(collector.path), self._start_folder)
            if file_id != self._recorder.test_id:
                self._recorder.end()
                self._recorder.begin(file_id, None, "import")

    def pytest_exception_interact(self, call: pytest.CallInfo[Any]) -> None:
        if call.when == "collect" and call.excinfo:
            self._recorder.fail(_unwrap(call.excinfo.value))

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.skipped:
            self._recorder.skip(_skip_reason(report))

    def pytest_itemcollected(self, item: pytest.Item) -> None:
        self._collected.append(item)

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        self._recorder.end()
        # A test that `-m` or `-k` leaves out still runs when the user asks for it by name.
        selected = set(session.items)
        for item in [*session.items, *(item for item in self._collected if item not in selected)]:
            file_id = id_of_file(str(item.path), self._start_folder)
            inner = [node.name for node in item.listchain() if not isinstance(node, _FILE_OR_FOLDER)]
            test_id = "::".join([file_id, *inner])
            self._items[test_id] = item
            code = code_of(getattr(item, "function", None))
            self.tests.append(describe_test(test_id, str(item.path), inner, code, item not in selected))
        with contextlib.ExitStack() as databases:
            if "django.db" in sys.modules:
                use_own_databases(self._request)
                databases.enter_context(database_kept_up(session, list(self._items.values()), self._recorder))
            self._serve(self)
        return True

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_call(self) -> Wrapper:
        self._recorder.enter_phase("call")
        yield
        self._recorder.enter_phase("teardown")

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_makereport(self, call: pytest.CallInfo[Any]) -> Wrapper:
        yield
        self._error = call.excinfo.value if call.excinfo else None

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        error, self._error = self._error, None
        # The second name is that of the pytest-subtests plugin, before pytest took it in.
        label = getattr(report, "_sub_test_description", None) or getattr(report, "sub_test_description", None)
        if label is not None:
            skipped = _skip_reason(report) if report.skipped else None
            self._recorder.end_subtest(label(), error if report.failed else None, skipped)
        elif report.skipped:
            self._recorder.skip(_skip_reason(report))
        elif report.failed and not (error is None and self._recorder.failed):
            self._recorder.fail(error or AssertionError(str(report.longrepr)), report.when)


_FILE_OR_FOLDER = (pytest.Session, pytest.File, pytest.Package, getattr(pytest, "Directory", pytest.Package))


def _skip_reason(report: pytest.TestReport | pytest.CollectReport) -> str:
    if hasattr(report, "wasxfail"):
        return "it is marked as an expected failure"
    return str(report.longrepr[2] if isinstance(report.longrepr, tuple) else report.longrepr).removeprefix("Skipped: ")


def _unwrap(error: BaseException) -> BaseException:
    """pytest wraps what an import raised in errors of its own."""
    wrapped = type(error).__name__ in ("CollectError", "ConftestImportFailure")
    return (error.__cause__ or error.__context__ or error) if wrapped else error
