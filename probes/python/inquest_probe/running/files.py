"""Files as a run sees them: real ones can be read, missing ones are invented, and changes stay in memory."""

from __future__ import annotations

import errno
import io
import operator
import os
import sys
from collections.abc import Callable
from functools import partial
from typing import Any

from ..channel import Message
from ..project import is_inside
from .effects import record
from .patching import replace
from .spelling import is_stand_in, spell
from .state import NO, YES
from .world import World

_real_open = io.open
_NONE: Message = {"kind": "none"}
_GO_BETWEENS = ("pathlib", "codecs", "os", "collections.abc", "_collections_abc")
_CONTENTS = {".json": '{"name": "example", "value": 1}', ".csv": "name,value\nfirst,1\nsecond,2\n"}
_CHANGES = [
    ("delete", "os", "remove unlink rmdir removedirs"),
    ("delete", "shutil", "rmtree"),
    ("write", "os", "mkdir makedirs rename renames replace link symlink chmod chown utime truncate mkfifo mknod"),
    ("write", "shutil", "copy copy2 copyfile copytree copymode copystat move make_archive unpack_archive"),
]
_MOVES, _COPIES = ("rename", "replace", "move"), ("copy", "copy2", "copyfile")
_QUERIES: dict[str, Message] = {
    "listdir": {"kind": "literal", "text": "['first.txt', 'second.txt']"},
    "scandir": {"kind": "object"},
    "chdir": _NONE,
    "stat": {"kind": "object"},
    "path.getsize": {"kind": "int", "value": 120},
    "path.getmtime": {"kind": "float", "value": 1.7e9},
    "path.getctime": {"kind": "float", "value": 1.7e9},
}


