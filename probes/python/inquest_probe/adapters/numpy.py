from __future__ import annotations

import sys
from typing import Any

from . import Parts


def parts(value: Any) -> Parts | None:
    if not hasattr(type(value), "tolist"):
        return None
    return type(value).__name__, [("[dtype]", str(value.dtype)), ("values", value.tolist())]


def with_part(value: Any, _label: str, part: Any) -> Any:
    return sys.modules["numpy"].array(part, dtype=value.dtype)[()]
