"""What a customer owes."""

import logging

log = logging.getLogger(__name__)


def invoice_total(lines, tax_rate):
    total = 0
    for line in lines:
        if line.quantity <= 0:
            continue
        price = line.unit_price * line.quantity
        if line.discount:
            price -= price * line.discount / 100
        total += price
    log.debug("invoice of %d lines", len(lines))
    return round(total * (1 + tax_rate), 2)


def read_rates(path):
    rates = {}
    with open(path, encoding="utf-8") as file:
        for line in file:
            line = line.strip()
            if not line or line.startswith("#"):
                continue
            region, rate = line.split("=", 1)
            rates[region.strip()] = float(rate)
    return rates
