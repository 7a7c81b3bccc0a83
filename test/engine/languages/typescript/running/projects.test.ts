import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { exportWitness } from '../../../../../engine/features/changes/export-witness';
import { nodeProject } from '../../../../support/node-projects';
import { commitAll, makeProject, snapshot, writeFiles } from '../../../../support/project';
import { check, pool } from '../../../features/changes/checking';
import { compareIn, example, versionsOf } from './verdicts';

test("the example's slip is found", async () => {
  const [old = '', now = ''] = ['retries-before.ts', 'retries.ts'].map((name) =>
    readFileSync(join(example, name), 'utf8'),
  );
  expect((await compareIn(example, 'retries.ts', old, now)).functions).toMatchObject([
    { name: 'retryLimit', verdict: 'changed', reason: 'result was 0, and is now 3' },
    { name: 'delays', verdict: 'preserved' },
  ]);
});

test("the example's witness goes into its Vitest file", async () => {
  const baseline = {
    kind: 'text',
    text: readFileSync(join(example, 'retries-before.ts'), 'utf8'),
    label: '',
  } as const;
  const request = { cwd: example, file: 'retries.ts', function: 'retryLimit', baseline };
  expect(await exportWitness(request, { pool })).toMatchObject({
    outcome: 'offered',
    framework: 'Vitest',
    createsFile: false,
    code: expect.stringMatching(/expect\(retryLimit\(\{ retries: 0, .*\)\)\.toBe\(0\)/),
  });
});

test('the compiler works out types that are not written out', async () => {
  const text = `
    const sizes = { small: 1, large: 2 } as const;
    type Sizes = { [Name in keyof typeof sizes]?: (typeof sizes)[Name] };
    export const f = (given: Sizes) => given.large «??¦||» 5;`;
  expect((await compareIn(example, 'module.ts', ...versionsOf(text))).verdict).toBe('preserved');
});

test('types are read from the imported files, through aliases of paths', async () => {
  const cwd = makeProject({
    'tsconfig.json': '{ "compilerOptions": { "paths": { "@/*": ["./src/*"] } } } // A comment.',
    'src/types.ts': `
      export enum Level { Low = 1, High }
      export enum Count { None, Some }
      export type Pair<T> = [T, 'a' | 'b'];
      export interface Job { level?: Pair<Level>; count?: Pair<Count> }`,
  });
  const text = `
    import type { Job } from '@/types';
    export const level = (job: Job) => job.level?.[0] «??¦||» 9;
    export const count = (job: Job) => job.count?.[0] «??¦||» 9;`;
  const { functions } = await compareIn(cwd, 'module.ts', ...versionsOf(text));
  expect(functions.map(({ verdict }) => verdict)).toEqual(['preserved', 'changed']);
});

test('each version runs with the other files as it had them, and Java is passed over in so many words', async () => {
  const cwd = makeProject({
    'price.js': "const { add } = require('./old');\nexports.total = (n) => add(n, 1);\n",
    'old.js': 'exports.add = (a, b) => a + b;\n',
  });
  commitAll(cwd);
  rmSync(join(cwd, 'old.js'));
  writeFiles(cwd, {
    'price.js': "\uFEFFconst { next } = require('./new é');\r\nexports.total = (n) => next(n);\r\n",
    'new é.js': 'export function next(value) {\n  return value + 1;\n}\n',
  });
  const report = await check({ cwd, paths: [] });
  expect(report.functions.find(({ name }) => name === 'total')?.verdict).toBe('preserved');
});

test.each([
  ['a result', 'limit', 'exports.limit = (o) => o.n «??¦||» 3;', /assert\.deepStrictEqual\(limit\(/],
  [
    'a call',
    'store',
    'exports.store = async (db) => { await db.save(«1¦2»); };',
    /await store\(db\);\s+assert\.deepStrictEqual\(save\.mock\.calls.*, \[\[1\]\]\)/,
  ],
  [
    "a method's state",
    'Cart.add',
    'class Cart { add(n) { this.count += n * «1¦2»; } }\nmodule.exports = { Cart };',
    /const cart = .*cart\.add\(.*cart\.count/s,
  ],
])('a witness of %s becomes a test that was run on both versions', async (_, name, text, written) => {
  const [old, now] = versionsOf(text);
  const cwd = makeProject({ 'shop.js': now, 'package.json': '{}' });
  const before = snapshot(cwd);
  const baseline = { kind: 'text', text: old, label: '' } as const;
  expect(await exportWitness({ cwd, file: 'shop.js', function: name, baseline }, { pool })).toMatchObject({
    outcome: 'offered',
    framework: 'node:test',
    createsFile: true,
    code: expect.stringMatching(written),
  });
  expect(snapshot(cwd)).toEqual(before);
});

test.each([
  ['its own file', { 'test/rows.js': "const assert = require('assert');\nit('loads', () => {});\n" }, false],
  ['a first test file', {}, true],
])('a witness of a shallow copy goes into %s of a Mocha project', async (_, tests, createsFile) => {
  const [old, now] = versionsOf('exports.copy = (rows) => «rows.map((row) => ({ ...row }))¦[...rows]»;');
  const cwd = nodeProject({ scripts: { test: 'mocha' } }, { 'rows.js': now, ...tests });
  const baseline = { kind: 'text', text: old, label: '' } as const;
  expect(await exportWitness({ cwd, file: 'rows.js', function: 'copy', baseline }, { pool })).toMatchObject({
    outcome: 'offered',
    framework: 'Mocha',
    createsFile,
    code: expect.stringContaining('assert.deepStrictEqual(result[0] === rows[0], false)'),
  });
});
