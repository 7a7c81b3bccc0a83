"""Leads Python's few ways into the file system to a run's own disk. `os.path`, `pathlib` and `shutil` work on those."""

from __future__ import annotations

import contextlib
import errno
import operator
import os
import re
import sys
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from ..project import is_library
from .disk import FILE, FOLDER, MISSING, Disk
from .file_effects import FileEffects
from .patching import replace, when_loaded
from .world import World

_GO_BETWEENS = ("pathlib", "codecs", "os", "posixpath", "ntpath", "genericpath", "shutil", "glob", "gzip", "tempfile")
# What each of these takes a missing path to be, and for those that change it, the kind of effect.
_CALLS: dict[str, tuple[str, str | None]] = {
    **dict.fromkeys(("stat", "lstat", "access", "readlink", "listxattr"), (FILE, None)),
    **dict.fromkeys(("listdir", "scandir", "chdir"), (FOLDER, None)),
    **dict.fromkeys(("remove", "unlink"), (FILE, "delete")),
    **dict.fromkeys(("rename", "replace", "link", "symlink", "chmod", "chown", "utime", "truncate"), (FILE, "write")),
    "rmdir": (FOLDER, "delete"),
    **dict.fromkeys(("mkdir", "mknod", "mkfifo"), (MISSING, "write")),
}
_PROBE = __name__.partition(".")[0]
_TAKE_TWO = ("rename", "replace", "link", "symlink")
_TESTS = {"exists": FILE, "lexists": FILE, "isfile": FILE, "is_file": FILE, "isdir": FOLDER, "is_dir": FOLDER}
# By the function that the code called, where that says more than the call that it leads to.
_MEANT = {
    **dict.fromkeys(("glob", "rglob", "iglob", "_iglob", "walk", "rmtree"), FOLDER),
    **dict.fromkeys(("makedirs", "mkdir", "touch", "islink", "is_symlink"), MISSING),
    **dict.fromkeys(("realpath", "resolve"), None),
}
_WHOLE_CALLS = [
    ("write", "os", "makedirs", MISSING),
    ("delete", "shutil", "rmtree", FOLDER),
    ("write", "shutil", "copytree", FOLDER),
    ("write", "shutil", "copy copy2 copyfile move", FILE),
]


