import { expect, test } from 'vitest';
import { disagreements, showLive } from '../../../engine/experiments/checks/compare-calls';
import { comparableCalls } from '../../../engine/experiments/checks/compare-tests';
import { variationsOf } from '../../../engine/experiments/recorded/variations';
import type { Snapshot } from '../../../engine/languages/observations';
import type { LiveCall } from '../../../engine/languages/recording';
import type { TestResult } from '../../../engine/languages/testing';

const object = (type: string, fields: Record<string, Snapshot>): Snapshot => ({
  type,
  entries: Object.entries(fields),
});
const call = (rest: Partial<LiveCall>): LiveCall => ({
  watch: 0,
  isVaried: false,
  inputs: [],
  ending: 'returned',
  inputsAfter: [],
  outside: {},
  ...rest,
});
const raising = (type: string, message: string, deliberate: boolean) =>
  call({ ending: 'raised', error: { type, message, deliberate } });
const places = (old: LiveCall, now: LiveCall) =>
  disagreements(old, now).map(({ path, isHidden }) => (isHidden ? `hidden ${path}` : path));

test.each<[string, Snapshot, Snapshot, string[]]>([
  [
    'a public field',
    object('A', { '(id)': '1', n: '1' }),
    object('A', { '(id)': '2', n: '2' }),
    ['result.id', 'result.n'],
  ],
  ['a private field', object('A', { _n: '1' }), object('A', { _n: '2' }), ['hidden result._n']],
  ['a key that only looks private', object('{}', { _id: '1' }), object('{}', { _id: '2' }), ['result._id']],
  ['a renamed field', object('A', { n: '1' }), object('A', { m: '1' }), ['hidden result.n', 'hidden result.m']],
  ['a field that was never fetched', object('A', { n: '(not loaded)' }), object('A', { n: '2' }), []],
  ['the last digit of a float', '0.30000000000000004', '0.3', []],
  ['a part that was cut off', '<list …>', '1', ['hidden result']],
])('results that differ in %s', (_, old, now, expected) => {
  expect(places(call({ result: old }), call({ result: now }))).toEqual(expected);
});

test("an error's words count only if the code chose them", () => {
  expect(places(raising('KeyError', 'a', false), raising('KeyError', 'b', false))).toEqual([]);
  expect(places(raising('KeyError', 'a', true), raising('KeyError', 'b', true))).toEqual(['ending']);
  expect(places(raising('KeyError', 'a', false), raising('IndexError', 'a', false))).toEqual(['ending']);
});

test('a value is shown as a caller sees it', () => {
  expect(showLive(object('Row', { '(id)': '1', _cache: '2', '[kind]': '3', other: '(not loaded)' }))).toBe('Row(id=1)');
});

test('the first variation puts a number on the bound that it was compared with, and none touches what is hidden', () => {
  const inputs: LiveCall['inputs'] = [['order', object('Order', { '(id)': '3', _tax: '3', total: '3' })]];
  const clues = { words: new Set(['total']), changedWords: new Set<string>(), literals: [], isSpeltOut: () => false };
  const proposals = variationsOf(call({ inputs }), 0, { ...clues, compared: [[3, 250]] });
  expect(new Set(proposals.map(({ variation }) => variation.path.join()))).toEqual(new Set(['total']));
  expect(proposals.toSorted((a, b) => b.promise - a.promise)[0]?.variation.change).toEqual({ kind: 'set', value: 250 });
});

test('of a function that one version calls more often, only the first calls are paired', () => {
  const runWith = (count: number) =>
    ({ recorded: { calls: Array.from({ length: count }, () => call({})) } }) as TestResult;
  expect(comparableCalls(runWith(2), runWith(2), new Map())).toHaveLength(2);
  expect(comparableCalls(runWith(2), runWith(3), new Map())).toHaveLength(1);
});
