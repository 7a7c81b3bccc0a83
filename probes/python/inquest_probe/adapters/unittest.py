from __future__ import annotations

import sys
from typing import Any

from ..show import show
from . import Parts, Sight


def parts(value: Any) -> Parts | None:
    """A mock is what it has been asked."""
    mock = sys.modules.get("unittest.mock")
    if not (mock and issubclass(type(value), mock.NonCallableMock)):
        return None
    return "Mock", [("(calls)", [(name, list(given), named) for name, given, named in value.mock_calls])]


def sight(value: Any) -> Sight | None:
    mock = sys.modules.get("unittest.mock")
    if not (mock and issubclass(type(value), mock.NonCallableMock)):
        return None
    fields = vars(value)
    calls = fields["_mock_mock_calls"]
    told = [_call_text(*each) for each in calls[-5:]]
    earlier = [f"… {len(calls) - len(told)} more"] if len(calls) > len(told) else []
    children = [(name, each) for name, each in fields["_mock_children"].items() if type(name) is str]
    given = [(name, each) for name, each in fields.items() if not name.startswith("_") and name != "method_calls"]
    return Sight(f"Mock({'calls: ' + ', '.join(earlier + told) if calls else 'never called'})", children + given)


def _call_text(name: str, given: tuple[Any, ...], named: dict[str, Any]) -> str:
    def text(value: Any) -> str:
        # A mock may have been handed itself.
        return "<Mock>" if type(value).__module__ == "unittest.mock" else show(value)

    return f"{name}({', '.join([*map(text, given), *(f'{key}={text(each)}' for key, each in named.items())])})"
