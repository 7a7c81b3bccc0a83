import { expect, it } from 'vitest';
import { clipToTokens, estimateTokens } from '../../../engine/model/token-count';

it('counts digits one by one, and words as few tokens', () => {
  expect(estimateTokens('1234567890')).toBe(10);
  expect(estimateTokens('the total is wrong')).toBe(4);
});

it('clips a huge text in the middle', () => {
  const clipped = clipToTokens(`start ${'12345 '.repeat(1_000_000)}end`, 100);
  expect(clipped).toMatch(/^start .*\[cut\].*end$/s);
  expect(estimateTokens(clipped)).toBeLessThanOrEqual(100);
});

it('leaves a text that fits, and splits no character', () => {
  expect(clipToTokens('short', 5)).toBe('short');
  for (const room of [20, 21, 22, 23]) expect(clipToTokens('🙂'.repeat(99), room)).not.toMatch(/\p{Surrogate}/u);
});
