import { describe, expect, test } from 'vitest';
import { checkChanges } from '../../../../engine/features/changes/check-changes';
import { exportWitness } from '../../../../engine/features/changes/export-witness';
import { withRunners } from '../../../support/node-projects';
import { commitAll, makeProject, writeFiles } from '../../../support/project';
import { compare, overrides, pool } from './checking';

// No search finds the code whose digest this is.
const sources = {
  'module.py': `
    import hashlib

    def redeem(code, items):
        if hashlib.md5(code.encode()).hexdigest().startswith("5d41402a"):
            return sorted(items)
        return []

    def other():
        return 1
  `,
  'module.ts': `
    import { createHash } from 'node:crypto';

    export function redeem(code: string, items: number[]) {
      if (createHash('md5').update(code).digest('hex').startsWith('5d41402a')) {
        return [...items].sort();
      }
      return [];
    }

    export const other = () => 1;
  `,
};
const edits = {
  'module.py': {
    from: 'return sorted(items)',
    same: 'return sorted(list(items))',
    inPlace: 'items.sort(); return list(items)',
  },
  'module.ts': { from: '[...items].sort()', same: 'items.slice().sort()', inPlace: '[...items.sort()]' },
};

describe.each(['module.py', 'module.ts'] as const)('%s', (file) => {
  const check = (to: string, inputs: string[]) =>
    compare(sources[file], sources[file].replace(edits[file].from, to), { inputs }, file);

  test('a given call settles what the search could not reach', async () => {
    const useless = await check(edits[file].same, ['redeem("a", [])', 'other()', 'redeem(', 'redeem(nothing, [])']);
    expect(useless.verdict).toBe('inconclusive');
    expect(useless.inputs?.map(({ outcome }) => outcome)).toEqual(['same', 'not-reached', 'not-run', 'not-run']);
    const { functions } = await check(edits[file].same, ['redeem("hello", [2, 1])']);
    expect(functions).toMatchObject([{ verdict: 'preserved', reason: expect.stringContaining('1 given input') }]);
  });

  test('what it does to its arguments counts', async () => {
    const call = 'redeem("hello", [2, 1])';
    const [verdict] = (await check(edits[file].inPlace, [call])).functions;
    expect(verdict?.witness).toMatchObject({ call, isGiven: true, difference: { path: 'argument_2[0]', new: '1' } });
  });

  test('it is written as a test', async () => {
    const cwd = makeProject({ [file]: sources[file], 'package.json': '{ "devDependencies": { "vitest": "*" } }' });
    commitAll(withRunners(cwd));
    writeFiles(cwd, { [file]: sources[file].replace(edits[file].from, edits[file].inPlace) });
    const inputs = ['redeem("hello", [2, 1])'];
    const written = await exportWitness({ cwd, overrides, file, function: 'redeem', inputs }, { pool });
    expect(written).toMatchObject({ outcome: 'offered', code: expect.stringContaining('argument_2 = [2, 1]') });
  });
});

test.each([
  [
    'module.py',
    { 'other_test.py': 'import unittest\nclass TestOther(unittest.TestCase):\n    def test_a(self): pass\n' },
    'module_test.py',
  ],
  [
    'module.ts',
    {
      'e2e/module.spec.ts': "import { test } from '@playwright/test';\ntest('opens', () => {});\n",
      'other.test.ts': "import { test } from 'vitest';\ntest('other', () => {});\n",
    },
    'module.test.ts',
  ],
] as const)('a test of %s goes where the project will run it', async (file, tests, expected) => {
  const cwd = makeProject({
    ...tests,
    [file]: sources[file],
    'package.json': '{ "devDependencies": { "vitest": "*" } }',
  });
  commitAll(withRunners(cwd));
  writeFiles(cwd, { [file]: sources[file].replace('return []', 'return [0]') });
  const written = await exportWitness({ cwd, overrides, file, function: 'redeem' }, { pool });
  expect(written).toMatchObject({ outcome: 'offered', edit: { location: { file: expected } } });
});

test.each([
  [
    'module.py',
    'class Tally:\n  def __init__(self): self._n = 0\n  def add(self, n): self._n += n\n  def read(self): return self._n\n',
    't = Tally()',
  ],
  [
    'module.ts',
    'export class Tally {\n  private _n = 0;\n  add(n: number) { this._n += n; }\n  read() { return this._n; }\n}\n',
    'const t = new Tally()',
  ],
])('in %s, a private field is seen only through later calls', async (file, old, start) => {
  const now = old.replace('+= n', '-= n').replace(/return (\w+\._n)/, 'return 0 - $1');
  const report = await compare(old, now, { inputs: [`${start}; t.add(2)`, `${start}; t.add(2); t.read()`] }, file);
  expect(report.inputs).toMatchObject([{ outcome: 'same' }, { outcome: 'same', new: 'returns 2' }]);
});

test('a call may use the rest of the package, but no function that is not there', async () => {
  const rates =
    'def vat():\n    return 20\n\nclass Price:\n    def net(self, n):\n        return n\n\ndef fee(n):\n    return n * 2\n';
  const cwd = makeProject({
    'shop/__init__.py': '',
    'shop/rates.py': rates,
    'shop/bill.py': 'from . import rates\n\ndef taxed(n):\n    from .rates import vat\n    return n + vat()\n',
  });
  commitAll(cwd);
  writeFiles(cwd, { 'shop/rates.py': rates.replace('n * 2', 'n * 3') });
  const inputs = ['from shop.bill import taxed\ntaxed(fee(1))', 'net(fee(1))'];
  expect((await checkChanges({ cwd, paths: [], overrides, inputs }, { pool })).inputs).toMatchObject([
    { outcome: 'differs', old: 'returns 22', new: 'returns 23' },
    { outcome: 'not-run', reason: 'the file does not define net' },
  ]);
});
