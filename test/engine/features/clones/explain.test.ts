import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Random } from '../../../../engine/experiments/inputs/random';
import { commonLength } from '../../../../engine/features/clones/comparing/measures';
import { builtInDetector } from '../../../../engine/features/clones/detectors/built-in';
import type { Detector } from '../../../../engine/features/clones/detectors/detector';
import { explainClones } from '../../../../engine/features/clones/explain-clones';
import { autoSegments } from '../../../../engine/features/clones/explaining/auto-segments';
import { shapleyValues } from '../../../../engine/features/clones/explaining/shapley';
import type { CloneExplanation, ReportedSegment } from '../../../../engine/reports/clones';
import { copyExample, makeProject, snapshot } from '../../../support/project';

const totals = { a: { file: 'billing/invoices.py', line: 12 }, b: { file: 'billing/quotes.py', line: 8 } };

const textOf = (report: CloneExplanation, { side, start, end }: Pick<ReportedSegment, 'side' | 'start' | 'end'>) =>
  report[side]?.source.slice(start, end);

/** Calls any two functions clones that both hold the word. */
const goingBy = (word: string): Detector => ({
  name: word,
  origin: 'predicted',
  budget: 400,
  judge: async (pairs) =>
    pairs
      .map(({ a, b }) => a.source.includes(word) && b.source.includes(word))
      .map((clone) => ({ clone, score: Number(clone) })),
});

test('an edited copy has all four labels, and the decision rests on its core', async () => {
  const cwd = copyExample('clones');
  const before = snapshot(cwd);
  const report = await explainClones({ cwd, ...totals });
  const labelled = (value: number) =>
    report.segments.filter((each) => each.side === 'b' && each.value === value).map((each) => textOf(report, each));
  expect(report).toMatchObject({ clone: true, type: 'near-miss', confounding: { confounded: false } });
  expect(labelled(2)).toContain('amount += cost');
  expect(labelled(1)).toContain('log.debug(');
  expect([labelled(-1), labelled(-2)]).toEqual([['"quote of %d lines"'], ['+ shipping']]);
  const sum = report.segments.find((each) => textOf(report, each) === 'total += price');
  expect(sum?.counterparts.map((id) => textOf(report, report.segments[id] ?? sum))).toEqual(['amount += cost']);
  expect(report.counterfactuals.slice(0, 4).map(({ removed, scope, flipped }) => [removed, scope, flipped])).toEqual([
    ['similarities', 'core', true],
    ['similarities', 'all', true],
    ['differences', 'core', false],
    ['differences', 'all', false],
  ]);
  expect(report.counterfactuals.map(({ removed }) => removed)).toEqual(expect.arrayContaining(['statement', 'part']));
  expect(snapshot(cwd)).toEqual(before);

  const smallest = report.smallestFlip?.segments ?? [];
  const flips = async (toggled: number[]) => (await explainClones({ cwd, ...totals, toggled })).toggled?.flipped;
  expect(await flips(smallest)).toBe(true);
  for (const spared of smallest) expect(await flips(smallest.filter((id) => id !== spared))).toBe(false);
});

test('a detector that goes by a log line is called confounded, and the line gets the whole effect', async () => {
  const report = await explainClones({ cwd: copyExample('clones'), ...totals }, { detector: goingBy('debug') });
  expect(report.confounding).toEqual({ confounded: true, note: expect.stringContaining('non-core similarities') });
  expect(report.smallestFlip?.struck.map((span) => textOf(report, span))).toEqual([
    expect.stringMatching(/^log\.debug/),
  ]);
  const effective = report.segments.filter(({ effect }) => effect !== 0);
  expect(new Set(effective.map(({ location }) => location.startLine))).toEqual(new Set([17]));
  expect(effective.reduce((total, { effect = 0 }) => total + effect, 0)).toBeCloseTo(1);
});

