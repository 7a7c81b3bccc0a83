import { expect, test } from 'vitest';
import { fitListwise, fitLogistic } from '../../../bench/common/fit-listwise';

const threeInFour = [true, true, true, false].map((label) => ({ rows: [[1], [0]], labels: [label, !label] }));

test('a feature that is right three times in four gets odds of three', () => {
  const unlabelled = { rows: [[1], [0]], labels: [false, false] };
  expect(fitListwise([...threeInFour, unlabelled], { l2: 0 })[0]).toBeCloseTo(Math.log(3), 2);
});

test('a second stage learns only what the first left over', () => {
  const examples = threeInFour.map((example) => ({ ...example, offsets: [1, 0] }));
  expect(fitListwise(examples, { l2: 0 })[0]).toBeCloseTo(Math.log(3) - 1, 2);
});

test('the bias of a logistic fit is the weighted base rate', () => {
  const examples = [
    { row: [0], label: true, weight: 4 },
    { row: [0], label: false },
  ];
  expect(fitLogistic(examples, { l2: 0 }).bias).toBeCloseTo(Math.log(4), 2);
});

test('data with no labels is refused', () => {
  expect(() => fitListwise([], { l2: 1 })).toThrow('No case has a right answer');
});
