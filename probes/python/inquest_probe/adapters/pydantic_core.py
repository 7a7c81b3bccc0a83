from __future__ import annotations

from typing import Any

from . import Sight


def sight(value: Any) -> Sight | None:
    if type(value).__name__ != "ValidationError":
        return None
    reasons = (f"{'.'.join(map(str, each['loc']))}: {each['msg']}" for each in value.errors()[:10])
    return Sight(f"ValidationError({'; '.join(reasons)})")
