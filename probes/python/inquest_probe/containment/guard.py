"""Refuses effects outside the scratch folder, through an audit hook.

Native code gets past such a hook. So where no OS sandbox lies beneath, none is loaded that could write or connect.
"""

from __future__ import annotations

import sys
from typing import Any

from ..channel import Message
from ..project import is_inside
from ..unpatched import os
from .native_code import RUN_NATIVE_CODE, NativeCode
from .project_copy import ProjectCopy
from .sqlite_files import watch_sqlite_files

_WRITE_FLAGS = os.O_WRONLY | os.O_RDWR | os.O_APPEND | os.O_CREAT | os.O_TRUNC
_HARMLESS_FILES = {os.devnull, "/dev/stdout", "/dev/stderr"}
_LOOPBACK = {"", "localhost", "127.0.0.1", "::1", "0.0.0.0", "::"}

# For each event, the positions of the paths that it changes, each with that of its folder descriptor.
_CHANGED_PATHS: dict[str, list[tuple[int, int | None]]] = {
    "os.remove": [(0, 1)],
    "os.rmdir": [(0, 1)],
    "os.mkdir": [(0, 2)],
    "os.rename": [(0, 2), (1, 3)],
    "os.link": [(0, 2), (1, 3)],
    "os.symlink": [(1, 2)],
    "os.chmod": [(0, 2)],
    "os.chown": [(0, 3)],
    "os.utime": [(0, 3)],
    "os.truncate": [(0, None)],
    "os.setxattr": [(0, None)],
    "os.removexattr": [(0, None)],
}
_ACTS_ON_THE_LINK = {"os.remove", "os.rename", "os.symlink"}
_PROCESS_EVENTS = {"subprocess.Popen", "os.system", "os.exec", "os.posix_spawn", "os.spawn", "os.startfile"}
_NATIVE_EVENTS = {"import", "ctypes.dlopen", "ctypes.dlsym", "os.add_dll_directory", "sqlite3.load_extension"}
_SOCKET_EVENTS = {"socket.connect", "socket.sendto", "socket.sendmsg"}
_LOOKUP_EVENTS = {"socket.getaddrinfo", "socket.gethostbyname"}


