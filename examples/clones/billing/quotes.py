"""What an order would cost."""

import logging

log = logging.getLogger(__name__)


def quote_total(items, tax_rate, shipping):
    amount = 0
    for item in items:
        if item.quantity <= 0:
            continue
        cost = item.unit_price * item.quantity
        if item.discount:
            cost -= cost * item.discount / 100
        amount += cost
    log.debug("quote of %d lines", len(items))
    return round(amount * (1 + tax_rate) + shipping, 2)


def load_rates(path):
    with open(path, encoding="utf-8") as file:
        lines = [line.strip() for line in file]
    entries = [line.split("=", 1) for line in lines if line and not line.startswith("#")]
    return {region.strip(): float(rate) for region, rate in entries}
