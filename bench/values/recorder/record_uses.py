"""`record_uses.py CACHE SPLIT` records the packages of a split into CACHE/uses/SPLIT, skipping those that are there."""

import shutil
import sys
import tempfile
from pathlib import Path

from corpus import REQUIREMENTS, SPLITS, Package
from project import import_root, interpreter, lay_out
from releases import FetchError, fetch_release, install_requirements
from sandbox import run_sandboxed

SECONDS = 600
PLUGIN_FILES = ("use_plugin.py", "use_instrumenter.py", "abstraction.py")
# The packages' own settings ask for coverage plugins, and turn warnings into errors.
OPTIONS = "-p use_plugin -p no:cacheprovider -p no:warnings -o addopts= --assert=plain --tb=no -q".split()


class RecordingError(Exception):
    """A package's tests did not run."""


def record(cache: Path, package: Package, requirements: Path, target: Path) -> str:
    """Run the package's tests in the sandbox, write its uses to `target`, and return pytest's last line."""
    release = fetch_release(cache, package.name, package.version)
    with tempfile.TemporaryDirectory() as name:
        root, exchange = Path(name, "project"), Path(name, "exchange")
        lay_out(release, root, requirements, {})
        exchange.mkdir()
        for file in PLUGIN_FILES:
            shutil.copy(Path(__file__).with_name(file), exchange)
        sources = root / "lib" if (root / "lib" / package.code).is_dir() else import_root(root)
        uses = exchange / "uses.jsonl.gz"
        variables = {
            "PYTHONPATH": f"{exchange}:{sources}",
            "PYTHONHASHSEED": "0",
            "PYTHONDONTWRITEBYTECODE": "1",
            "OPENBLAS_NUM_THREADS": "1",
            "INQUEST_PROJECT": package.name,
            "INQUEST_CODE": ":".join(str(sources / part) for part in package.code.split()),
            "INQUEST_USES": str(uses),
        }
        tests = [str(path) for pattern in package.tests.split() for path in sorted(root.glob(pattern))]
        if not tests:
            raise RecordingError(f"Nothing matches `{package.tests}`. Correct the pattern in corpus.py.")
        command = [str(interpreter(root)), "-m", "pytest", *OPTIONS, "--continue-on-collection-errors", *tests]
        output = run_sandboxed(command, cache, [root, exchange], SECONDS, variables) or "It ran out of time."
        summary = output.strip().rpartition("\n")[2]
        if " passed" not in summary or not uses.exists():
            raise RecordingError(f"No test passed. Check its entry in corpus.py.\n{output[-600:]}")
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.move(uses, target)
        return summary


def main(cache: Path, split: str) -> int:
    failures = 0
    for package in SPLITS[split]:
        target = cache / "uses" / split / f"{package.name}-{package.version}.jsonl.gz"
        if target.exists():
            continue
        try:
            summary = record(cache, package, install_requirements(cache, REQUIREMENTS), target)
        except (FetchError, RecordingError) as error:
            failures += 1
            summary = str(error)
        print(f"{package.name} {package.version}: {summary}", file=sys.stderr, flush=True)
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).resolve(), sys.argv[2]))
