import assert from 'node:assert/strict';
import { beforeEach, describe, it } from 'node:test';
import { Cart } from '@shop/cart';

describe('Cart', () => {
  let cart: Cart;
  beforeEach(() => {
    cart = new Cart({ pen: 200, notebook: 600 });
  });

  it('costs nothing when empty', async () => {
    assert.equal(await cart.total(), 0);
  });

  it('adds shipping to a small order', async () => {
    cart.add('pen', 2);
    assert.equal(await cart.total(), 890);
  });

  it('refuses an unknown item', () => {
    assert.throws(() => cart.add('stapler'), RangeError);
  });

  describe('in bulk', () => {
    for (const [quantity, total] of [
      [9, 5400],
      [12, 6840],
      [60, 30600],
    ]) {
      it(`prices ${quantity} notebooks`, async () => {
        cart.add('notebook', quantity);
        assert.equal(await cart.total(), total);
      });
    }

    it('takes 5% off a box of ten', async () => {
      cart.add('notebook', 10);
      assert.equal(await cart.total(), 5700);
    });
  });
});
