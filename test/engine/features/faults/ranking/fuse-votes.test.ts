import { expect, test } from 'vitest';
import { confidenceOf } from '../../../../../engine/features/faults/ranking/confidence';
import { fuseVotes, tallyVotes } from '../../../../../engine/features/faults/ranking/fuse-votes';

const ranked = [
  { id: 'lead', logit: 6 },
  { id: 'close', logit: 5.5 },
  { id: 'remote', logit: 0 },
];
const order = (runs: string[][]) => fuseVotes(ranked, runs).map(({ id }) => id);

test('each run splits one vote, a repeated name counts once, and an empty run abstains', () => {
  const { shares, topShare } = tallyVotes([['b', 'a', 'a'], ['a'], [], ['c']]);
  expect(Object.fromEntries(shares)).toEqual({ a: 0.375, b: 0.125, c: 0.25 });
  expect(topShare).toBe(0.375);
  expect(tallyVotes([]).topShare).toBe(0);
});

test('votes settle a close call', () => {
  expect(order([['close']])).toEqual(['close', 'lead', 'remote']);
});

test('no number of votes lifts what the evidence rules out', () => {
  expect(order(Array.from({ length: 50 }, () => ['remote']))).toEqual(['lead', 'close', 'remote']);
});

test('no votes, or votes for an unknown id, change no logit', () => {
  expect(fuseVotes(ranked, [])).toMatchObject(ranked);
  expect(fuseVotes(ranked, [['nobody']])).toMatchObject(ranked);
});

test('confidence rises with the lead and with agreement, and falls with dissent', () => {
  const alone = confidenceOf(ranked);
  expect(confidenceOf([{ logit: 9 }, { logit: 5.5 }])).toBeGreaterThan(alone);
  expect(confidenceOf(fuseVotes(ranked, [['lead']]))).toBeGreaterThan(alone);
  expect(confidenceOf(fuseVotes(ranked, [['remote']]))).toBeLessThan(alone);
  expect(confidenceOf([])).toBe(0);
});
