from __future__ import annotations

import pathlib
from typing import Any

from . import Use

_NAMES = ("data/report.json", "notes.txt", "backups/site.tar.gz", "README", "/srv/app/Table.CSV")
_SIGNS = {*"read_text read_bytes write_text write_bytes with_suffix with_name is_file is_dir iterdir rglob".split()}
_SIGNS |= {"relative_to", "as_posix", "stem", "suffix", "joinpath", "unlink", "mkdir"}


def kind_by_use(use: Use) -> str | None:
    is_path = use.members & _SIGNS or (use.members and use.name.endswith(("path", "dir", "folder")))
    return "pathlib.Path" if is_path and all(hasattr(pathlib.Path, each) for each in use.members) else None


def can_make(kind: type) -> bool:
    return kind.__name__.endswith("Path")


def make(kind: type, draws: Any) -> tuple[Any, str]:
    """Two paths of one call differ, unless the search makes them alike."""
    earlier = sum(isinstance(each, pathlib.PurePath) for each in draws.construction.objects.values())
    endings = [f"sample{each}" for each in draws.program.shared_literals if str(each)[:1] == "." and each[1:].isalnum()]
    is_folder = draws.name.endswith(("dir", "folder", "directory", "root"))
    names = [draws.name, "data", "/srv/app"] if is_folder else [*_NAMES[earlier:], *_NAMES[:earlier], *endings]
    name = draws.pick("name", names)
    return kind(name), f"{draws.construction.name_of(kind, 'pathlib')}({name!r})"
