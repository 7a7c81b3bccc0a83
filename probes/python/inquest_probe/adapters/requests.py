from __future__ import annotations

from typing import Any

from . import Sight, request_sight, response_sight


def sight(value: Any) -> Sight | None:
    name = type(value).__name__
    if name == "PreparedRequest":
        return request_sight(value.method, value.path_url, value.body)
    if name != "Response":
        return None
    asked = f"{value.request.method} {value.request.path_url}" if value.request else None
    return response_sight(value.status_code, vars(value).get("_content"), asked)
