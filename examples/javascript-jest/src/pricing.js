// Prices, in cents.
const bulkTiers = [
  { minimum: 50, percent: 15 },
  { minimum: 10, percent: 5 },
];
const freeShippingFrom = 5000;
const shippingFee = 490;

/** The percentage off: 5 from ten items, and 15 from fifty. */
export function bulkDiscount(quantity) {
  for (const { minimum, percent } of bulkTiers) {
    if (quantity > minimum) return percent;
  }
  return 0;
}

export function linePrice(unitPrice, quantity) {
  const full = unitPrice * quantity;
  const saving = Math.floor((full * bulkDiscount(quantity)) / 100);
  return full - saving;
}

export function shipping(subtotal) {
  return subtotal === 0 || subtotal >= freeShippingFrom ? 0 : shippingFee;
}
