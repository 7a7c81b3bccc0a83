from __future__ import annotations

from typing import Any

from . import Sight, request_sight, response_sight


def sight(value: Any) -> Sight | None:
    """A body that is still a stream is left unread."""
    name, body = type(value).__name__, vars(value).get("_content")
    if name == "Request":
        return request_sight(value.method, value.url.raw_path.decode(), body)
    if name != "Response":
        return None
    request = vars(value).get("_request")
    asked = f"{request.method} {request.url.raw_path.decode()}" if request else None
    return response_sight(value.status_code, body, asked)
