from __future__ import annotations

from typing import Any

from . import Use


def settings(module: Any) -> dict[str, Any]:
    context = module.getcontext()
    return {"getcontext().prec": context.prec, "getcontext().rounding": context.rounding}


def kind_by_use(use: Use) -> str | None:
    return "decimal.Decimal" if use.members & {"quantize", "to_integral_value", "is_signed", "scaleb"} else None
