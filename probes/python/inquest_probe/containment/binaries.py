"""Reads what a shared library asks of other libraries, without loading it."""

from __future__ import annotations

import mmap
from collections.abc import Iterator
from itertools import count, takewhile
from struct import error as StructError
from struct import unpack_from
from typing import NamedTuple

_DYNAMIC, _DYNAMIC_SYMBOLS = 6, 11
_NEEDED, _SEARCH_PATHS = 1, (15, 29)
_WIDE_HEADER = 0x20B


class Needs(NamedTuple):
    libraries: list[str]
    # Windows asks for some functions by number, so for its libraries these are not known.
    functions: set[str] | None
    # Where it looks for its libraries. `$ORIGIN` is its own folder.
    folders: list[str]


def read_needs(path: str) -> Needs | None:
    """None for a file that is no 64-bit library of Linux or Windows."""
    try:
        with open(path, "rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
            if data[:6] == b"\x7fELF\x02\x01":
                return _read_elf(data)
            return _read_portable_executable(data) if data[:2] == b"MZ" else None
    except (OSError, ValueError, LookupError, StructError):
        return None


def _text(data: mmap.mmap, start: int) -> str:
    return data[start : data.find(b"\0", start)].decode("latin-1")


def _read_elf(data: mmap.mmap) -> Needs:
    table, size, number = unpack_from("<Q10xHH", data, 0x28)
    # Each is its kind, where it starts, its length, and the section that holds its names.
    sections = [unpack_from("<4xI16xQQI", data, table + index * size) for index in range(number)]
    by_kind = {kind: (start, length, sections[names][1]) for kind, start, length, names in sections}
    start, length, names = by_kind[_DYNAMIC]
    entries = [unpack_from("<QQ", data, at) for at in range(start, start + length, 16)]
    libraries = [_text(data, names + value) for tag, value in entries if tag == _NEEDED]
    folders = [each for tag, at in entries if tag in _SEARCH_PATHS for each in _text(data, names + at).split(":")]
    start, length, names = by_kind[_DYNAMIC_SYMBOLS]
    symbols = (unpack_from("<I2xH", data, at) for at in range(start, start + length, 24))
    return Needs(libraries, {_text(data, names + name) for name, home in symbols if home == 0}, folders)


def _read_portable_executable(data: mmap.mmap) -> Needs | None:
    (header,) = unpack_from("<I", data, 0x3C)
    number, size, kind = unpack_from("<6xH12xH2xH", data, header)
    if kind != _WIDE_HEADER:
        return None
    sections = [unpack_from("<8xII4xI", data, header + 24 + size + 40 * index) for index in range(number)]

    def in_file(address: int) -> int:
        places: list[int] = [at + address - start for length, start, at in sections if 0 <= address - start < length]
        return places[0]

    def names(directory: int, entry_size: int, name_at: int) -> Iterator[str]:
        (table,) = unpack_from("<I", data, header + 136 + 8 * directory)
        entries = count(in_file(table) + name_at, entry_size) if table else ()
        addresses = takewhile(bool, (unpack_from("<I", data, at)[0] for at in entries))
        return (_text(data, in_file(address)) for address in addresses)

    # Those that are loaded with it, then those that are loaded at their first use.
    return Needs([*names(1, 20, 12), *names(13, 32, 4)], None, ["$ORIGIN"])
