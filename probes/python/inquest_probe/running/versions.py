"""Gives the old version of a function the project's other modules as the baseline had them."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable
from types import ModuleType

from ..overlay import Overlay
from ..project import Project
from . import imports


class ModuleVersions:
    """Holds two sets of the project's modules, of which one is in `sys.modules`. Installed packages are shared."""

    def __init__(self, overlay: Overlay, project: Project, unsaved: dict[str, str]) -> None:
        self._overlay = overlay
        self._project = project
        self._texts = [unsaved, unsaved]
        self._aside: dict[str, ModuleType] | None = None
        self._is_old = False
        self._is_own_module: dict[str, bool] = {}
        overlay.replace(unsaved)

    def load_old(self, earlier: dict[str, str], own_file: str, import_all: Callable[[], None]) -> bool:
        """Call it once the present modules are loaded. Where none of them differs, they serve both versions."""
        loaded = {os.path.realpath(module.__file__ or "") for module in self._own_modules().values()}
        if not any(path != own_file and (path in loaded or not os.path.exists(path)) for path in earlier):
            return False
        unusable = dict(imports.unusable)
        self._texts[True], self._aside = {**self._texts[False], **earlier}, {}
        self.use(old=True)
        import_all()
        self.use(old=False)
        # Some modules cannot be loaded twice, as when they register their classes with a framework.
        if imports.unusable != unusable:
            imports.unusable.clear()
            imports.unusable.update(unusable)
            self._aside = None
        return self._aside is not None

    def use(self, old: bool) -> None:
        if self._aside is None or old == self._is_old:
            return
        leaving = self._own_modules()
        for name in leaving:
            del sys.modules[name]
        sys.modules.update(self._aside)
        self._aside, self._is_old = leaving, old
        self._overlay.replace(self._texts[old])

    def _own_modules(self) -> dict[str, ModuleType]:
        for name in sys.modules.keys() - self._is_own_module.keys():
            file = vars(sys.modules[name]).get("__file__") if type(sys.modules[name]) is ModuleType else None
            self._is_own_module[name] = isinstance(file, str) and self._is_own(file)
        return {name: module for name, module in sys.modules.items() if self._is_own_module[name]}

    def _is_own(self, file: str) -> bool:
        # Native code cannot be loaded twice.
        return file.endswith(".py") and bool(self._project.own_path(file) or self._overlay.text_of(file) is not None)
