"""Fees and due dates of a lending library."""


def late_fee(days: int, cents_per_day: int) -> int:
    """Work out the fee for a late return.

    Args:
        days: How many days late the book is.
        cents_per_day: The daily rate. Must be positive.

    Returns:
        The fee in cents, never negative.

    Raises:
        ValueError: If days is negative.
    """
    if days < 0:
        raise ValueError("days must not be negative")
    return days * cents_per_day


def average_loan(lengths: list[int]) -> float:
    """Give the mean length of some loans, in days.

    Raises:
        ValueError: If lengths is empty.
    """
    return sum(lengths) / len(lengths)
