from __future__ import annotations

from typing import Any


def settings(module: Any) -> dict[str, Any]:
    return {"environ": module.environ}
