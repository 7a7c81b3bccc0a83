"""Flask's requests and responses are these."""

from __future__ import annotations

from typing import Any

from . import Sight, request_sight, response_sight


def sight(value: Any) -> Sight | None:
    if type(value).__name__ == "LocalProxy":
        value = value._get_current_object()
    names = {kind.__name__ for kind in type(value).__mro__}
    if "Request" in names:
        return request_sight(value.method, value.full_path.rstrip("?"), vars(value).get("_cached_data"))
    if "Response" not in names:
        return None
    return response_sight(value.status_code, b"".join(value.iter_encoded()) if value.is_sequence else None)
