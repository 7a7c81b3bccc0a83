import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cloneEditSchema } from '../../engine/reports/clone-edits';
import { cloneExplanationSchema, clonesReportSchema } from '../../engine/reports/clones';
import { checkout, commitAll, copyExample, makeProject, snapshot, writeFiles } from '../support/project';

const inquest = (cwd: string, ...args: string[]) =>
  spawnSync(process.execPath, [join(checkout, 'dist', 'cli.js'), 'clones', ...args], {
    cwd,
    env: { ...process.env, NO_COLOR: '1', INQUEST_MODEL: '', INQUEST_CACHE_DIR: makeProject({}) },
    encoding: 'utf8',
  });

test('old clones are status 0, and a new one against a base is status 1', () => {
  const cwd = copyExample('clones');
  commitAll(cwd);
  const before = snapshot(cwd);
  expect(inquest(cwd)).toMatchObject({ status: 0, stdout: expect.stringContaining('4 groups of clones') });
  expect(inquest(cwd, '--base', 'HEAD')).toMatchObject({ status: 0, stdout: expect.stringContaining('No new clones') });
  expect(snapshot(cwd)).toEqual(before);
  writeFiles(cwd, { 'web/pasted.ts': readFileSync(join(cwd, 'web/orders.ts')) });
  const { status, stdout } = inquest(cwd, '--base', 'HEAD');
  expect([status, stdout]).toEqual([1, expect.stringMatching(/pasted\.ts:1-9 +fetchOrders +\(new\).*1 group of new/s)]);
});

test('the bundled workers read a large project', () => {
  const cwd = copyExample('clones');
  const text = readFileSync(join(cwd, 'web/orders.ts'), 'utf8') + `// ${'filler '.repeat(12)}\n`.repeat(3000);
  writeFiles(cwd, Object.fromEntries([1, 2, 3, 4].map((index) => [`big/${index}.ts`, `${text}// ${index}`])));
  const { groups, warnings } = clonesReportSchema.parse(JSON.parse(inquest(cwd, 'big', '--json').stdout));
  expect([groups.map(({ members }) => members.length), warnings]).toEqual([[4], []]);
});

test('an explanation is printed for people, or as one report', () => {
  const cwd = copyExample('clones');
  const places = ['explain', 'billing/invoices.py:8', 'billing/quotes.py:8'];
  expect(inquest(cwd, ...places).stdout).toMatch(
    /^Clones: near-miss.*\^{10} -2.*flips {2}core similarities.*Smallest/s,
  );
  const { status, stdout } = inquest(cwd, 'explain', 'warehouse/Pallet.java:5', 'warehouse/Parcel.java:5', '--json');
  expect([status, cloneExplanationSchema.parse(JSON.parse(stdout)).type]).toEqual([0, 'exact']);
});

test.each([
  [['missing'], 'no file or folder'],
  [['--base', 'main'], 'no git repository'],
  [['explain', 'a.py', 'a.py:1'], 'Give a file and a line'],
])('%j is status 2', (args, words) => {
  const { status, stdout, stderr } = inquest(makeProject({ 'a.py': '' }), ...args);
  expect([status, stdout + stderr]).toEqual([2, expect.stringContaining(words)]);
});

test('a merge prints a diff that git applies, and a refusal is status 1', () => {
  const cwd = copyExample('clones');
  commitAll(cwd);
  const [, id = ''] = /clones merge (\w+)/.exec(inquest(cwd, 'web').stdout) ?? [];
  const offered = inquest(cwd, 'merge', id, '--json');
  const { diff, verdict, edits } = cloneEditSchema.parse(JSON.parse(offered.stdout));
  expect([offered.status, verdict === 'changed', edits]).toEqual([0, false, undefined]);
  expect(spawnSync('git', ['apply'], { cwd, input: diff }).status).toBe(0);
  expect(readFileSync(join(cwd, 'web/orders.ts'), 'utf8')).toContain('return fetchCustomers(url, attempts);');
  const refused = inquest(cwd, 'merge', 'billing/invoices.py:8');
  expect([refused.status, refused.stdout]).toEqual([
    1,
    expect.stringContaining('differ in more than names and constants'),
  ]);
});
