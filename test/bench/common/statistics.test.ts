import { expect, test } from 'vitest';
import { median, spearman } from '../../../bench/common/statistics';

test('the median of an odd and of an even count', () => {
  expect([median([10, 2, 9]), median([10, 2, 9, 1])]).toEqual([9, 5.5]);
});

test('Spearman looks at order alone, and shares the ranks of ties', () => {
  expect(spearman([1, 2, 3], [100, 1, 0])).toBeCloseTo(-1);
  expect(spearman([1, 2, 3], [0, 0, 5])).toBeCloseTo(Math.sqrt(3) / 2);
});
