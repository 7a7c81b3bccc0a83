import { Cart } from '../src/cart';

describe('Cart', () => {
  let cart;
  beforeEach(() => {
    cart = new Cart({ pen: 200, notebook: 600 });
  });

  it('costs nothing when empty', async () => {
    expect(await cart.total()).toBe(0);
  });

  it('adds shipping to a small order', async () => {
    cart.add('pen', 2);
    expect(await cart.total()).toBe(890);
  });

  it('refuses an unknown item', () => {
    expect(() => cart.add('stapler')).toThrow(RangeError);
  });

  describe('in bulk', () => {
    it.each([
      { quantity: 9, total: 5400 },
      { quantity: 12, total: 6840 },
      { quantity: 60, total: 30600 },
    ])('prices $quantity notebooks', async ({ quantity, total }) => {
      cart.add('notebook', quantity);
      expect(await cart.total()).toBe(total);
    });

    it('takes 5% off a box of ten', async () => {
      cart.add('notebook', 10);
      expect(await cart.total()).toBe(5700);
    });
  });
});