class Files:
    def __init__(self, scratch: str, is_scratch: Callable[[str], bool]) -> None:
        self._disk = Disk(scratch, is_scratch)
        self._effects = FileEffects(self._disk)
        # An invented number may be used as a descriptor, and must not reach the probe's own channel.
        self._own_descriptors = set(filter(_is_open, range(16)))
        for member in ("read", "write", "close", "dup2"):
            replace("os", member, self._away_from_channel)
        for module in ("builtins", "io"):
            replace(module, "open", lambda real: _Unbound(partial(self._open, real), real))
        replace("os", "open", lambda real: _Unbound(partial(self._open_descriptor, real), real))
        for name in _CALLS:
            replace("os", name, lambda real, name=name: _Unbound(partial(self._call, name, real), real))  # type: ignore[misc]
        for kind, module, members, usual in _WHOLE_CALLS:
            for member in members.split():
                replace(module, member, partial(self._whole_call, kind, f"{module}.{member}", usual))
        replace("os", "getcwd", lambda real: lambda: (World.current and self._disk.folder) or real())
        # Windows has native forms of these.
        for member in ("exists", "isfile", "isdir"):
            replace("os", f"path.{member}", lambda real: getattr(sys.modules["genericpath"], real.__name__, real))
        when_loaded("shutil", _without_descriptors)
        when_loaded("pathlib", _with_patched_functions)

    def forget(self) -> None:
        self._disk.forget()
        self._effects.forget()

    def _open(self, real: Any, file: Any, mode: str = "r", *given: Any, **named: Any) -> Any:
        world = World.current
        if world and isinstance(file, int) and file in self._own_descriptors:
            file = f"<descriptor {file}>"
        if world is None or isinstance(file, int):
            return real(file, mode, *given, **named)
        path, writes = os.fsdecode(file), bool(set(mode) & set("wax+"))
        place = self._disk.locate(path, _usual(world, path, FILE if "r" in mode else MISSING), writes, "w" not in mode)
        if not self._disk.holds(place):
            return real(file if place == path else place, mode, *given, **named)
        # The plan may make it fail in a way that the code is ready for.
        if _usual(world, path, FILE):
            world.part(f"open({self._disk.label(path)!r})", "open()", {"kind": "object"})
        with _under_its_name(path):
            stream = real(place, mode, *given, **named)
        raw = getattr(stream, "buffer", stream)
        getattr(raw, "raw", raw).name = os.fspath(file)
        if writes:
            self._effects.opened(path, place, mode, stream)
        return stream

    def _open_descriptor(self, real: Any, file: Any, flags: int, *given: Any, **named: Any) -> Any:
        """A descriptor that the code itself opens for writing is left for the guard to refuse."""
        world, writes = World.current, bool(flags & (os.O_WRONLY | os.O_RDWR | os.O_CREAT))
        if world is None or named.get("dir_fd") is not None or (writes and not _caller()[0]):
            return real(file, flags, *given, **named)
        path = os.fsdecode(file)
        place = self._disk.locate(path, _usual(world, path, MISSING if writes else FILE), writes)
        with _under_its_name(path):
            descriptor = real(place, flags, *given, **named)
        if writes and self._disk.holds(place):
            self._effects.opened(path, place, "a", None)
        return descriptor

    def _call(self, name: str, real: Any, *given: Any, **named: Any) -> Any:
        world, disk, (usual, effect) = World.current, self._disk, _CALLS[name]
        given = given or ((named.pop("path", "."),) if name in ("listdir", "scandir") or "path" in named else ())
        by_descriptor = any(key.endswith("dir_fd") and each is not None for key, each in named.items())
        if world is None or not given or isinstance(given[0], (int, type(None))) or by_descriptor:
            return real(*given, **named)
        paths = [os.fsdecode(each) for each in given[: 1 + (name in _TAKE_TWO)]]
        if effect:
            world.settle_effects()
        reads = name not in ("remove", "unlink") and _caller()[0] not in _TESTS
        places = [
            disk.locate(path, _usual(world, path, MISSING if at else usual), bool(effect), reads)
            for at, path in enumerate(paths)
        ]
        if name in ("listdir", "scandir", "rmdir", "rename", "replace"):
            for path in paths:
                disk.complete(path, is_deep=name in _TAKE_TWO)
        if name == "chdir" and os.path.isdir(paths[0]):
            disk.folder = disk.full(paths[0])
            return None
        if places == paths:
            return real(*given, **named)
        with _under_its_name(*paths):
            result = real(*places, *given[len(paths) :], **named)
        if effect and disk.holds(places[-1]):
            self._effects.changed(effect, name, paths, given[len(paths) :])
        if name == "scandir":
            return _Entries(_Entry(each, paths[0]) for each in _listed(world, result, lambda each: each.name))
        return _listed(world, result, str) if name == "listdir" else result

    def _whole_call(self, kind: str, label: str, usual: str, real: Any) -> Any:
        def call(*given: Any, **named: Any) -> Any:
            world, paths = (
                World.current,
                [os.fspath(each) for each in given[:2] if isinstance(each, (str, os.PathLike))],
            )
            if world is None:
                return real(*given, **named)
            for at, path in enumerate(paths):
                self._disk.locate(path, _usual(world, path, MISSING if at else usual))
            if all(self._disk.is_scratch(self._disk.full(each)) for each in paths):
                return real(*given, **named)
            with self._effects.as_one(kind, label, (*paths, *given[len(paths) :]), named):
                return real(*given, **named)

        return _Unbound(call, real)

    def _away_from_channel(self, real: Any) -> Any:
        def use(descriptor: Any, *given: Any) -> Any:
            if World.current and operator.index(descriptor) in self._own_descriptors - {0, 1, 2}:
                raise OSError(errno.EBADF, "Bad file descriptor")
            return real(descriptor, *given)

        return _Unbound(use, real)


class _Unbound:
    """Like a native function, it does not become a method when a class keeps it."""

    def __init__(self, function: Any, real: Any) -> None:
        self._function = function
        vars(self).update(getattr(real, "__dict__", {}), __name__=real.__name__)
        for supported in (os.supports_dir_fd, os.supports_fd, os.supports_follow_symlinks):
            if real in supported:
                supported.add(self)

    def __call__(self, *given: Any, **named: Any) -> Any:
        return self._function(*given, **named)

    def __inquest_label__(self) -> str:
        return str(vars(self)["__name__"])