test.each([
  [
    'a statement leaves its block',
    '            total += row',
    '        total += row',
    ['total += row', 'total += row'],
  ],
  ['another local is used', 'kept.append(row)', 'kept.append(limit)', ['row', 'limit']],
  ['two locals change places', 'total - limit', 'limit - total', ['total', 'limit', 'limit', 'total']],
  ['a quotation mark within a string changes', `"'"`, `'"'`, [`"'"`, `'"'`]],
  ['the quotation marks around a string change', `"'"`, `'\\''`, []],
  ['a local is renamed', /total/g, 'amount', []],
])('the differences of a copy in which %s', async (_, before, after, expected) => {
  const source = `def f(rows, limit):
    total, kept = 0, []
    for row in rows:
        if row > limit:
            kept.append(row)
            total += row
    with lock:
        pass
    return show(kept, "'", total - limit)
`;
  const cwd = makeProject({ 'a.py': source, 'b.py': source.replace(before, after) });
  const report = await explainClones({ cwd, a: { file: 'a.py', line: 1 }, b: { file: 'b.py', line: 1 }, toggled: [] });
  expect(report.segments.filter(({ value }) => value < 0).map((each) => textOf(report, each))).toEqual(expected);
});

test('functions with different jobs are no clones', async () => {
  const report = await explainClones({ cwd: copyExample('clones'), ...totals, b: { file: totals.a.file, line: 21 } });
  expect(report).toMatchObject({ outcome: 'explained', clone: false, type: undefined });
  expect(report.segments.filter(({ value }) => value < 0).length).toBeGreaterThan(report.segments.length / 2);
});

test.each([
  ['a.py', 'def f(a):\n    return a + 1', 'def g(b):\n    return b + 1'],
  ['a.js', 'const f = (a) => a.length > 0', 'function g(b) { return b.length > 0; }'],
  ['A.java', 'int f(int a) { return a * a; }', 'int square(int side) { return side * side; }'],
])('%s: even the shortest copy is a clone', async (path, a, b) => {
  expect(await builtInDetector.judge([{ a: { path, source: a }, b: { path, source: b } }])).toMatchObject([
    { clone: true },
  ]);
});

test.each([
  [{ file: 'billing/quotes.py', line: 3 }, 'no-function'],
  [{ file: 'billing/invoices.py', line: 9 }, 'same-function'],
  [{ file: 'missing.py', line: 1 }, 'no-file'],
  [{ file: 'README.md', line: 1 }, 'no-language'],
])('%j is refused as %s', async (b, code) => {
  const report = await explainClones({ cwd: copyExample('clones'), ...totals, b });
  expect(report).toMatchObject({ outcome: 'not-run', problem: { code } });
});

test('Shapley values are exact where every subset can be asked, and close where it cannot', async () => {
  // A left glove is worth something only beside one of two right ones. The other players are idle.
  const gloves = async (sets: number[][]) =>
    sets.map((absent) => Number(!absent.includes(0) && !(absent.includes(1) && absent.includes(2))));
  const near = (digits: number) => [2 / 3, 1 / 6, 1 / 6, 0].map((value) => expect.closeTo(value, digits));
  expect(await shapleyValues(4, gloves, 16, new Random(1))).toEqual(near(9));
  expect((await shapleyValues(14, gloves, 8000, new Random(1)))?.slice(0, 4)).toEqual(near(1));
});

test('the bit-parallel common subsequence is as long as the plain one', () => {
  const symbols = fc.int32Array({ min: 0, max: 4, maxLength: 100, size: 'max' });
  const property = fc.property(symbols, symbols, (first, second) => {
    let row = new Array<number>(second.length + 1).fill(0);
    for (const symbol of first) {
      const next = [0];
      for (const [j, other] of second.entries()) {
        next.push(symbol === other ? (row[j] ?? 0) + 1 : Math.max(row[j + 1] ?? 0, next[j] ?? 0));
      }
      row = next;
    }
    expect(commonLength(first, second)).toBe(row.at(-1));
  });
  fc.assert(property, { seed: 6 });
});

test('of two statements that differ in a variable alone, the one with the same variable is the counterpart', async () => {
  const rest = [
    '    if limit is None:',
    '        limit = default_limit(1000)',
    '    rows = collect(frame, limit)',
    '    rows.sort(key=by_line)',
    '    return format_rows(rows, limit)',
    '',
  ].join('\n');
  const a = {
    path: 'a.py',
    source: `def f(frame, limit):\n    start = now()\n    if frame is None:\n        frame = caller()\n${rest}`,
  };
  const b = { path: 'a.py', source: `def g(frame, limit):\n    start = now()\n${rest}` };
  const differing = (await autoSegments({ a, b })).filter(({ value }) => value < 0);
  expect(differing.map(({ side, start, end }) => ({ a, b })[side].source.slice(start, end))).toEqual([
    'if frame is None:',
    'frame = caller()',
  ]);
});
