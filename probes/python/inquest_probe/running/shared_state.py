"""Tells whether a run may have changed something that the next run in the same process would see.

When in doubt the answer is yes, which costs only a new copy of the process.
"""

from __future__ import annotations

import sys
from typing import Any

# Calling these changes nothing that lasts, or their effects have stand-ins. Each run seeds `random` anew.
_STATELESS = {
    *"abc ast base64 bisect cmath collections contextlib copy dataclasses datetime enum errno fnmatch".split(),
    *"fractions functools glob hashlib heapq inspect io itertools json math numbers operator pathlib pprint".split(),
    *"random re shutil statistics string struct subprocess textwrap time token types typing unicodedata".split(),
    *"numpy uuid __future__".split(),
}
_STATELESS_MEMBERS = {
    "os": "path name sep pathsep linesep getcwd getenv listdir walk stat remove unlink rename mkdir makedirs system "
    "fspath PathLike error read write close replace",
    "sys": "exit version version_info platform maxsize executable exc_info getsizeof stdin stdout stderr flags",
    "warnings": "warn",
}


class SharedState:
    def __init__(self, words: set[str], stores_attributes: bool) -> None:
        """`words` are all the names and strings in the code."""
        self._words = words
        self._stores_attributes = stores_attributes
        self._touched = bool(words & {"exec", "eval", "seterr", "set_printoptions", "__dict__", "__builtins__"})
        self.is_broken = False
        self._seen: set[str] = set()
        self._watched: list[tuple[Any, list[Any]]] = []

    def touch(self, is_broken: bool = True) -> None:
        """For what is more than a doubt. Unless it `is_broken`, the other runs of a batch may follow."""
        self._touched = True
        self.is_broken |= is_broken

    def note_use(self, name: str) -> None:
        if self._touched or name in self._seen:
            return
        self._seen.add(name)
        top, module = name.partition(".")[0], sys.modules.get(name)
        if top in _STATELESS_MEMBERS:
            named = self._words & vars(sys.modules[top]).keys()
            self._touched = not named <= {top, *_STATELESS_MEMBERS[top].split()}
        else:
            self._touched = top not in _STATELESS
        if self._stores_attributes and module and not self._touched:
            parts = [each for key, each in vars(module).items() if key in self._words and hasattr(each, "__dict__")]
            self._watched += [(owner, list(vars(owner).values())) for owner in (module, *parts)]

    def was_touched(self) -> bool:
        return self._touched or any(_differs(owner, before) for owner, before in self._watched)


def _differs(owner: Any, before: list[Any]) -> bool:
    return list(map(id, vars(owner).values())) != list(map(id, before))
