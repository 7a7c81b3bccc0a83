from __future__ import annotations

from typing import Any


def settings(module: Any) -> dict[str, Any]:
    loggers = {"": module.root, **module.root.manager.loggerDict}
    return {"levels": {name: each.level for name, each in loggers.items() if getattr(each, "level", 0)}}
