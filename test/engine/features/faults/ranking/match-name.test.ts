import { expect, test } from 'vitest';
import { matchName } from '../../../../../engine/features/faults/ranking/match-name';
import { candidate } from './make-case';

const signatures = {
  total: 'shop.cart.Cart.total(self, tax)',
  init: 'shop.cart.Cart.__init__(self)',
  orderTotal: 'shop.order.Order.total(self, tax)',
  discount: 'shop.cart.apply_discount(price, rate=0.1)',
  addInt: 'org.shop.Till.add(int)',
  addInts: 'org.shop.Till.add(int[])',
  addMap: 'org.shop.Till.add(java.util.Map<java.lang.String, java.lang.Long>, boolean)',
  till: 'org.shop.Till.Till(java.lang.String)',
};
const candidates = Object.entries(signatures).map(([id, signature]) => candidate(signature, { id }));

test.each([
  ['shop.cart.Cart.total(self, tax)', 'exact', 'total'],
  ['1. **`Cart.total`** - forgets the tax', 'exact', 'total'],
  ['shop/cart.py::Cart::total', 'exact', 'total'],
  ['Order#total(tax)', 'exact', 'orderTotal'],
  ['The fault is in apply_discount, I think', 'exact', 'discount'],
  ['store.basket.Cart.total(float)', 'near', 'total'],
  ['applyDiscount', 'near', 'discount'],
  ['cart.apply_dicsount(price)', 'near', 'discount'],
  ['Cart()', 'near', 'init'],
  ['Till.add(int amount)', 'exact', 'addInt'],
  ['public void add(int... amounts)', 'exact', 'addInts'],
  ['Till.add(Map<String, Long> prices, boolean taxed)', 'exact', 'addMap'],
  ['new Till(String)', 'exact', 'till'],
  ['org.shop.Till.<init>(String)', 'near', 'till'],
])('%s is %s', (text, kind, id) => {
  expect(matchName(text, candidates)).toMatchObject({ kind, candidate: { id } });
});

test.each([
  ['total', 'ambiguous', ['total', 'orderTotal']],
  ['Till.add', 'ambiguous', ['addInt', 'addInts', 'addMap']],
  ['use_discount', 'unknown', ['discount']],
  ['I could not work out the total', 'unknown', []],
  ['', 'unknown', []],
])('%s is %s', (text, kind, ids) => {
  expect(matchName(text, candidates)).toMatchObject({ kind, suggestions: ids.map((id) => ({ id })) });
});

test('a callback is found by the name that the report gives it', () => {
  const callback = candidate('cart.Cart.total.map callback(row)', { id: 'callback', name: 'Cart.total.map callback' });
  const found = matchName('`Cart.total.map callback`', [...candidates, callback]);
  expect(found).toMatchObject({ kind: 'exact', candidate: { id: 'callback' } });
});
