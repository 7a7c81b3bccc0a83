from __future__ import annotations

import sys
from typing import Any

from . import NOT_LOADED, Parts

_MOST_ROWS = 100


def parts(value: Any) -> Parts | None:
    models, name = sys.modules.get("django.db.models"), type(value).__name__
    if models and isinstance(value, models.Model):
        fields = value._meta.concrete_fields
        labels = {
            each.attname: f"({each.attname})" if each.unique or each.is_relation else each.name for each in fields
        }
        return name, [(label, vars(value).get(field, NOT_LOADED)) for field, label in labels.items()]
    if models and isinstance(value, models.QuerySet):
        # A copy is read, so that the set itself stays as lazy as it was.
        return name, [("(rows)", list(value.all()[:_MOST_ROWS]))]
    if hasattr(type(value), "status_code") and isinstance(vars(value).get("_container"), list):
        return name, [("(status)", value.status_code), ("(headers)", dict(value.items())), ("(content)", value.content)]
    return None
