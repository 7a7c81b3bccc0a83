import { expect, test } from 'vitest';
import { fewerThan, shrink, simplerThan } from '../../../engine/experiments/inputs/shrink';
import { ValueTree } from '../../../engine/experiments/inputs/value-tree';
import type { Choice } from '../../../engine/languages/observations';

const simplerLists = (values: number[]) => [
  ...fewerThan(values.length).map((places) => places.map((place) => values[place])),
  ...values.flatMap((value, at) => simplerThan({ kind: 'int', value }).map((each) => values.with(at, each.value))),
];

async function shrunk(start: number[], holds: (values: number[]) => boolean, mostRuns = 200) {
  let runs = 0;
  const values = await shrink(start, {
    simplify: (state) => simplerLists(state).map((to) => ({ name: JSON.stringify(to), to })),
    attempt: async (lists) => lists.map((each) => (++runs && holds(each) ? each : undefined)),
    mostRuns,
  });
  return { values, runs };
}

test('a list shrinks to what shows the fault', async () => {
  expect((await shrunk([3, 90, 4, 7], (values) => values.some((each) => each > 20))).values).toEqual([21]);
});

test('0 stays only where it matters', async () => {
  expect((await shrunk([0], ({ length }) => length > 0)).values).toEqual([1]);
  expect((await shrunk([-40], ([value]) => value <= 0)).values).toEqual([0]);
});

test('the budget is a count of runs', async () => {
  expect((await shrunk([9, 8, 7, 6], () => false, 5)).runs).toBe(5);
});

test('an element moves with all that lies in it, whatever its keys look like', () => {
  const choice = (key: string, value: number, path?: Choice['path']): Choice => ({
    key,
    path,
    slot: '',
    line: 1,
    value: { kind: 'int', value },
  });
  const tree = new ValueTree([
    choice('rows[1]', 1, { owner: 'rows', step: { kind: 'element', index: 1 } }),
    choice("rows[1]['a[0]?']", 2, { owner: 'rows[1]', step: { kind: 'entry', label: "'a[0]?'" } }),
    choice('rows[10]', 3, { owner: 'rows', step: { kind: 'element', index: 10 } }),
  ]);
  expect(Object.keys(tree.elementsAs('rows', 'rows', [1]))).toEqual(['rows[0]', "rows[0]['a[0]?']"]);
});
