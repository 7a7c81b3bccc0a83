"""Source releases and test requirements, fetched with pip and kept in the cache."""

import hashlib
import re
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Sequence
from pathlib import Path

# Pip reads a source archive's metadata through its build backend. Installing the usual backends
# once is several times quicker than an isolated build environment for each archive.
_BUILD_BACKENDS = (
    "setuptools<80",
    "setuptools-scm<9",
    "wheel",
    "flit-core",
    "poetry-core",
    "hatchling",
    "hatch-vcs",
)


class FetchError(Exception):
    """Pip could not supply a release or a requirement."""


def list_versions(package: str, oldest: str, newest: str) -> list[str]:
    """Return the final releases within the range, newest first."""
    listing = _pip("index", "versions", package).partition("Available versions:")[2]
    versions = re.findall(r"[^\s,]+", listing.splitlines()[0])
    return [v for v in versions if _numbers(oldest) <= _numbers(v) <= _numbers(newest)]


def fetch_release(cache: Path, package: str, version: str) -> Path:
    """Return the folder of the unpacked source release, which callers must not change."""
    folder = cache / "releases" / f"{package}-{version}"
    if folder.exists():
        return folder
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent) as name:
        scratch = Path(name)
        request = ("download", "--no-deps", "--no-binary", package, "-d", name)
        try:
            _pip(*request, "--no-build-isolation", f"{package}=={version}", python=_builder(cache))
        except FetchError:
            _pip(*request, f"{package}=={version}")
        archive = next(scratch.iterdir())
        if not tarfile.is_tarfile(archive):
            raise FetchError(f"{archive.name} is not a tar archive. Use another release.")
        with tarfile.open(archive) as tar:
            tar.extractall(scratch / "unpacked", filter="data")
        next((scratch / "unpacked").iterdir()).rename(folder)
    return folder


def install_requirements(cache: Path, requirements: Sequence[str]) -> Path:
    """Return a folder of installed packages, shared by all that have these requirements."""
    key = "\n".join([str(sys.version_info[:2]), *sorted(requirements)])
    folder = cache / "requirements" / hashlib.sha256(key.encode()).hexdigest()[:12] / "site-packages"
    if not folder.exists():
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent) as name:
            _pip("install", "--target", f"{name}/site-packages", *requirements)
            Path(name, "site-packages").rename(folder)
    return folder


def pin_requirements(cache: Path, requirements: Sequence[str]) -> list[str]:
    """Return the exact version of everything that the requirements bring in."""
    folder = install_requirements(cache, requirements)
    return _pip("list", "--format=freeze", "--path", str(folder)).split()


def _builder(cache: Path) -> str:
    folder = cache / "builder"
    python = str(folder / "bin" / "python")
    if not (folder / "ready").exists():
        subprocess.run([sys.executable, "-m", "venv", str(folder)], check=True)
        _pip("install", "--upgrade", *_BUILD_BACKENDS, python=python)
        (folder / "ready").touch()
    return python


def _pip(*arguments: str, python: str = sys.executable) -> str:
    command = [python, "-m", "pip", "--disable-pip-version-check", *arguments]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode != 0:
        raise FetchError(
            f"`pip {' '.join(arguments)}` failed. Check that pip reaches its index.\n{result.stderr[-600:]}"
        )
    return result.stdout


def _numbers(version: str) -> list[int]:
    return [int(part) for part in re.findall(r"\d+", version)]
