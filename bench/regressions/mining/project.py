"""A release laid out as a developer has it: the sources, and an editable install in `.venv`."""

import os
import shutil
import sys
import venv
from pathlib import Path

_PYTEST_SECTIONS = {
    "pytest.ini": "",
    ".pytest.ini": "",
    "pyproject.toml": "[tool.pytest.ini_options]",
    "tox.ini": "[pytest]",
    "setup.cfg": "[tool:pytest]",
}


def lay_out(release: Path, root: Path, requirements: Path, edits: dict[str, bytes]) -> None:
    """Replace `root` with a copy of the release in which nothing tells which files were edited."""
    shutil.rmtree(root, ignore_errors=True)
    times = (release / "PKG-INFO").stat()

    def copy(source: str, target: str) -> None:
        edited = edits.get(Path(source).relative_to(release).as_posix())
        Path(target).write_bytes(Path(source).read_bytes() if edited is None else edited)
        shutil.copymode(source, target)
        os.utime(target, (times.st_mtime, times.st_mtime))

    ignore = shutil.ignore_patterns("__pycache__", ".git")
    shutil.copytree(release, root, symlinks=True, copy_function=copy, ignore=ignore)
    if not _configures_pytest(root):
        # Without a file of its own, pytest takes its root and settings from the enclosing folders.
        (root / "pytest.ini").write_text("[pytest]\n")
    install_editable(root, requirements)


def install_editable(root: Path, *requirements: Path) -> None:
    """Make a light environment that imports the project from `root` and the rest from shared folders."""
    venv.create(root / ".venv", symlinks=True, clear=True)
    site = root / ".venv/lib" / f"python{sys.version_info.major}.{sys.version_info.minor}" / "site-packages"
    (site / "project.pth").write_text("".join(f"{folder}\n" for folder in (import_root(root), *requirements)))
    # Some packages look up their own version in the installed metadata.
    metadata = (root / "PKG-INFO").read_text(encoding="utf-8")
    fields = dict(line.split(": ", 1) for line in metadata.splitlines()[:3])
    record = site / f"{fields['Name'].replace('-', '_')}-{fields['Version']}.dist-info"
    record.mkdir()
    (record / "METADATA").write_text(metadata, encoding="utf-8")
    for entry_points in import_root(root).glob("*.egg-info/entry_points.txt"):
        shutil.copy(entry_points, record)


def import_root(root: Path) -> Path:
    """Return the folder that holds the project's importable packages."""
    return root / "src" if (root / "src").is_dir() else root


def interpreter(root: Path) -> Path:
    return root / ".venv/bin/python"


def _configures_pytest(root: Path) -> bool:
    return any(
        (root / name).exists() and section in (root / name).read_text(encoding="utf-8")
        for name, section in _PYTEST_SECTIONS.items()
    )
