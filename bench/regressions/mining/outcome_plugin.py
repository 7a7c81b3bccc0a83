"""A pytest plugin that writes each test's outcome to `outcomes.jsonl` in its own folder.

It reads `plan.json` from the same folder, whose keys are all optional:
`watch` names the functions whose calls to record; `order` lists the node ids to run, stopping at the
first that fails; `cpu_seconds` limits each phase of a test.
"""

import json
import signal
import sys
from pathlib import Path
from types import FrameType
from typing import Any

_FOLDER = Path(__file__).parent
_PLAN = json.loads((_FOLDER / "plan.json").read_text())
_WATCHED = frozenset(_PLAN.get("watch", ()))
_OUTPUT = (_FOLDER / "outcomes.jsonl").open("w", buffering=1)

_called: set[str] = set()
_current: dict[str, Any] = {}


class TooSlow(BaseException):
    """The test used up its processor time. Unlike the clock, that does not depend on the machine's load."""


def pytest_collection_modifyitems(session: Any, items: list[Any]) -> None:
    _current["session"] = session
    # A doctest is named after the function that it checks, which would give the fault away.
    items[:] = [item for item in items if not hasattr(item, "dtest")]
    if "order" in _PLAN:
        by_id = {item.nodeid: item for item in items}
        items[:] = [by_id[test] for test in _PLAN["order"] if test in by_id]


def pytest_collection_finish() -> None:
    if _WATCHED:
        _write("", "imported", "")


def pytest_runtest_setup() -> None:
    _current.update(status="other", exception="")
    _start_phase()


def pytest_runtest_call() -> None:
    _start_phase()


def pytest_runtest_makereport(item: Any, call: Any) -> None:
    signal.setitimer(signal.ITIMER_PROF, 0)
    if call.when == "call":
        # Pytest keeps a unittest failure on the item until its own report hook has run.
        failure = (getattr(item, "_excinfo", None) or [call.excinfo])[0]
        _current["exception"] = failure.typename if failure else ""


def pytest_runtest_logreport(report: Any) -> None:
    if report.when == "call" and not report.skipped and not hasattr(report, "wasxfail"):
        if report.passed or _current["exception"] not in ("", TooSlow.__name__):
            _current["status"] = report.outcome


def pytest_runtest_logfinish(nodeid: str) -> None:
    _write(nodeid, _current["status"], _current["exception"])
    if "order" in _PLAN and _current["status"] == "failed":
        _current["session"].shouldstop = "A test failed."


def _start_phase() -> None:
    signal.signal(signal.SIGPROF, _interrupt)
    signal.setitimer(signal.ITIMER_PROF, _PLAN.get("cpu_seconds", 0))
    if _WATCHED:
        sys.settrace(_record_call)


def _interrupt(_signal: int, _frame: FrameType | None) -> None:
    raise TooSlow


def _record_call(frame: FrameType, _event: str, _argument: object) -> None:
    # A namesake in another file only makes the miner run a few tests more.
    _called.add(frame.f_code.co_qualname)


def _write(test: str, status: str, exception: str) -> None:
    row = {"test": test, "status": status, "exception": exception, "reached": sorted(_called & _WATCHED)}
    _OUTPUT.write(json.dumps(row) + "\n")
    _called.clear()


if _WATCHED:
    sys.settrace(_record_call)
