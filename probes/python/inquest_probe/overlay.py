"""Makes imports read edited text in place of the files on disk, and notes which of it was really loaded."""

from __future__ import annotations

import ast
import io
import linecache
import sys
import tokenize
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Callable, Sequence
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import spec_from_file_location
from types import CodeType

from .read_log import note_read
from .unpatched import os


class Overlay:
    def __init__(self) -> None:
        self._texts: dict[str, tuple[str, str]] = {}
        self.loaded: set[str] = set()
        self._rewriters: dict[str, Callable[[ast.Module], ast.Module]] = {}
        read_from_disk = SourceFileLoader.get_code

        def get_code(loader: SourceFileLoader, name: str) -> CodeType | None:
            note_read(loader.path)
            text = self.load(loader.path)
            if text is None:
                try:
                    return read_from_disk(loader, name)
                except (SyntaxError, ValueError):
                    if loader.get_data(loader.path)[:2] not in (BOM_UTF16_LE, BOM_UTF16_BE):
                        raise
                    message = "the file is saved as UTF-16, and Python needs UTF-8"
                    raise SyntaxError(message, (loader.path, 1, 1, "")) from None
            if rewrite := self._rewriters.get(_key(loader.path)):
                return compile(rewrite(ast.parse(text, loader.path)), loader.path, "exec", dont_inherit=True)
            if type(loader).source_to_code is not SourceFileLoader.source_to_code:
                # An import hook, such as a type checker's, must rewrite an edited file as it does the others.
                return loader.source_to_code(encoded(text), loader.path)
            return compile(text, loader.path, "exec", dont_inherit=True)

        SourceFileLoader.get_code = get_code  # type: ignore[assignment]

    def add(self, texts: dict[str, str]) -> None:
        for path, text in texts.items():
            self._texts[_key(path)] = (path, text)
            self.loaded.discard(path)

    def rewrite(self, path: str, rewriter: Callable[[ast.Module], ast.Module]) -> None:
        """Has an overlaid file's tree changed before it is compiled."""
        self._rewriters[_key(path)] = rewriter

    def replace(self, texts: dict[str, str]) -> None:
        """From now on only these are overlaid, and they can be imported even if their files are gone."""
        self._texts.clear()
        self.add(texts)
        if texts and self not in sys.meta_path:
            sys.meta_path.append(self)

    def find_spec(self, name: str, folders: Sequence[str] | None, _: object = None) -> ModuleSpec | None:
        stems = (os.path.join(folder, name.rpartition(".")[2]) for folder in folders or sys.path)
        paths = (path for stem in stems for path in (f"{stem}.py", os.path.join(stem, "__init__.py")))
        found = next((path for path in paths if self.text_of(path) is not None), None)
        return spec_from_file_location(name, found) if found else None

    def text_of(self, filename: str) -> str | None:
        entry = self._texts.get(_key(filename)) if self._texts else None
        return entry[1] if entry else None

    def load(self, filename: str) -> str | None:
        """The text to run for this file, if it is overlaid."""
        text = self.text_of(filename)
        if text is not None:
            self.loaded.add(self._texts[_key(filename)][0])
            # With no modification time, linecache never goes back to the disk for this entry.
            linecache.cache[filename] = (len(text), None, [line + "\n" for line in text.split("\n")], filename)
        return text


def encoded(text: str) -> bytes:
    """A source text as it would be saved, by its own coding line."""
    try:
        return text.encode(tokenize.detect_encoding(io.BytesIO(text.encode()).readline)[0])
    except (SyntaxError, UnicodeError):
        return text.encode(errors="replace")


def _key(path: str) -> str:
    return os.path.normcase(os.path.realpath(path))
