"""How often, and how soon, a failed request is tried again."""

DEFAULT_RETRIES = 2
LONGEST_DELAY = 60


def retry_limit(meta: dict) -> int:
    return meta.get("max_retries") or DEFAULT_RETRIES


def delays(attempts: int, first: int = 1) -> list:
    return [_capped(first * 2**attempt) for attempt in range(attempts)]


def _capped(delay: int) -> int:
    return min(delay, LONGEST_DELAY)
