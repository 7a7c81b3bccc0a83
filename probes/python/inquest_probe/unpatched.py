"""The real `os`, `os.path` and `time`, for code that runs in the middle of a test that has mocked them."""

from __future__ import annotations

import importlib.util
from types import SimpleNamespace
from typing import TYPE_CHECKING

__all__ = ["os", "time"]

if TYPE_CHECKING:
    import os
    import time
else:
    import os as _os
    import time as _time

    # Libraries that fake time or files look for the real functions among a module's own globals, not inside these.
    time = SimpleNamespace(**vars(_time))
    os = SimpleNamespace(**vars(_os))
    # `realpath` calls its siblings through its module, so it needs a copy of that module to itself.
    os.path = importlib.util.module_from_spec(_os.path.__spec__)
    _os.path.__spec__.loader.exec_module(os.path)
    os.path.os = os