class _Entry:
    def __init__(self, real: Any, folder: str) -> None:
        self._real, self.path = real, os.path.join(folder, real.name)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._real, name)

    def __fspath__(self) -> str:
        return self.path

    __inquest_label__ = __fspath__

    def stat(self, **named: Any) -> Any:
        return os.stat(self.path, **named)


class _Entries(contextlib.AbstractContextManager):  # type: ignore[type-arg]
    def __init__(self, entries: Iterator[_Entry]) -> None:
        self._entries = entries

    def __iter__(self) -> Iterator[_Entry]:
        return self._entries

    def __next__(self) -> _Entry:
        return next(self._entries)

    def __exit__(self, *_: Any) -> None:
        pass

    close = __exit__


def _listed(world: World, entries: Any, name_of: Callable[[Any], str]) -> list[Any]:
    """In a fixed order. Where versions are compared it is not the sorted one, which no system promises."""
    return sorted(entries, key=name_of, reverse=world.is_compared)


@contextlib.contextmanager
def _under_its_name(*paths: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        for field, path in zip(("filename", "filename2"), paths):
            setattr(error, field, path)
        raise


def _caller() -> tuple[str, str]:
    """The standard function that was called, if any, and the file that called it."""
    frame: Any = sys._getframe(1)
    called = ""
    while frame.f_back and (module := frame.f_globals.get("__name__", "")).partition(".")[0] in (*_GO_BETWEENS, _PROBE):
        called, frame = called if module.startswith(_PROBE) else frame.f_code.co_name, frame.f_back
    return called, frame.f_code.co_filename


def _usual(world: World, path: str, usual: str) -> str | None:
    """None for a library that looks for a file of its own, which must hear the truth."""
    called, file = _caller()
    given = (each for each in world.values.values() if isinstance(each, (str, os.PathLike)))
    is_invented = any(os.fspath(each) == path for each in given)
    is_users = not (is_library(file) or file.startswith("<")) or is_invented or path in world.program.all_words
    if not (is_users and world.plan["inject"]):
        return None
    if called in _TESTS:
        return _TESTS[called] if is_invented else MISSING
    return _MEANT.get(called, usual)


def _without_descriptors(shutil: Any) -> None:
    shutil._use_fd_functions = False
    if hasattr(shutil, "_rmtree_impl"):
        shutil._rmtree_impl = shutil._rmtree_unsafe


def _with_patched_functions(pathlib: Any) -> None:
    """Some versions keep their own references to these functions."""
    globbing = getattr(sys.modules.get("glob"), "_StringGlobber", None)
    for owner in filter(None, (getattr(pathlib, "_NormalAccessor", None), globbing)):
        for name in (*_CALLS, "open"):
            if type(getattr(owner, name, None)) is type(len):
                setattr(owner, name, open if getattr(owner, name).__module__ in ("io", "_io") else getattr(os, name))
    for name in ("__new__", "__truediv__", "joinpath"):
        owner = pathlib.Path if name == "__new__" else pathlib.PurePath
        setattr(owner, name, _minding_form(getattr(owner, name)))
    # It would give `open` an opener, which looks for the path a second time.
    pathlib.Path.open = lambda path, mode="r", *given, **named: open(path, mode, *given, **named)


def _minding_form(real: Any) -> Any:
    """`os.path` keeps a text such as `a//` as it is, and `pathlib` tidies it. Nobody means such a path."""

    def call(first: Any, *parts: Any, **named: Any) -> Any:
        world = World.current
        for part in parts if world and world.program.signs.has_one_sided_paths else ():
            is_odd = type(part) is str and (os.path.normpath(part) != part or re.search(r"\.$|\.\.|\0", part))
            if world and is_odd and any(part is each for each in world.values.values()):
                world.unreal = f"{part!r} is no usual path"
        return real(first, *parts, **named)

    return call


def _is_open(descriptor: int) -> bool:
    try:
        os.fstat(descriptor)
    except OSError:
        return False
    return True
