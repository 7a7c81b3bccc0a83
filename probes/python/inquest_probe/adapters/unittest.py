from __future__ import annotations

import sys
from typing import Any

from . import Parts


def parts(value: Any) -> Parts | None:
    """A mock is what it has been asked."""
    mock = sys.modules.get("unittest.mock")
    if not (mock and issubclass(type(value), mock.NonCallableMock)):
        return None
    return "Mock", [("(calls)", [(name, list(given), named) for name, given, named in value.mock_calls])]
