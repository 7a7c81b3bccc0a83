"""Rank cases with FauxPy's function-level Ochiai: `fauxpy_peer.py MANIFEST CACHE_DIR [ID…]`.

Prints one JSON line for each case. Ties are broken at random, so `rank`, `top1` and `top3` are expected values.
"""

import argparse
import csv
import json
import shutil
import tempfile
import time
from dataclasses import dataclass
from math import comb
from pathlib import Path

from functions import read_functions
from manifest import Case, read_manifest
from prepare import case_root, prepare
from project import import_root, install_editable, interpreter
from releases import install_requirements
from sandbox import run_sandboxed
from subjects import PYTEST

_FAUXPY = ("fauxpy==0.7.0", PYTEST)


@dataclass(frozen=True)
class Standing:
    """The fault's place: how many functions score higher, how many tie with it, and how many of those are its own."""

    above: int
    tied: int
    faulty: int

    @property
    def expected_rank(self) -> float:
        return self.above + (self.tied + 1) / (self.faulty + 1)

    def chance_within(self, top: int) -> float:
        places = min(max(top - self.above, 0), self.tied)
        return 1 - comb(self.tied - self.faulty, places) / comb(self.tied, places)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("manifest", type=Path)
    parser.add_argument("cache", type=Path)
    parser.add_argument("ids", nargs="*")
    parser.add_argument("--seconds", type=float, default=120, help="the time limit for one case")
    options = parser.parse_args()
    for case in read_manifest(options.manifest, options.ids):
        print(json.dumps(rank_case(options.cache.resolve(), case, options.seconds)), flush=True)


def rank_case(cache: Path, case: Case, limit: float) -> dict[str, object]:
    prepare(cache, case)
    with tempfile.TemporaryDirectory() as name:
        # FauxPy writes its report beside the project's folder.
        scratch = Path(name)
        root = scratch / "project"
        _copy_case(cache, case, root)
        pytest = [str(interpreter(root)), "-m", "pytest", "-q", "--tb=no", case.test_file]
        # Compiling the copy is not FauxPy's work, so it happens before the clock starts.
        run_sandboxed([*pytest, "--collect-only"], cache, [root], limit, {})
        # FauxPy measures with coverage.py, and a project's own settings for that can make it crash.
        settings = scratch / "coveragerc"
        settings.write_text(f"[run]\ninclude = {root}/*\ndisable_warnings = no-data-collected, already-imported\n")
        variables = {"COVERAGE_RCFILE": str(settings)}
        started = time.monotonic()
        output = run_sandboxed([*pytest, *_options(case, root)], cache, [root, scratch], limit, variables)
        seconds = round(time.monotonic() - started, 2)
        missed: dict[str, object] = {"id": case.id, "rank": None, "top1": 0, "top3": 0, "seconds": seconds}
        if output is None:
            return missed | {"error": f"FauxPy did not finish in {limit:g} s."}
        scores = next(scratch.glob("*/Scores_Ochiai.csv"), None)
        if scores is None:
            return missed | {"error": f"FauxPy wrote no scores: {output.strip()[-300:]}"}
        standing = _standing(scores, root, case)
    if standing is None:
        return missed
    return missed | {
        "rank": standing.expected_rank,
        "top1": standing.chance_within(1),
        "top3": standing.chance_within(3),
    }


def _copy_case(cache: Path, case: Case, root: Path) -> None:
    # Pytest's own bytecode remembers where it was compiled.
    ignore = shutil.ignore_patterns(".venv", "*-pytest-*.pyc")
    shutil.copytree(case_root(cache, case), root, symlinks=True, ignore=ignore)
    install_editable(root, install_requirements(cache, case.requirements), install_requirements(cache, _FAUXPY))


def _options(case: Case, root: Path) -> list[str]:
    base = import_root(root)
    source = base / (root / case.file).relative_to(base).parts[0]
    tests = [str(path.relative_to(root)) for pattern in ("**/tests", "**/test") for path in source.glob(pattern)]
    return [
        "--family=sbfl",
        "--granularity=function",
        f"--src={source.relative_to(root)}",
        f"--exclude=[{','.join(tests)}]",
        # FauxPy cannot name one case of a parametrized test; it takes all those that fail.
        f"--failing-list=[{case.test.partition('[')[0]}]",
    ]


def _standing(scores_file: Path, root: Path, case: Case) -> Standing | None:
    function = read_functions(root / case.file)[case.function]
    scores, faulty = [], []
    with scores_file.open(newline="") as stream:
        for entity, score in list(csv.reader(stream))[1:]:
            file, _name, start, _end = entity.split("::")
            scores.append(float(score))
            # FauxPy lists nested functions on their own, and any of them counts as finding the fault.
            if root / file == root / case.file and function.start_line <= int(start) <= function.end_line:
                faulty.append(float(score))
    if not faulty:
        return None
    best = max(faulty)
    return Standing(sum(score > best for score in scores), scores.count(best), faulty.count(best))


if __name__ == "__main__":
    main()
