"""Running a package's tests with no network, and with only its own folder writable."""

import json
import shutil
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from project import interpreter


@dataclass(frozen=True)
class Outcome:
    """What became of one test: `passed`, `failed` in its body, or `other` (skipped, too slow, a fixture error)."""

    test: str
    status: str
    exception: str
    reached: frozenset[str]


def run_tests(cache: Path, root: Path, arguments: Sequence[str], seconds: float, **plan: object) -> list[Outcome]:
    """Run pytest and return the outcomes that arrived in time. `outcome_plugin` describes the plan."""
    with tempfile.TemporaryDirectory() as name:
        exchange = Path(name)
        shutil.copy(Path(__file__).with_name("outcome_plugin.py"), exchange)
        (exchange / "plan.json").write_text(json.dumps(plan))
        (exchange / "outcomes.jsonl").touch()
        options = ["-p", "outcome_plugin", "-o", "cache_dir=/tmp/pytest-cache", "-q", "--tb=no"]
        command = [str(interpreter(root)), "-m", "pytest", *options, *arguments]
        run_sandboxed(command, cache, [root, exchange], seconds, {"PYTHONPATH": name})
        rows = map(json.loads, (exchange / "outcomes.jsonl").read_text().split("\n")[:-1])
        return [Outcome(row["test"], row["status"], row["exception"], frozenset(row["reached"])) for row in rows]


def run_sandboxed(
    command: Sequence[str], cache: Path, writable: Sequence[Path], seconds: float, variables: Mapping[str, str]
) -> str | None:
    """Run a command in the first writable folder. Return its output, or None if it ran out of time."""
    bubblewrap = shutil.which("bwrap")
    if bubblewrap is None:
        raise SystemExit("Package tests run only in a sandbox, and `bwrap` is not on PATH. Install bubblewrap.")
    sandbox = [bubblewrap, "--unshare-all", "--die-with-parent", "--new-session", "--ro-bind", "/", "/"]
    sandbox += ["--dev", "/dev", "--proc", "/proc", "--tmpfs", "/tmp", "--tmpfs", "/run"]
    sandbox += ["--ro-bind", str(cache), str(cache), "--chdir", str(writable[0])]
    for folder in writable:
        sandbox += ["--bind", str(folder), str(folder)]
    try:
        result = subprocess.run(
            [*sandbox, *command],
            env={"PATH": "/usr/bin:/bin", "HOME": "/tmp", "LANG": "C.UTF-8", **variables},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            timeout=seconds,
            check=False,
        )
    except subprocess.TimeoutExpired:
        return None
    output = result.stdout.decode(errors="replace")
    if output.startswith("bwrap:"):
        raise SystemExit(f"The sandbox did not start. Check that user namespaces are allowed.\n{output}")
    return output
