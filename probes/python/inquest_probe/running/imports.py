"""Loads what the code imports, where that can be done without an effect, and finds the standard library's names."""

from __future__ import annotations

import builtins
import importlib
import importlib.util
import os
import sys
from collections.abc import Callable
from functools import cache
from types import ModuleType
from typing import Any

from ..containment.native_code import RUN_NATIVE_CODE
from .limits import time_limit

_LIBRARY = os.path.dirname(os.__file__)
# They open windows or prompts, or act as soon as they are imported.
_NEVER = {"antigravity", "this", "tkinter", "turtle", "idlelib", "curses", "pdb", "readline", "test", "__main__"}
_WELL_KNOWN = {
    "collections": "OrderedDict defaultdict deque Counter namedtuple ChainMap",
    "contextlib": "contextmanager ExitStack suppress closing nullcontext",
    "copy": "deepcopy",
    "dataclasses": "dataclass",
    "datetime": "datetime timedelta timezone",
    "decimal": "Decimal",
    "enum": "Enum IntEnum",
    "functools": "partial wraps reduce lru_cache",
    "io": "StringIO BytesIO",
    "abc": "ABC ABCMeta abstractmethod",
    "itertools": "islice zip_longest",
    "operator": "itemgetter attrgetter",
    "pathlib": "Path",
    "typing": "Any Optional Union List Dict Set Tuple Callable TypeVar cast",
}
_HOMES = {name: module for module, names in _WELL_KNOWN.items() for name in names.split()}
_IMPORT_SECONDS = 20

unusable: dict[str, str] = {}
# The guard's own list, and by module, the native code whose refusal kept it from loading.
refused: list[str] = []
held_back: dict[str, list[str]] = {}


@cache
def is_standard(name: str) -> bool:
    if hasattr(sys, "stdlib_module_names"):
        return name in sys.stdlib_module_names
    files = [*os.listdir(_LIBRARY), *(os.listdir(path) if os.path.isdir(path := f"{_LIBRARY}/lib-dynload") else [])]
    return name in sys.builtin_module_names or any(each.partition(".")[0] == name for each in files)


def exists(name: str) -> bool:
    top = name.partition(".")[0]
    try:
        return top in sys.modules or importlib.util.find_spec(top) is not None
    except (ImportError, ValueError):
        return False


def absolute_name(name: str, level: int, package: str) -> str | None:
    try:
        return importlib.util.resolve_name("." * level + name, package) if level else name
    except ImportError:
        return None


def load(name: str, members: list[str] | tuple[str, ...] = ()) -> ModuleType | None:
    if name in unusable or name.partition(".")[0] in _NEVER:
        refused.extend(each for each in held_back.get(name, ()) if each not in refused)
        return None
    earlier = len(refused)
    try:
        builtins.__import__(name, fromlist=members)
    except ModuleNotFoundError as error:
        if not f"{name}.".startswith(f"{error.name}."):
            unusable[name] = f"{name} needs {error.name}, which is not installed"
        return None
    except (Exception, SystemExit) as error:
        unusable[name] = f"importing {name} ended in {type(error).__name__}: {error}".removesuffix(": ")
        held_back[name] = [each for each in refused[earlier:] if each.startswith(RUN_NATIVE_CODE)]
        return None
    return sys.modules.get(name)


def preload(name: str, members: list[str], announce: Callable[[str], None]) -> None:
    announce(name)
    refused.clear()
    with time_limit(_IMPORT_SECONDS) as clock:
        load(name, members)
    if clock.expired:
        unusable[name] = f"importing {name} took more than {_IMPORT_SECONDS} s"


def with_adapter(adapter: Any, step: str, *given: Any) -> None:
    """A package that cannot be set up is left to fail where it is used, which is reported."""
    package = adapter.__name__.rpartition(".")[2]
    if hasattr(adapter, step) and exists(package):
        try:
            with time_limit(_IMPORT_SECONDS):
                getattr(adapter, step)(*given)
        except (Exception, SystemExit) as error:
            unusable[f"{package} {step}"] = f"setting up {package} ended in {type(error).__name__}: {error}"


def standard_value(name: str, members: set[str]) -> tuple[str, Any] | None:
    """The module or function that a name surely means although nothing imports it, with the module's name."""
    if members and is_standard(name) and not name.startswith("_") and (module := load(name, sorted(members))):
        if all(hasattr(module, each) for each in members):
            return name, module
    if name == "np" and "numpy" in sys.modules:
        return "numpy", sys.modules["numpy"]
    if name in _HOMES and (module := load(_HOMES[name])):
        if all(hasattr(getattr(module, name), each) for each in members):
            return _HOMES[name], getattr(module, name)
    return None
