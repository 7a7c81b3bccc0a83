"""Refuses effects outside the scratch folder, through an audit hook.

Native code can get past it, which is what the OS sandbox beneath it is for.
"""

from __future__ import annotations

import sys
from typing import Any

from .project import is_inside
from .unpatched import os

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
_SOCKET_EVENTS = {"socket.connect", "socket.sendto", "socket.sendmsg"}
_LOOKUP_EVENTS = {"socket.getaddrinfo", "socket.gethostbyname"}


class Guard:
    def __init__(self, scratch: str, *, allow_network: bool, sandboxed: bool) -> None:
        """Under an OS sandbox, child processes and sockets lead nowhere, so they are left to it."""
        self.refused: list[str] = []
        self._scratch = os.path.realpath(scratch)
        self._checks_sockets = not (allow_network or sandboxed)
        self._sandboxed = sandboxed
        self._own_sockets: list[Any] = []
        sys.addaudithook(self._audit)

    def _audit(self, event: str, args: tuple[Any, ...]) -> None:
        if event == "open":
            if args[2] & _WRITE_FLAGS:
                self._check_write(args[0])
        elif event in _CHANGED_PATHS:
            for path, folder in _CHANGED_PATHS[event]:
                self._check_write(args[path], None if folder is None else args[folder], event in _ACTS_ON_THE_LINK)
        elif self._sandboxed:
            return
        elif event in _PROCESS_EVENTS:
            self._refuse(f"start the program {args[0]!s}")
        elif event in ("os.kill", "os.killpg") and args[0] != os.getpid() and args[1] != 0:
            self._refuse(f"signal the process {args[0]}")
        elif event == "sqlite3.connect":
            name = os.fsdecode(args[0])
            if name and ":memory:" not in name and "mode=memory" not in name:
                self._check_write(name.removeprefix("file:").partition("?")[0])
        elif self._checks_sockets:
            self._check_socket(event, args)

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
            return is_inside(os.path.realpath(os.fsdecode(address).replace("\0", "@")), self._scratch)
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
        if not is_inside(real, self._scratch):
            self._refuse(f"write to {real}")

    def _refuse(self, action: str) -> None:
        if len(self.refused) < 20:
            self.refused.append(action)
        raise PermissionError(13, f"Inquest does not let edited code {action}")


def _path_of_descriptor(descriptor: int) -> str:
    if sys.platform == "darwin":
        import fcntl

        return os.fsdecode(fcntl.fcntl(descriptor, fcntl.F_GETPATH, bytes(1024)).rstrip(b"\0"))
    return os.readlink(f"/proc/self/fd/{descriptor}")
