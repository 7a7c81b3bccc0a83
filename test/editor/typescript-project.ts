export const rates = `export function bulkRate(quantity: number): number {
  if (quantity > 10) return 0.9;
  return 1;
}

export function total(price: number, quantity: number): number {
  return price * quantity * bulkRate(quantity);
}
`;

const ratesTest = `import { describe, expect, test } from 'vitest';
import { total } from './rates';

describe('total', () => {
  test('of a small order', () => {
    expect(total(2, 9)).toBe(18);
  });

  test('of ten', () => {
    expect(total(2, 10)).toBe(18);
  });

  test.each([20, 30])('of %i', (quantity) => {
    expect(total(1, quantity)).toBe(quantity * 0.9);
  });
});
`;

export const badge = `export function Badge({ count }: { count?: number }) {
  const shown = count ?? 1;
  return <b>{shown}</b>;
}
`;

const receipt = `const fs = require('node:fs');

function settle(order) {
  const due = order.price * 2;
  fs.rmSync('receipt.txt');
  return due;
}
`;

export const storefront = {
  'package.json': JSON.stringify({ type: 'module', devDependencies: { vitest: '*' } }),
  'inquest.json': JSON.stringify({ budgets: { neighbourSeconds: 30, experimentSeconds: 60 } }),
  'rates.ts': rates,
  'rates.test.ts': ratesTest,
  'badge.tsx': badge,
  'receipt.cjs': receipt,
};
