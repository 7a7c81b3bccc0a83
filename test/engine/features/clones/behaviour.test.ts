import { afterAll, expect, test } from 'vitest';
import { RunnerPool } from '../../../../engine/experiments/runner-pool';
import { compareBehaviour } from '../../../../engine/features/clones/behaviour/compare-behaviour';
import { addSameJobs } from '../../../../engine/features/clones/behaviour/same-jobs';
import { findClones } from '../../../../engine/features/clones/find-clones';
import { cloneBehaviourSchema } from '../../../../engine/reports/clone-behaviour';
import { hasJava } from '../../../support/java';
import { makeProject, pythons, snapshot } from '../../../support/project';
import { sameJobs } from './block-projects';

const pool = new RunnerPool();
afterAll(() => pool.close());

async function compare(files, lines = [1, 1]) {
  const cwd = makeProject(files);
  const before = snapshot(cwd);
  const [first, second = first] = Object.keys(files);
  const places = { a: { file: first, line: lines[0] }, b: { file: second, line: lines[1] } };
  const report = await compareBehaviour(
    { cwd, ...places, overrides: { python: { interpreter: pythons.bare } } },
    { pool },
  );
  expect(snapshot(cwd)).toEqual(before);
  return cloneBehaviourSchema.parse(report);
}

const fee = 'def fee(weight):\n    if weight > 20:\n        return 9\n    return 5\n';

test('shows an input on which two near copies differ, each with the constants of its own file', async () => {
  const other = 'LIMIT = 20\n\ndef postage(kilos):\n    return 9 if kilos >= LIMIT else 5\n';
  expect(await compare({ 'a.py': fee, 'b.py': other }, [1, 3])).toMatchObject({
    outcome: 'different',
    witness: {
      inputs: [{ name: 'weight', value: '20' }],
      old: { summary: 'returns 5' },
      new: { summary: 'returns 9' },
    },
  });
});

test('finds none between two ways to do one job, also as a function and a method', async () => {
  const method = 'class Post:\n    def postage(self, kilos):\n        return 9 if 20 < kilos else 5\n';
  expect(await compare({ 'a.py': fee + method }, [1, 6])).toMatchObject({ outcome: 'alike' });
});

test('code that no run reached leaves it inconclusive', async () => {
  const guarded = fee.replace('\n', '\n    if len("ab") == 3:\n        return 0\n');
  const { outcome, reason } = await compare({ 'a.py': fee, 'b.py': guarded });
  expect([outcome, reason]).toEqual(['inconclusive', expect.stringContaining('line 3 of fee')]);
});

test('runs a TypeScript pair too', async () => {
  const first = 'export function fee(weight: number): number {\n  return weight > 20 ? 9 : 5;\n}\n';
  const second = 'export const postage = (kilos: number): number => (kilos >= 20 ? 9 : 5);\n';
  expect(await compare({ 'a.ts': first, 'b.ts': second })).toMatchObject({
    outcome: 'different',
    witness: { inputs: [{ name: 'weight', value: '20' }] },
  });
});

test('says when the two cannot be called alike', async () => {
  const report = await compare({ 'a.py': fee, 'b.py': fee.replace('(weight)', '(weight, zone)') });
  expect(report).toMatchObject({ outcome: 'different', notices: [expect.stringContaining('numbers of arguments')] });
});

test.runIf(hasJava)('compares two Java methods', async () => {
  const java = 'class A {\n  int f(int x) { return x; }\n  int g(int y) { return -y; }\n}\n';
  expect(await compare({ 'A.java': java }, [2, 3])).toMatchObject({ outcome: 'different' });
});

test('says plainly that two languages cannot be compared', async () => {
  const files = { 'A.java': 'class A {\n  int f(int x) { return x; }\n}\n', 'b.py': 'def g(x):\n    return x\n' };
  expect(await compare(files, [2, 1])).toMatchObject({
    outcome: 'not-covered',
    runs: 0,
    reason: expect.stringContaining('different languages'),
  });
});

test('on request, functions that agree when they are run make a group, with inputs as evidence', async () => {
  const request = { cwd: makeProject(sameJobs), overrides: { python: { interpreter: pythons.bare } } };
  const scan = await findClones(request);
  expect(scan.groups).toEqual([]);
  const { groups } = await addSameJobs(request, scan, { pool });
  expect(groups.map(({ members }) => members.map(({ name }) => name).join(' ')).sort()).toEqual([
    'Jobs.countSpaces Jobs.spacesIn',
    'priceLabel formatMoney',
    'total_price sum_prices',
  ]);
  for (const { agreement } of groups)
    expect(new Set(agreement?.examples.map(({ ending }) => ending)).size).toBeGreaterThan(1);
});
