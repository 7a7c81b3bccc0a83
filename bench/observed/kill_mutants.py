"""Counts mutmut's mutants of one module that a test file catches: kill_mutants.py MODULE_FILE TEST_FILE."""

from __future__ import annotations

import json
import os
import signal
import sys
from pathlib import Path
from typing import Any

import mutmut  # type: ignore[import-not-found]
import pytest

_SECONDS = 20


class _Failures:
    def __init__(self) -> None:
        self.ids: list[str] = []

    def pytest_runtest_logreport(self, report: Any) -> None:
        if report.failed:
            self.ids.append(report.nodeid)


def _run(arguments: list[str]) -> tuple[bool, list[str]]:
    """In a copy of this process, which has not imported the module. One that hangs has not passed."""
    reading, writing = os.pipe()
    if (child := os.fork()) == 0:
        signal.alarm(_SECONDS)
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        failures = _Failures()
        status = pytest.main(["-q", "--tb=no", "--assert=plain", "-p", "no:cacheprovider", *arguments], [failures])
        os.write(writing, json.dumps(failures.ids).encode())
        os._exit(int(status))
    os.close(writing)
    with os.fdopen(reading) as pipe:
        failed = json.loads(pipe.read() or "[]")
    return os.waitpid(child, 0)[1] == 0, failed


def main(module: Path, tests: str) -> None:
    sys.dont_write_bytecode = True
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    source = module.read_text(encoding="utf-8")
    # A test that fails on the sound module would seem to catch everything.
    chosen = [tests, *(f"--deselect={each}" for each in _run([tests])[1])]
    is_usable = _run(chosen)[0]
    mutations = mutmut.list_mutations(mutmut.Context(source=source, filename=str(module)))
    caught = 0
    for each in mutations if is_usable else ():
        mutant, _ = mutmut.mutate(mutmut.Context(source=source, filename=str(module), mutation_id=each))
        module.write_text(mutant, encoding="utf-8")
        caught += not _run(["-x", *chosen])[0]
    module.write_text(source, encoding="utf-8")
    print(json.dumps({"caught": caught, "mutants": len(mutations)}))


main(Path(sys.argv[1]), sys.argv[2])
