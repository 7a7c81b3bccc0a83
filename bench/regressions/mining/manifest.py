"""The manifest: one JSON line for each case."""

import hashlib
import json
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Case:
    """With `function` of `file` put back as `old_version` had it, `test` of `new_version` fails."""

    package: str
    old_version: str
    new_version: str
    file: str
    function: str
    test: str
    exception: str
    requirements: tuple[str, ...]

    @property
    def id(self) -> str:
        # The id names the case's folder, so it must not give the function away.
        digest = hashlib.sha256(f"{self.file}:{self.function}".encode()).hexdigest()
        return f"{self.package}-{self.new_version}-{digest[:6]}"

    @property
    def test_file(self) -> str:
        return self.test.partition("::")[0]

    @property
    def is_assertion(self) -> bool:
        # `Failed` is pytest's verdict when an expected exception or warning does not come.
        return self.exception in ("AssertionError", "Failed")


def read_manifest(path: Path, ids: Iterable[str] = ()) -> list[Case]:
    """Return the cases with these ids, or all of them if none is given."""
    if not path.is_file():
        raise SystemExit(f"There is no manifest at {path}. Name a file in bench/regressions/cases.")
    cases = {case.id: case for case in map(_parse, path.read_text(encoding="utf-8").splitlines())}
    try:
        return [cases[wanted] for wanted in ids] or list(cases.values())
    except KeyError as error:
        raise SystemExit(f"{path} has no case {error}. Use an `id` from that file.") from None


def write_manifest(path: Path, cases: Iterable[Case]) -> None:
    rows = (
        {
            "formatVersion": FORMAT_VERSION,
            "id": case.id,
            "language": "python",
            "package": case.package,
            "oldVersion": case.old_version,
            "newVersion": case.new_version,
            "file": case.file,
            "function": case.function,
            "test": case.test,
            "exception": case.exception,
            "failure": "assertion" if case.is_assertion else "error",
            "requirements": case.requirements,
        }
        for case in cases
    )
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")


def _parse(line: str) -> Case:
    row = json.loads(line)
    if row.get("formatVersion") != FORMAT_VERSION:
        raise SystemExit(f"A manifest row is not in format {FORMAT_VERSION}. Mine the manifest again with mine.py.")
    return Case(
        package=row["package"],
        old_version=row["oldVersion"],
        new_version=row["newVersion"],
        file=row["file"],
        function=row["function"],
        test=row["test"],
        exception=row["exception"],
        requirements=tuple(row["requirements"]),
    )
