"""Experiments on two consecutive releases: which reverted functions make which test fail."""

import hashlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

from functions import changed_functions, revert_function
from manifest import Case
from project import import_root, lay_out
from releases import fetch_release, install_requirements
from sandbox import Outcome, run_tests
from subjects import Subject

SEED = "regressions-1"
_MOST_TESTS = 300
_TEST_CPU_SECONDS = 1
_SUITE_SECONDS = 400
_TRIAL_SECONDS = 40


class ReleasePair:
    """A working copy of the newer release, in which one function at a time is put back."""

    def __init__(self, cache: Path, subject: Subject, versions: tuple[str, str], requirements: list[str]) -> None:
        self._cache, self._subject, self._versions, self._requirements = cache, subject, versions, requirements
        self._old, self._new = (fetch_release(cache, subject.name, version) for version in versions)
        self._root = cache / "mining" / subject.name / versions[1]

    @cached_property
    def changes(self) -> list[tuple[str, str]]:
        """The file and name of each changed function, in seeded order."""
        base = import_root(self._new)
        folders = self._subject.folders or (self._subject.module,)
        paths = [path for folder in folders for path in (*base.glob(f"{folder}.py"), *base.glob(f"{folder}/**/*.py"))]
        files = [path.relative_to(self._new).as_posix() for path in paths]
        keys = (
            f"{file}:{name}"
            for file in files
            if not {"test", "tests"} & set(file.split("/"))
            for name in changed_functions(old_path(self._old, self._new, file), self._new / file)
        )
        return [(key.partition(":")[0], key.partition(":")[2]) for key in _shuffled(keys, self._versions[1])]

    def tests_reaching(self, function: str) -> list[str]:
        """Return passing tests that call the function, in seeded order."""
        passing = [outcome for outcome in self._baseline if outcome.status == "passed"]
        tests = [outcome.test for outcome in passing if function in outcome.reached]
        if not tests and any(o.status == "imported" and function in o.reached for o in self._baseline):
            # What a decorator or a metaclass does at import can show in any test.
            tests = [outcome.test for outcome in passing]
        return _shuffled(tests, function)[:_MOST_TESTS]

    def find_case(self, file: str, function: str) -> Case | None:
        """Return the first test, in seeded order, that the reverted function breaks."""
        tests = self.tests_reaching(function)
        test_files = sorted({test.partition("::")[0] for test in tests})
        with self._reverted(file, function):
            outcomes = self._run(test_files, order=tests, cpu_seconds=_TEST_CPU_SECONDS)
        failure = next((outcome for outcome in outcomes if outcome.status == "failed"), None)
        if failure is None:
            return None
        requirements = tuple(self._requirements)
        return Case(self._subject.name, *self._versions, file, function, failure.test, failure.exception, requirements)

    def is_repeatable(self, case: Case) -> bool:
        """Check that the test, run alone, passes on the release and fails the same way on the reverted one."""
        if [outcome.status for outcome in self._run([case.test])] != ["passed"]:
            return False
        with self._reverted(case.file, case.function):
            return fails_as_recorded(self._cache, self._root, case)

    @cached_property
    def _baseline(self) -> list[Outcome]:
        lay_out(self._new, self._root, install_requirements(self._cache, self._requirements), {})
        arguments = ["--continue-on-collection-errors", "--maxfail=0", *self._subject.tests]
        watch = [name for _, name in self.changes]
        return run_tests(self._cache, self._root, arguments, _SUITE_SECONDS, watch=watch, cpu_seconds=_TEST_CPU_SECONDS)

    def _run(self, arguments: list[str], **plan: object) -> list[Outcome]:
        return run_tests(self._cache, self._root, arguments, _TRIAL_SECONDS, **plan)

    @contextmanager
    def _reverted(self, file: str, function: str) -> Iterator[None]:
        self._write(file, revert_function(old_path(self._old, self._new, file), self._new / file, function))
        try:
            yield
        finally:
            self._write(file, (self._new / file).read_bytes())

    def _write(self, file: str, contents: bytes) -> None:
        path = self._root / file
        path.write_bytes(contents)
        # Python trusts bytecode whose source has the same size and was written in the same second.
        for bytecode in path.parent.glob(f"__pycache__/{path.stem}.*"):
            bytecode.unlink()


def fails_as_recorded(cache: Path, root: Path, case: Case) -> bool:
    outcomes = run_tests(cache, root, [case.test], 3 * _TRIAL_SECONDS)
    return [(outcome.status, outcome.exception) for outcome in outcomes] == [("failed", case.exception)]


def old_path(old_release: Path, new_release: Path, file: str) -> Path:
    """Find a file of the new release in the old one, which may not have had a `src` folder."""
    return import_root(old_release) / (new_release / file).relative_to(import_root(new_release))


def _shuffled(items: Iterable[str], salt: str) -> list[str]:
    return sorted(items, key=lambda item: hashlib.sha256(f"{SEED}:{salt}:{item}".encode()).digest())