class Files:
    def __init__(self, is_scratch: Callable[[str], bool]) -> None:
        self._is_in_scratch = is_scratch
        self._written: dict[str, _Written | None] = {}
        self._folders: set[str] = set()
        # An invented number may be used as a descriptor, and must not reach the probe's own channel.
        self._own_descriptors = set(filter(_is_open, range(16)))
        for member in ("read", "write", "close", "dup2"):
            replace("os", member, self._away_from_channel)
        replace("builtins", "open", lambda _: self._open)
        replace("io", "open", lambda _: self._open)
        # Before 3.11, pathlib keeps its own references to these functions, which it takes when it is imported.
        replace("pathlib", "Path.open", lambda _: lambda path, *given, **named: self._open(path, *given, **named))
        replace("pathlib", "Path.touch", partial(self._change, "write", "Path.touch", plain=True))
        for kind, module, members in _CHANGES:
            for member in members.split():
                replace(module, member, partial(self._change, kind, f"{module}.{member}"))
        for member, answer in _QUERIES.items():
            replace("os", member, partial(self._query, f"os.{member}", answer))
        for member in ("glob", "rglob", "iterdir"):
            replace("pathlib", f"Path.{member}", _listing)
        replace("os", "_Environ.__getitem__", _environment)
        for member in ("exists", "isfile", "isdir"):
            replace("os", f"path.{member}", partial(self._existence, member))
            method = member.replace("is", "is_", 1) if member != "exists" else member
            replace("pathlib", f"Path.{method}", partial(self._existence, member))

    def forget(self) -> None:
        self._written.clear()
        self._folders.clear()

    def _open(self, file: Any, mode: str = "r", *given: Any, **named: Any) -> Any:
        world = World.current
        if world and (is_stand_in(file) or (isinstance(file, int) and file in self._own_descriptors)):
            file = os.fspath(file) if is_stand_in(file) else f"<descriptor {file}>"
        if world is None or isinstance(file, int) or self._is_scratch(file):
            return _real_open(file, mode, *given, **named)
        path = os.path.abspath(os.fsdecode(file))
        writes = bool(set(mode) & set("wax+"))
        if writes:
            world.event("write", "open", (os.fspath(file) if _is_path(file) else file, mode))
            world.part(f"open({spell(file)})", "open()", {"kind": "object"})
        elif path not in self._written and (_is_there(path) or not _asked_by_user(world, 5)):
            return _real_open(file, mode, *given, **named)
        stream = _Written(b"" if set(mode) & set("wx") else self._contents(world, file, path, mode), path, writes)
        if writes:
            stream.seek(0, io.SEEK_END if "a" in mode else io.SEEK_SET)
            self._written[path] = stream
        if "b" in mode:
            return stream
        encoding = named.get("encoding") or "utf-8"
        encoding = encoding if isinstance(encoding, str) and encoding != "locale" else "utf-8"
        return io.TextIOWrapper(stream, encoding, named.get("errors"), named.get("newline"), write_through=True)

    def _contents(self, world: World, file: Any, path: str, mode: str) -> bytes:
        if path in self._written:
            if written := self._written[path]:
                return written.getvalue()
            raise FileNotFoundError(2, "No such file or directory", os.fsdecode(file))
        if _is_there(path):
            with _real_open(path, "rb") as stream:
                return stream.read()
        if "a" in mode:
            return b""
        if not world.plan["inject"]:
            raise FileNotFoundError(2, "No such file or directory", os.fsdecode(file))
        world.part(f"open({spell(file)})", "open()", {"kind": "object"})
        usual = _CONTENTS.get(os.path.splitext(path)[1], "first line\nsecond line\n")
        text = world.supply(f"contents of {os.fsdecode(file)}", "<contents>", {"kind": "str", "value": usual})
        return text if isinstance(text, bytes) else str(text).encode(errors="replace")

    def _change(self, kind: str, label: str, real: Any, plain: bool = False) -> Any:
        def change(*given: Any, **named: Any) -> Any:
            paths = [each for each in given[:2] if isinstance(each, (str, bytes, os.PathLike))]
            in_scratch = paths and all(map(self._is_scratch, paths))
            if World.current is None or in_scratch or named.get("dir_fd") is not None:
                return real(*given, **named)
            record(kind, label, _NONE, tuple(os.fspath(e) if _is_path(e) else e for e in given), named)
            return self._remember(kind, label, [os.fsdecode(each) for each in paths])

        return change if plain else _Unbound(change, real)

    def _remember(self, kind: str, label: str, paths: list[str]) -> str | None:
        """Keeps what a change would have done, so that the run finds it afterwards."""
        action, full = label.rpartition(".")[2], [os.path.abspath(each) for each in paths]
        if action in ("mkdir", "makedirs") and full:
            self._folders.add(full[0])
        elif action in _MOVES + _COPIES and len(full) == 2:
            target = os.path.join(paths[1], os.path.basename(full[0])) if os.path.isdir(full[1]) else paths[1]
            if os.path.isfile(full[0]) and World.current:
                contents = self._contents(World.current, paths[0], full[0], "r")
                if self._is_scratch(target):
                    with _real_open(target, "wb") as stream:
                        stream.write(contents)
                else:
                    self._written[os.path.abspath(target)] = _Written(contents, target, False)
                if action in _MOVES:
                    self._written[full[0]] = None
            return target if label.startswith("shutil") else None
        elif kind == "delete" and full:
            self._written[full[0]] = None
            self._folders.discard(full[0])
        return None

    def _made_in(self, folder: str) -> set[str]:
        made = [*self._folders, *(path for path, stream in self._written.items() if stream)]
        return {os.path.relpath(each, folder).split(os.sep)[0] for each in made if is_inside(each, folder)} - {"."}

    def _answer_from_memory(self, label: str, path: Any, real: Any) -> Any:
        full = os.path.abspath(os.fsdecode(path))
        if label == "os.path.getsize" and (stream := self._written.get(full)):
            return len(stream.getvalue())
        if label == "os.listdir" and (self._written or self._folders):
            made, there = self._made_in(full), set(real(full) if _is_there(full) else ())
            kept = {name for name in there if self._written.get(os.path.join(full, name), True)}
            return sorted(made | kept) if made or kept != there or full in self._folders else None
        return None

    def _query(self, label: str, answer: Message, real: Any) -> Any:
        def query(*given: Any, **named: Any) -> Any:
            world = World.current
            if world and given and type(given[0]) is str:
                if (known := self._answer_from_memory(label, given[0], real)) is not None:
                    return known
            if not (world and given and _asked_by_user(world, 1)) or type(given[0]) is int or _is_there(given[0]):
                return real(*given, **named)
            slot = f"{label.rpartition('.')[2]}()"
            return world.supply(f"{label}({spell(given[0])})", slot, answer)

        return _Unbound(query, real)

    def _existence(self, member: str, real: Any) -> Any:
        def exists(path: Any, **named: Any) -> Any:
            world = World.current
            if world and type(path) is not int:
                if (full := os.path.abspath(os.fsdecode(path))) in self._written:
                    return self._written[full] is not None and member != "isdir"
                if any(is_inside(folder, full) for folder in self._folders):
                    return member != "isfile"
                is_invented = is_stand_in(path) or any(path is each for each in world.values.values())
                # Two versions must also agree on a machine that has what this one lacks.
                if is_invented or (world.is_compared and not _is_there(path) and _asked_by_user(world, 1)):
                    states = ("isfile", "isdir", "missing") if is_invented else ("missing", "isfile", "isdir")
                    kinds: list[Message] = [{"kind": "str", "value": each} for each in states]
                    found = world.ask(f"{spell(path)}?on disk", f"{member}()?on disk", kinds)
                    return found != "missing" and member in ("exists", found)
            return real(path, **named)

        return exists

    def _away_from_channel(self, real: Any) -> Any:
        def use(descriptor: Any, *given: Any) -> Any:
            if World.current and operator.index(descriptor) in self._own_descriptors - {0, 1, 2}:
                raise OSError(errno.EBADF, "Bad file descriptor")
            return real(descriptor, *given)

        return _Unbound(use, real)

    def _is_scratch(self, path: Any) -> bool:
        return self._is_in_scratch(os.path.abspath(os.fsdecode(path)))


