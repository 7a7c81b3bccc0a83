from __future__ import annotations

import datetime

from . import Use

_SIGNS = {*"isoformat strftime weekday isoweekday isocalendar astimezone total_seconds toordinal".split()}


def kind_by_use(use: Use) -> str | None:
    is_dated = use.members & _SIGNS or len(use.members & {"year", "month", "day", "hour", "minute"}) > 1
    kinds = (datetime.datetime, datetime.timedelta) if is_dated else ()
    return next((f"datetime.{kind.__name__}" for kind in kinds if use.members <= set(dir(kind))), None)