class Guard:
    def __init__(self, request: Message, *, allows_processes: bool) -> None:
        """With `allows_processes`, child processes and sockets are left to an OS sandbox, if there is one."""
        orders = request["containment"]
        self.refused: list[str] = []
        self.scratch = os.path.realpath(request["scratch"])
        self._leaves_to_sandbox = orders["sandboxed"] and allows_processes
        self._layered = orders.get("layered")
        self._checks_sockets = not orders["allowNetwork"]
        self._native = None if orders["sandboxed"] else NativeCode(writes_stopped=orders["writesStopped"])
        self._own_sockets: list[Any] = []
        self._is_copying = False
        self.copy = None if orders["writesStopped"] else ProjectCopy(request["root"], self.scratch)
        if not self._leaves_to_sandbox:
            watch_sqlite_files(self._may_attach)
            self._refuse_new_interpreters()
        sys.addaudithook(self._audit)

    def is_scratch(self, path: str) -> bool:
        """The copy of the project lies there too, but is treated as the project is."""
        return is_inside(path, self.scratch) and not (self.copy and is_inside(path, self.copy.path))

    def enter_copy(self) -> None:
        """Where nothing stops writes, the working folder becomes that of a fresh copy of the project."""
        self._is_copying = True
        try:
            if self.copy:
                self.copy.enter()
        finally:
            self._is_copying = False

    def _audit(self, event: str, args: tuple[Any, ...]) -> None:
        if self._is_copying:
            return
        if event == "open":
            if args[2] & _WRITE_FLAGS:
                self._check_write(args[0])
        elif event in _CHANGED_PATHS:
            for path, folder in _CHANGED_PATHS[event]:
                self._check_write(args[path], None if folder is None else args[folder], event in _ACTS_ON_THE_LINK)
        elif self._leaves_to_sandbox:
            return
        elif event in _NATIVE_EVENTS:
            self._check_native(event, args)
        elif event in _PROCESS_EVENTS:
            self._refuse(f"start the program {args[0]!s}")
        elif event in ("os.kill", "os.killpg") and args[0] != os.getpid() and args[1] != 0:
            self._refuse(f"signal the process {args[0]}")
        elif event == "sqlite3.connect":
            self._check_database(os.fsdecode(args[0]))
        elif self._checks_sockets:
            self._check_socket(event, args)

    def _check_native(self, event: str, args: tuple[Any, ...]) -> None:
        native = self._native
        if native is None:
            return
        if event == "import":
            # It comes with a path only for a module that is a library.
            if args[1] and not native.is_harmless_module(args[0], args[1]):
                self._refuse(f"{RUN_NATIVE_CODE} in {args[0]}", ImportError)
        elif event == "os.add_dll_directory":
            native.folders.append(os.fsdecode(args[0]))
        elif event == "ctypes.dlsym":
            if not native.is_harmless_function(str(args[1])):
                self._refuse(f"{RUN_NATIVE_CODE}, the function {args[1]}")
        elif name := args[-1]:
            if event != "ctypes.dlopen" or not native.is_harmless_to_open(os.fsdecode(name)):
                self._refuse(f"{RUN_NATIVE_CODE} in {os.path.basename(os.fsdecode(name))}")

    def _refuse_new_interpreters(self) -> None:
        """multiprocessing starts them with no audit event."""
        if sys.platform != "win32":
            import _posixsubprocess

            vars(_posixsubprocess)["fork_exec"] = lambda *_: self._refuse("start a program")

    def _check_database(self, name: str) -> None:
        if name and ":memory:" not in name and "mode=memory" not in name:
            self._check_write(name.removeprefix("file:").partition("?")[0])

    def _may_attach(self, name: str | None) -> bool:
        try:
            self._check_database("a database file" if name is None else name)
        except PermissionError:
            return False
        return True

    def _check_socket(self, event: str, args: tuple[Any, ...]) -> None:
        if event == "socket.bind":
            self._own_sockets.append(args[0])
        elif event in _LOOKUP_EVENTS and args[0] is not None and os.fsdecode(args[0]) not in _LOOPBACK:
            self._refuse(f"look up {args[0]!s}")
        elif event in _SOCKET_EVENTS and args[1] is not None and not self._is_own_address(args[1]):
            self._refuse(f"connect to {args[1]!s}")

    def _is_own_address(self, address: Any) -> bool:
        """A server that the test itself started is no outside service."""
        if not isinstance(address, tuple):
            return is_inside(os.path.realpath(os.fsdecode(address).replace("\0", "@")), self.scratch)
        bound = [each.getsockname() for each in self._own_sockets if each.fileno() >= 0]
        return address[0] in _LOOPBACK and any(isinstance(own, tuple) and own[1] == address[1] for own in bound)

    def _check_write(self, target: Any, folder: int | None = None, on_the_link: bool = False) -> None:
        if isinstance(target, int):
            return
        path = os.fsdecode(target)
        if path in _HARMLESS_FILES:
            return
        if folder is not None and folder >= 0:
            path = os.path.join(_path_of_descriptor(folder), path)
        parent, name = os.path.split(os.path.abspath(path))
        real = os.path.join(os.path.realpath(parent), name) if on_the_link else os.path.realpath(path)
        if not self.is_scratch(real) and not (self._layered and is_inside(real, self._layered)):
            self._refuse(f"write to {real.replace(self.copy.path, self.copy.root) if self.copy else real}")

    def _refuse(self, action: str, kind: type[Exception] | None = None) -> None:
        if len(self.refused) < 20:
            self.refused.append(action)
        message = f"Inquest does not let this code {action}"
        raise kind(message) if kind else PermissionError(13, message)


def _path_of_descriptor(descriptor: int) -> str:
    if sys.platform == "darwin":
        import fcntl

        return os.fsdecode(fcntl.fcntl(descriptor, fcntl.F_GETPATH, bytes(1024)).rstrip(b"\0"))
    return os.readlink(f"/proc/self/fd/{descriptor}")
