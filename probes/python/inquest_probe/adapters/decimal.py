from __future__ import annotations

from typing import Any


def settings(module: Any) -> dict[str, Any]:
    context = module.getcontext()
    return {"getcontext().prec": context.prec, "getcontext().rounding": context.rounding}
