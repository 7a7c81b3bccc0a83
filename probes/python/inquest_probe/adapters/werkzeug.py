"""Flask's requests and responses are these."""

from __future__ import annotations

from typing import Any

from . import Parts, Sight, request_sight, response_sight


def parts(value: Any) -> Parts | str | None:
    names = {kind.__name__ for kind in type(value).__mro__}
    if names & {"LocalProxy", "Request"}:
        # Their fields lead to the whole application, and to a cache of what has been read.
        return f"<{type(value).__name__}>"
    if "Response" in names and value.is_sequence:
        body = b"".join(value.iter_encoded())
        return "Response", [("(status)", value.status_code), ("(headers)", list(value.headers)), ("(body)", body)]
    if "HTTPException" in names:
        return type(value).__name__, [("(description)", value.description), ("(response)", value.response)]
    return None


def sight(value: Any) -> Sight | None:
    if type(value).__name__ == "LocalProxy":
        value = value._get_current_object()
    names = {kind.__name__ for kind in type(value).__mro__}
    if "Request" in names:
        return request_sight(value.method, value.full_path.rstrip("?"), vars(value).get("_cached_data"))
    if "Response" not in names:
        return None
    return response_sight(value.status_code, b"".join(value.iter_encoded()) if value.is_sequence else None)
