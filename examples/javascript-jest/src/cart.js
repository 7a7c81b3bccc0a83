import { linePrice, shipping } from './pricing';

export class Cart {
  quantities = new Map();

  constructor(catalogue) {
    this.catalogue = catalogue;
  }

  add(item, quantity = 1) {
    if (!(item in this.catalogue)) throw new RangeError(`${item} is not for sale`);
    this.quantities.set(item, (this.quantities.get(item) ?? 0) + quantity);
  }

  get subtotal() {
    return [...this.quantities].reduce((sum, [item, quantity]) => sum + linePrice(this.catalogue[item], quantity), 0);
  }

  async total() {
    const { subtotal } = this;
    return subtotal + shipping(subtotal);
  }
}
