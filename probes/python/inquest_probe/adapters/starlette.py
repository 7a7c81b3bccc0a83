"""FastAPI's requests and responses are these."""

from __future__ import annotations

from typing import Any

from . import Sight, request_sight, response_sight


def sight(value: Any) -> Sight | None:
    names, fields = {kind.__name__ for kind in type(value).__mro__}, vars(value)
    if "Request" in names:
        scope = value.scope
        query = scope.get("query_string", b"").decode()
        return request_sight(scope["method"], scope["path"] + (f"?{query}" if query else ""), fields.get("_body"))
    return response_sight(value.status_code, fields.get("body")) if "Response" in names else None
