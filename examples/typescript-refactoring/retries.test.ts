import { expect, test } from 'vitest';
import { delays, retryLimit } from './retries';

test('a policy may set its own limit', () => {
  expect(retryLimit({ retries: 5, backoff: 'fixed' })).toBe(5);
});

test('delays double', () => {
  expect(delays({ backoff: 'doubling' }, 3)).toEqual([1, 2, 4]);
});
