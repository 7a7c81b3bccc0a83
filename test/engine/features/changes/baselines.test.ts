import { execFileSync } from 'node:child_process';
import { renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { acceptInText } from '../../../../engine/features/changes/accept-change';
import { checkChanges } from '../../../../engine/features/changes/check-changes';
import { python } from '../../../../engine/languages/python/python';
import { commitAll, makeProject, snapshot, writeFiles } from '../../../support/project';
import { check, compare, overrides } from './checking';

const version = (result: number) => `def f():\n    """Gives a number."""\n    n = 0\n    return ${result}\n`;

test('new, renamed, CRLF, broken and test files each get their state, and nothing is written', async () => {
  const cwd = makeProject({
    'moved.py': version(1),
    'crlf é.py': version(2),
    'broken.py': version(3),
    'test_a.py': version(4),
  });
  commitAll(cwd);
  renameSync(join(cwd, 'moved.py'), join(cwd, 'here.py'));
  writeFiles(cwd, {
    'here.py': version(9),
    'crlf é.py': `\uFEFF${version(2).replaceAll('\n', '\r\n')}`,
    'new.py': 'x = 1\n',
  });
  writeFiles(cwd, { 'broken.py': 'def f():\n    pass\nreturn 1\n', 'test_a.py': version(5) });
  const before = snapshot(cwd);
  const report = await check({ cwd, paths: [], withBaselineText: true });
  expect(report.files).toMatchObject([
    { file: 'broken.py', state: 'rejected', problem: { code: 'syntax-error' } },
    { file: 'here.py', oldFile: 'moved.py', verdict: 'changed', baselineText: version(1) },
    { file: 'new.py', state: 'new' },
    { file: 'test_a.py', state: 'test-file' },
  ]);
  expect(report.verdict).toBe('changed');
  expect(snapshot(cwd)).toEqual(before);
  expect((await check({ cwd, paths: ['broken.py'] })).outcome).toBe('not-run');
});

test('any ref is a baseline, and what cannot be one is named', async () => {
  const cwd = makeProject({ 'a.py': version(1) });
  const codeOf = async (ref: string) =>
    (await check({ cwd, paths: ['a.py'], baseline: { kind: 'ref', ref } })).problem?.code;
  expect(await codeOf('HEAD')).toBe('no-repository');
  execFileSync('git', ['init', '-q'], { cwd });
  expect(await codeOf('HEAD')).toBe('no-commit');
  commitAll(cwd);
  writeFiles(cwd, { 'a.py': version(2) });
  commitAll(cwd);
  expect([await codeOf('nowhere'), await codeOf('--all')]).toEqual(['no-ref', 'no-ref']);
  expect((await check({ cwd, paths: ['a.py'] })).files).toMatchObject([{ state: 'unchanged' }]);
  expect((await check({ cwd, paths: ['.'], baseline: { kind: 'ref', ref: 'HEAD~1' } })).verdict).toBe('changed');
});

test('the old version imports the other modules as the baseline had them', async () => {
  const user = (module: string, helper: string) =>
    `from .${module} import ${helper}\ndef f(n: int):\n return ${helper}(n) + 1\n`;
  const helper = (name: string, factor: number) => `def ${name}(n):\n return n * ${factor}\n`;
  const cwd = makeProject({ 'p/__init__.py': '', 'p/a.py': user('old', 'dbl'), 'p/old.py': helper('dbl', 2) });
  commitAll(cwd);
  rmSync(join(cwd, 'p/old.py'));
  writeFiles(cwd, { 'p/a.py': user('maths', 'double'), 'p/maths.py': helper('double', 2) });
  const verdict = async () => (await check({ cwd, paths: ['p/a.py'] })).verdict;
  expect(await verdict()).toBe('preserved');
  commitAll(cwd);
  writeFiles(cwd, { 'p/a.py': user('maths', 'twice'), 'p/maths.py': helper('twice', 2) });
  expect(await verdict()).toBe('preserved');
  writeFiles(cwd, { 'p/maths.py': helper('twice', 3) });
  expect(await verdict()).toBe('changed');
});

test('200 changed functions each get a verdict', async () => {
  const module = (step: number) =>
    Array.from({ length: 200 }, (_, n) => `def f${n}():\n return ${n + step}\n`).join('');
  const { functions } = await compare(module(0), module(1));
  expect(functions.filter(({ verdict }) => verdict === 'changed')).toHaveLength(200);
});

test('cancelling rejects', async () => {
  const cwd = makeProject({ 'a.py': version(2) });
  const controller = new AbortController();
  const request = { cwd, paths: ['a.py'], overrides, baseline: { kind: 'text', text: version(1), label: '' } as const };
  const checking = checkChanges(request, { signal: controller.signal, onProgress: () => controller.abort() });
  await expect(checking).rejects.toMatchObject({ name: 'AbortError' });
});

test('accepting one function brings its helpers along, and leaves the others to be judged', async () => {
  const old = 'K = 1\ndef f():\n return K\ndef g():\n return 1\n';
  const now = 'import math\nK = 2\ndef f():\n return h(K)\ndef h(n):\n return math.floor(n)\ndef g():\n return 2\n';
  const accepted = await acceptInText([old, now], 'f', await python.loadSyntax());
  expect(accepted).toBe(now.replace('return 2', 'return 1'));
  expect((await compare(accepted, now)).functions).toMatchObject([{ name: 'g', verdict: 'changed' }]);
});
