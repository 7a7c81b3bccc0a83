import { expect, onTestFinished, test, vi } from 'vitest';
import { python } from '../../../../engine/languages/python/python';
import type { Testing } from '../../../../engine/languages/testing';
import { typescriptTesting } from '../../../../engine/languages/typescript/testing/typescript-testing';
import { nodeProject } from '../../../support/node-projects';
import { commitAll, makeProject, pythons, writeFiles } from '../../../support/project';
import { check } from './checking';

/** Saves files and checks the first. It gives what the tests showed, and how many of their sessions had to be started. */
function saving(cwd: string, testing: Testing | undefined) {
  if (!testing) throw new Error('The language runs no tests.');
  commitAll(cwd);
  onTestFinished(() => void vi.restoreAllMocks());
  let started = 0;
  const create = testing.createRunner;
  vi.spyOn(testing, 'createRunner').mockImplementation(async (...given) => {
    const runner = await create(...given);
    return {
      ...runner,
      open(options) {
        started++;
        return runner.open(options);
      },
    };
  });
  return async (files: Record<string, string>) => {
    writeFiles(cwd, files);
    started = 0;
    const overrides = { python: { interpreter: pythons.usual } };
    const { functions } = await check({ cwd, paths: Object.keys(files).slice(0, 1), overrides });
    const witness = functions[0]?.witness;
    return [witness?.source === 'recorded' ? witness.difference.new : undefined, started];
  };
}

test('in Python, a later save runs its own text in a copy of the loaded tests, unless more than a body has changed', async () => {
  const shop = (sum: string, start = '') =>
    `${start}CALLS = []\ndef total(db):\n    CALLS.append(1)\n    return db.execute("select ${sum} from t").fetchone()[0] + len(CALLS)\n`;
  const tests = (row: number) => `
    import sqlite3, shop
    def test_total():
        db = sqlite3.connect(":memory:")
        db.executescript("create table t (n int); insert into t values (${row}), (5)")
        shop.CALLS.clear()
        shop.total(db)`;
  const save = saving(
    makeProject({ 'shop.py': shop('sum(n)'), 'test_shop.py': tests(30), 'pytest.ini': '[pytest]\n' }),
    python.testing,
  );
  expect(await save({ 'shop.py': shop('max(n)') })).toEqual(['31', 2]);
  expect(await save({ 'shop.py': shop('min(n)', '\n\n') })).toEqual(['6', 0]);
  expect(await save({ 'shop.py': shop('count(n)', 'import os\n') })).toEqual(['3', 1]);
  expect(await save({ 'shop.py': shop('max(n)', 'import os\n'), 'test_shop.py': tests(70) })).toEqual(['71', 2]);
});

test('a function that ran while its module loaded is not swapped', async () => {
  const shop = (sum: string) =>
    `import sqlite3\ndef ask(db):\n    return db.execute("select ${sum}").fetchone()[0]\nFIRST = ask(sqlite3.connect(":memory:"))\n`;
  const tests =
    'import sqlite3, shop\ndef test_ask():\n    assert shop.ask(sqlite3.connect(":memory:")) == shop.FIRST\n';
  const save = saving(
    makeProject({ 'shop.py': shop('1'), 'test_shop.py': tests, 'pytest.ini': '[pytest]\n' }),
    python.testing,
  );
  await save({ 'shop.py': shop('2') });
  expect(await save({ 'shop.py': shop('3') })).toEqual(['3', 1]);
});

test('under Vitest, a later save uses the same sessions', async () => {
  const shop = (method: string) => `export const first = (store) => store.all().${method};\n`;
  const tests = `
    import { test } from 'vitest';
    import { first } from './shop.js';
    test('first', () => { first({ all: () => [4, 5, 6] }); });`;
  const cwd = nodeProject(
    { type: 'module', devDependencies: { vitest: '*' } },
    { 'shop.js': shop('at(0)'), 'shop.test.js': tests },
  );
  const save = saving(cwd, typescriptTesting);
  expect(await save({ 'shop.js': shop('at(1)') })).toEqual(['5', 2]);
  expect(await save({ 'shop.js': shop('at(2)') })).toEqual(['6', 0]);
});
