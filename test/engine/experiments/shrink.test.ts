import { expect, test } from 'vitest';
import { shrink, simplerThan } from '../../../engine/experiments/inputs/shrink';
import { ValueTree } from '../../../engine/experiments/inputs/value-tree';
import type { Input } from '../../../engine/languages/call-inputs';
import type { Choice } from '../../../engine/languages/observations';

const whole = (value: number): Input => ({ kind: 'integer', form: 'int', value });
const listOf = (...values: number[]): Input => ({ kind: 'sequence', form: 'list', items: values.map(whole) });
const valuesIn = (input: Input) => (input.kind === 'sequence' ? input.items.map((each) => each.value) : [input.value]);

function shrunk(start: Input, holds: (values: number[]) => boolean, mostRuns = 200) {
  let runs = 0;
  const result = shrink(start, {
    simplify: (state) => simplerThan(state).map((to) => ({ name: JSON.stringify(to), to })),
    attempt: async (inputs) => inputs.map((each) => (++runs && holds(valuesIn(each)) ? each : undefined)),
    mostRuns,
  });
  return result.then((input) => ({ values: valuesIn(input), runs }));
}

test('a list shrinks to what shows the fault', async () => {
  expect((await shrunk(listOf(3, 90, 4, 7), (values) => values.some((each) => each > 20))).values).toEqual([21]);
});

test('0 stays only where it matters', async () => {
  expect((await shrunk(whole(0), () => true)).values).toEqual([1]);
  expect((await shrunk(whole(-40), ([value]) => value <= 0)).values).toEqual([0]);
});

test('the budget is a count of runs', async () => {
  expect((await shrunk(listOf(9, 8, 7, 6), () => false, 5)).runs).toBe(5);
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
