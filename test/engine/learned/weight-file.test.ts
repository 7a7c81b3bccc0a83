import { expect, test } from 'vitest';
import { dense, softmax } from '../../../engine/learned/inference';
import { linearScorer, readScorer, scoreRows, storeScorers } from '../../../engine/learned/linear-scorer';
import { decodeTensor, encodeTensor } from '../../../engine/learned/tensor';
import { parseWeightFile } from '../../../engine/learned/weight-file';

const file = storeScorers({ toy: linearScorer(['a', 'b'], [2, -1], 0.5) }, []);

test('a scorer survives being stored', () => {
  const scorer = readScorer(parseWeightFile(JSON.parse(JSON.stringify(file))), 'toy');
  expect(scoreRows(scorer, ['a', 'b'], [[3, 1]])).toEqual([5.5]);
});

test('a large tensor is quantised to within half a step', () => {
  const values = Float64Array.from({ length: 5000 }, (_, i) => Math.sin(i));
  const stored = encodeTensor({ shape: [50, 100], values });
  expect(stored).toHaveProperty('int8');
  const errors = decodeTensor(stored).values.map((value, i) => Math.abs(value - (values[i] ?? 0)));
  expect(Math.max(...errors)).toBeLessThanOrEqual(0.5 / 127);
});

test('weights of another version, shape or set of features are refused', () => {
  expect(() => parseWeightFile({ ...file, formatVersion: 2 })).toThrow('not a weight file of format 1');
  expect(() => decodeTensor({ shape: [2, 2], values: [1] })).toThrow('holds 1 values');
  expect(() => readScorer(file, 'other')).toThrow('no scorer named other');
  expect(() => scoreRows(readScorer(file, 'toy'), ['b', 'a'], [])).toThrow('Train them again');
});

test('a dense layer has a row of weights for each output', () => {
  const weight = decodeTensor({ shape: [2, 3], values: [1, 2, 3, 4, 5, 6] });
  expect(dense({ weight, bias: decodeTensor({ shape: [2], values: [0, 10] }) }, [1, 0, -1])).toEqual([-2, 8]);
});

test('softmax bears large logits', () => {
  expect(softmax([1000, 1000, -1000])).toEqual([0.5, 0.5, 0]);
});
