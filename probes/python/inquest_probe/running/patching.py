"""Changes modules as they load, so that none has to be imported just to be made safe."""

from __future__ import annotations

import sys
from collections.abc import Callable
from importlib.machinery import SourceFileLoader
from types import ModuleType
from typing import Any

_patches: dict[str, list[Callable[[Any], None]]] = {}


def when_loaded(module: str, patch: Callable[[Any], None]) -> None:
    if not _patches:
        SourceFileLoader.exec_module = _execute_and_patch  # type: ignore[assignment]
    _patches.setdefault(module, []).append(patch)
    if module in sys.modules:
        patch(sys.modules[module])


def replace(module: str, member: str, wrap: Callable[[Any], Any]) -> None:
    """`member` may be a method, as in `Session.request`. One that this version lacks is passed over."""

    def patch(owner: Any) -> None:
        *path, name = member.split(".")
        for step in path:
            owner = getattr(owner, step, None)
        if hasattr(owner, name):
            setattr(owner, name, wrap(getattr(owner, name)))

    when_loaded(module, patch)


_execute = SourceFileLoader.exec_module


def _execute_and_patch(loader: SourceFileLoader, module: ModuleType) -> None:
    _execute(loader, module)
    for patch in _patches.get(loader.name, ()):
        patch(module)
