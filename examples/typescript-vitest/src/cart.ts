import { linePrice, shipping } from './pricing';

export class Cart {
  private readonly quantities = new Map<string, number>();

  constructor(private readonly catalogue: Record<string, number>) {}

  add(item: string, quantity = 1): void {
    if (!(item in this.catalogue)) throw new RangeError(`${item} is not for sale`);
    this.quantities.set(item, (this.quantities.get(item) ?? 0) + quantity);
  }

  get subtotal(): number {
    return [...this.quantities].reduce((sum, [item, quantity]) => sum + linePrice(this.catalogue[item], quantity), 0);
  }

  async total(): Promise<number> {
    const { subtotal } = this;
    return subtotal + shipping(subtotal);
  }
}
