"""Prices, in cents."""

BULK_TIERS = [(50, 15), (10, 5)]
FREE_SHIPPING_FROM = 5000
SHIPPING_FEE = 490


def bulk_discount(quantity: int) -> int:
    """The percentage off: 5 from ten items, and 15 from fifty."""
    for minimum, percent in BULK_TIERS:
        if quantity > minimum:
            return percent
    return 0


def line_price(unit_price: int, quantity: int) -> int:
    full = unit_price * quantity
    saving = full * bulk_discount(quantity) // 100
    return full - saving


def shipping(subtotal: int) -> int:
    if subtotal == 0 or subtotal >= FREE_SHIPPING_FROM:
        return 0
    return SHIPPING_FEE
