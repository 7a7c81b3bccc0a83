"""Lay cases out as projects: `prepare.py MANIFEST CACHE_DIR [ID…]` prints one JSON line for each."""

import argparse
import json
import sys
from pathlib import Path

from functions import read_functions, revert_function
from manifest import Case, read_manifest
from project import interpreter, lay_out
from release_pair import fails_as_recorded, old_path
from releases import FetchError, fetch_release, install_requirements


class StaleCaseError(Exception):
    """The test does not fail as the manifest says."""


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("manifest", type=Path)
    parser.add_argument("cache", type=Path)
    parser.add_argument("ids", nargs="*")
    options = parser.parse_args()
    status = 0
    for case in read_manifest(options.manifest, options.ids):
        try:
            print(json.dumps(prepare(options.cache.resolve(), case)), flush=True)
        except (FetchError, StaleCaseError) as error:
            print(f"{case.id}: {error}", file=sys.stderr)
            status = 1
    return status


def prepare(cache: Path, case: Case) -> dict[str, object]:
    """Lay the case out and see its test fail, unless that has been done already, and describe it."""
    root = case_root(cache, case)
    # The record holds the answer, so it lives away from the project.
    record = cache / "prepared" / f"{case.id}.json"
    stamp = f"{root} {case!r}"
    if record.exists() and interpreter(root).exists():
        saved = json.loads(record.read_text())
        if saved["stamp"] == stamp:
            return dict(saved["description"])
    record.unlink(missing_ok=True)
    description = _build(cache, root, case)
    record.parent.mkdir(exist_ok=True)
    record.write_text(json.dumps({"stamp": stamp, "description": description}))
    return description


def case_root(cache: Path, case: Case) -> Path:
    return cache / "cases" / case.id


def _build(cache: Path, root: Path, case: Case) -> dict[str, object]:
    old, new = (fetch_release(cache, case.package, version) for version in (case.old_version, case.new_version))
    reverted = revert_function(old_path(old, new, case.file), new / case.file, case.function)
    lay_out(new, root, install_requirements(cache, case.requirements), {case.file: reverted})
    if not fails_as_recorded(cache, root, case):
        raise StaleCaseError(
            f"{case.test} does not fail with {case.exception} in {root}. "
            "Use Python 3.11, which the cases were mined with, or mine the package again."
        )
    faulty = read_functions(root / case.file)[case.function]
    return {
        "id": case.id,
        "package": case.package,
        "root": str(root),
        "interpreter": str(interpreter(root)),
        "testFile": case.test_file,
        "test": case.test,
        "file": case.file,
        "function": case.function,
        "startLine": faulty.start_line,
        "endLine": faulty.end_line,
        "fixedSource": read_functions(new / case.file)[case.function].source,
        "exception": case.exception,
    }


if __name__ == "__main__":
    sys.exit(main())