class _Unbound:
    """Like a native function, it does not become a method when a class keeps it."""

    def __init__(self, function: Any, real: Any) -> None:
        self._function = function
        self.__name__ = real.__name__
        for supported in (os.supports_dir_fd, os.supports_fd, os.supports_follow_symlinks):
            if real in supported:
                supported.add(self)

    def __call__(self, *given: Any, **named: Any) -> Any:
        return self._function(*given, **named)


class _Written(io.BytesIO):
    """Its contents outlast `close`, so that the run can read back what it wrote."""

    def __init__(self, contents: bytes, path: str, writes: bool) -> None:
        super().__init__(contents)
        self.name = os.path.basename(path)
        self._writes = writes
        self._last = contents
        self._text = ""
        self._event: Message | None = None

    def write(self, data: Any) -> int:
        if not self._writes:
            raise io.UnsupportedOperation("not writable")
        if world := World.current:
            # Writes that follow each other are one event, however the text was cut up.
            joins = world.events and world.events[-1] is self._event
            self._text = (self._text if joins else "")[:2000] + bytes(data).decode(errors="replace")
            del world.events[len(world.events) - bool(joins) :]
            world.event("write", f"<{self.name}>.write", (self._text,))
            self._event = world.events[-1] if world.events else None
        return super().write(data)

    def getvalue(self) -> bytes:
        return self._last if self.closed else super().getvalue()

    def close(self) -> None:
        self._last = self.getvalue()
        super().close()


def _is_path(value: Any) -> bool:
    return isinstance(value, os.PathLike) and not is_stand_in(value)


def _listing(real: Any) -> Any:
    """A missing folder holds an entry that fits the pattern, and whose name tells it from other folders."""

    def entries(folder: Any, *given: Any, **named: Any) -> Any:
        world = World.current
        if not (world and world.is_compared and _asked_by_user(world, 1)) or _is_there(folder):
            return real(folder, *given, **named)
        name = f"entry{int(world.chance(str(folder)) * 1000)}"
        pattern = str(given[0]).replace("**/", "") if given else "*"
        is_empty = world.ask(f"{folder}?empty", "folder?empty", [NO, YES])
        return iter([] if is_empty else [folder / pattern.replace("*", name)])

    return entries


def _environment(real: Any) -> Any:
    """A variable that is not set stays so, unless the plan supplies it."""

    def read(variables: Any, name: Any) -> Any:
        try:
            return real(variables, name)
        except KeyError:
            world, key = World.current, f"os.environ[{name!r}]"
            if not (world and _asked_by_user(world, 3) and world.ask(f"{key}?set", f"{key}?set", [NO, YES])):
                raise
            return str(world.supply(key, world.slots.part_of(".environ", name), {"kind": "str", "value": "1"}))

    return read


def _is_open(descriptor: int) -> bool:
    try:
        os.fstat(descriptor)
    except OSError:
        return False
    return True


def _is_there(path: Any) -> bool:
    return os.access(path, os.F_OK)


def _asked_by_user(world: World, steps: int) -> bool:
    """A library that looks for a file of its own must hear the truth."""
    frame: Any = sys._getframe(1)
    while frame and "inquest_probe" in frame.f_code.co_filename:
        frame = frame.f_back
    for _ in range(steps):
        if frame is None or frame.f_code.co_filename == world.program.filename:
            return frame is not None and bool(world.plan["inject"])
        if not frame.f_globals.get("__name__", "").startswith(_GO_BETWEENS):
            return False
        frame = frame.f_back
    return False
