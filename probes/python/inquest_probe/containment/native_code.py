"""Tells native code that only computes from native code that can write or connect, by what it asks of the system."""

from __future__ import annotations

import re
import sys

from ..unpatched import os
from .binaries import read_needs

# The engine knows a refusal of native code by these words.
RUN_NATIVE_CODE = "run native code"

# Starting a program, or loading a library by name, can lead to anything.
_CONNECTS = re.compile(
    r"(WSA)?connect\w*|send(to|m?msg)|getaddrinfo|gethostbyname\w*|kill(pg)?|system|popen|f?exec[lv]\w*|posix_spawnp?"
    r"|dlm?open|(Internet|WinHttp)Open\w*|SQL\w*Connect\w*|CreateProcess\w*|ShellExecute\w*|WinExec",
    re.IGNORECASE,
)
_WRITES = re.compile(
    r"_*w?(f?(re)?open|creat|unlink|remove|rename|mkdir|rmdir|truncate|(sym)?link|chmod|chown|mko?stemps?)"
    r"(at2?)?(64)?(_2)?|_ZNSt1[34]basic_(filebuf|ofstream|fstream).*|_ZNSt\w*filesystem.*"
    r"|(Create|Delete|Move|Copy|Replace)File\w*|(Create|Remove)Directory\w*"
)
# They hold those functions, and call them only for code that asks.
_RUNTIMES = re.compile(
    r"(lib(c|m|dl|rt|util|pthread|gcc_s|stdc\+\+|gfortran|quadmath|gomp|python3[\d.a-z]*)|ld-linux[\w-]*)[-.].*"
    r"|(api-ms-win-crt-|python3|vcruntime|msvcp|vcomp).*\.dll",
    re.IGNORECASE,
)
_NETWORK_LIBRARIES = re.compile(
    r"(ws2_32|wsock32|mswsock|winhttp|wininet|urlmon|dnsapi|odbc32|mpr)\.dll", re.IGNORECASE
)
# These act with no audit event. The rest of the standard library tells the guard what it does.
_UNAUDITED = {"_dbm", "_gdbm", "_tkinter", "_cffi_backend"}
_STANDARD_FOLDERS = ("lib-dynload", "DLLs")


class NativeCode:
    def __init__(self, *, writes_stopped: bool) -> None:
        self._writes_stopped = writes_stopped
        self._known: dict[str, bool] = {}
        # Where Windows looks for a module's libraries.
        self.folders = [sys.base_prefix, os.path.join(sys.prefix, "Library", "bin")]

    def is_harmless_module(self, name: str, path: str) -> bool:
        is_standard = os.path.basename(os.path.dirname(path)) in _STANDARD_FOLDERS
        return name not in _UNAUDITED and (is_standard or self.is_harmless_library(path))

    def is_harmless_function(self, name: str) -> bool:
        return not _CONNECTS.fullmatch(name) and (self._writes_stopped or not _WRITES.fullmatch(name))

    def is_harmless_to_open(self, name: str) -> bool:
        """For ctypes. A library of the system's is judged later, by each function that is looked up in it."""
        is_of_windows = not _NETWORK_LIBRARIES.match(f"{name}.dll") and _is_of_windows(name)
        return bool(is_of_windows or _RUNTIMES.fullmatch(os.path.basename(name))) or self.is_harmless_library(name)

    def is_harmless_library(self, path: str) -> bool:
        if path not in self._known:
            # Libraries may need each other.
            self._known[path] = True
            self._known[path] = self._examine(path)
        return self._known[path]

    def _examine(self, path: str) -> bool:
        needs = read_needs(path)
        if needs is None or (needs.functions is None and not self._writes_stopped):
            return False
        folders = [each.replace("$ORIGIN", os.path.dirname(path)) for each in needs.folders] + self.folders
        return all(map(self.is_harmless_function, needs.functions or ())) and all(
            self._is_harmless_to_need(name, folders) for name in needs.libraries
        )

    def _is_harmless_to_need(self, name: str, folders: list[str]) -> bool:
        if _RUNTIMES.fullmatch(name):
            return True
        if _is_of_windows(name) or _NETWORK_LIBRARIES.fullmatch(name):
            return not _NETWORK_LIBRARIES.fullmatch(name)
        found = next(filter(os.path.exists, (os.path.join(folder, name) for folder in folders)), None)
        return found is not None and self.is_harmless_library(found)


def _is_of_windows(name: str) -> bool:
    file = name if name.lower().endswith(".dll") else f"{name}.dll"
    system = os.environ.get("SYSTEMROOT")
    is_there = system is not None and not os.path.isabs(name) and os.path.exists(os.path.join(system, "System32", file))
    return is_there or name.lower().startswith("api-ms-win-")
