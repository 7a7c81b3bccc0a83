"""Part of a larger shop. Its database layer and its mailer are not here, and Run Selection does not need them."""

import json
import os

from shop.mail import MailError, send_receipt

FREE_SHIPPING_FROM = 50
SHIPPING = {"standard": 4.5, "express": 12.0}


def shipping_cost(subtotal, speed):
    return 0 if subtotal >= FREE_SHIPPING_FROM and speed == "standard" else SHIPPING[speed]


def check_out(order, customer, speed: str = "standard"):
    if not order.items:
        raise ValueError("The order is empty")
    subtotal = sum(item.price * item.quantity for item in order.items)
    if customer.tier == "gold":
        subtotal *= 0.9
    total = round(subtotal + shipping_cost(subtotal, speed), 2)
    with open("receipt.json", "w") as receipt:
        json.dump({"total": total}, receipt)
    try:
        send_receipt(customer.email, "receipt.json")
    except MailError:
        print("The receipt was not sent")
    os.remove("receipt.json")
    return total
