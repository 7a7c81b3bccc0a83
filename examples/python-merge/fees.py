"""What a library charges for late returns."""


def book_fees(days_late: list[int], paid: int) -> int:
    total = 0
    for days in days_late:
        if days < 0:
            raise ValueError("days must not be negative")
        weeks, rest = divmod(days, 7)
        charged = weeks * 5 + min(rest, 5)
        total += min(charged * 20, 500)
    return max(total - paid, 0)


def film_fees(days_late: list[int], paid: int) -> int:
    owed = 0
    for days in days_late:
        if days < 0:
            raise ValueError("days must not be negative")
        weeks, rest = divmod(days, 7)
        charged = weeks * 5 + min(rest, 5)
        owed += min(charged * 50, 500)
    return max(owed - paid, 0)
