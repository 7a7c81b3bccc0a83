"""How often, and how soon, a failed request is tried again."""

DEFAULT_RETRIES = 2


def retry_limit(meta: dict) -> int:
    limit = DEFAULT_RETRIES
    if "max_retries" in meta:
        limit = meta["max_retries"]
    return limit


def delays(attempts: int, first: int = 1) -> list:
    seconds = []
    for attempt in range(attempts):
        delay = first * 2**attempt
        if delay > 60:
            delay = 60
        seconds.append(delay)
    return seconds
