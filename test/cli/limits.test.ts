import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { limits } from '../../engine/workspace/limits';
import { checkout, commitAll, makeProject, pythons, writeFiles } from '../support/project';

const documented = (body: string) => `/** @throws {Error} if a is null */\nexport function f(a) {\n${body}\n}\n`;
const nested = (levels: number) => documented(`return ${'[\n'.repeat(levels)}a${']\n'.repeat(levels)};`);
const large = `def f(a):\n    return a\n${'# padding\n'.repeat(limits.fileBytes / 10)}`;

/** A refusal needs neither much memory nor much time, so the process gets little of the first and a cap on both. */
function inquest(cwd: string, args: string[]) {
  const command = ['--max-old-space-size=200', join(checkout, 'dist', 'cli.js'), ...args, '--json'];
  const { status, stdout } = spawnSync(process.execPath, command, { cwd, timeout: 60_000 });
  return { status, report: JSON.parse(String(stdout)) };
}

test.each([
  [20_000, ['run', 'a.js']],
  [20_000, ['check', '--old', 'b.js', '--new', 'a.js']],
  [limits.nesting, ['clones', 'explain', 'a.js:2', 'b.js:2']],
  [limits.nesting, ['oracles', 'a.js']],
  [limits.nesting, ['explain', 'test_a.py', '--python', pythons.bare]],
])('code that is %i levels deep is refused by %j', (levels, args) => {
  const python = `def test_a():\n    assert 1${' + 1'.repeat(levels)}\n`;
  const cwd = makeProject({ 'a.js': nested(levels), 'b.js': nested(1), 'test_a.py': python });
  const { status, report } = inquest(cwd, args);
  expect([status, report.problem.cause]).toEqual([2, expect.stringContaining('nested too deeply')]);
});

test.each([
  ['run', 'a.py'],
  ['check', '--old', 'b.py', '--new', 'a.py'],
  ['clones', 'explain', 'a.py:1', 'b.py:1'],
  ['oracles', 'a.py'],
  ['explain', 'a.py'],
])('%s refuses a file that is too large', (...args) => {
  const { status, report } = inquest(makeProject({ 'a.py': large, 'b.py': 'def f(a):\n    return 1\n' }), args);
  expect([status, report.problem]).toMatchObject([2, { code: 'too-large', cause: 'a.py is over 4 MB.' }]);
});

test('among many files, those beyond the limits are passed over with a note', () => {
  const long = (step: number) => documented(`a += ${step};\n${'a++;\n'.repeat(limits.functionLines)}`);
  const cwd = makeProject({ 'large.py': 'x = 1\n', 'deep.js': nested(1), 'long.js': long(1) });
  commitAll(cwd);
  writeFiles(cwd, { 'large.py': large, 'deep.js': nested(limits.nesting), 'long.js': long(2) });

  expect(inquest(cwd, ['oracles', '.']).report).toMatchObject({
    functions: [{ location: { file: 'long.js' } }],
    notices: [expect.stringMatching(/^deep.js is nested too deeply/), 'large.py is over 4 MB. It was left out.'],
  });
  expect(inquest(cwd, ['clones']).report.passedOver).toMatchObject({ huge: 1, unparsable: 1 });
  expect(inquest(cwd, ['check']).report).toMatchObject({
    verdict: 'inconclusive',
    files: [
      { problem: { cause: expect.stringMatching(/deep.js.*nested too deeply/) } },
      { problem: { code: 'too-large' } },
      { state: 'checked' },
    ],
    functions: [{ verdict: 'inconclusive', reason: expect.stringContaining('over 5000 lines') }],
  });
});

test('a failing test is explained although it runs through a file that is too large', () => {
  const cwd = makeProject({
    'large.py': large,
    'small.py': 'from large import f\n\ndef g(a):\n    return f(a) - 1\n',
    'test_g.py': 'from small import g\n\ndef test_g():\n    assert g(1) == 2\n',
    'inquest.json': '{ "budgets": { "experimentSeconds": 0 } }',
  });
  expect(inquest(cwd, ['explain', 'test_g.py', '--python', pythons.usual]).report).toMatchObject({
    suspects: [{ name: 'g' }],
    notes: expect.arrayContaining([expect.stringContaining('large.py is over 4 MB.')]),
  });
});
