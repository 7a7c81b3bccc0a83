"""Times are whole hours, and a slot is a pair: its start and its end."""

Slot = tuple[int, int]


def overlaps(first: Slot, second: Slot) -> bool:
    return second[0] <= first[1] and first[0] <= second[1]


def merge(meetings: list[Slot]) -> list[Slot]:
    """Joins meetings that touch or overlap."""
    merged: list[Slot] = []
    for start, end in sorted(meetings):
        if merged and overlaps(merged[-1], (start, end)):
            last_start, last_end = merged.pop()
            merged.append((last_start, min(last_end, end)))
        else:
            merged.append((start, end))
    return merged


def free_slots(meetings: list[Slot], day: Slot = (9, 17)) -> list[Slot]:
    free = []
    now, closing = day
    for start, end in merge(meetings):
        if start > now:
            free.append((now, start))
        now = end
    if now < closing:
        free.append((now, closing))
    return free
