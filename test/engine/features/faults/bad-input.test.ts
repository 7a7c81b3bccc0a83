import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { clampProject, explain, namesOf, noExperiments } from '../../../support/explain';
import { isRunning, makeProject, pythons } from '../../../support/project';

const calling = (body: string) => ({
  'work.py': `import os, subprocess, sys, tempfile, time\n\ndef work(n=1):\n${body.replace(/^/gm, '    ')}\n`,
  'test_work.py': 'from work import work\n\ndef test_work():\n    assert work() == 0\n',
});

test.each([
  [
    'no interpreter',
    clampProject,
    { python: '/no/such/python' },
    'no-interpreter',
    /does not exist.*python\.interpreter/,
  ],
  [
    'a program that is not Python',
    clampProject,
    { python: process.execPath },
    'no-interpreter',
    /did not start as a Python/,
  ],
  ['no pytest', clampProject, { python: pythons.bare }, 'no-pytest', /pytest is not installed.*pip install pytest/],
  [
    'a syntax error in the code',
    { ...clampProject, 'limits.py': 'x = 1\ndef clamp(:\n' },
    {},
    'syntax-error',
    /limits\.py:2/,
  ],
  [
    'a syntax error in the test',
    { 'test_limits.py': 'def test_it()\n    pass\n' },
    {},
    'syntax-error',
    /test_limits\.py:1/,
  ],
  [
    'a missing dependency',
    { 'test_limits.py': 'import not_here\n' },
    {},
    'missing-module',
    /no module named not_here.*Install/,
  ],
  ['no tests', { 'test_limits.py': 'x = 1\n' }, {}, 'no-tests', /found no tests/],
  ['no file', {}, {}, 'no-file', /test_limits\.py is not a file/],
  ['UTF-16', { 'test_limits.py': Buffer.from('\uFEFFx = 1\n', 'utf16le') }, {}, 'bad-encoding', /UTF-16.*UTF-8/],
  [
    'an option that pytest rejects',
    { ...clampProject, 'pytest.ini': '[pytest]\naddopts = --nonsense\n' },
    {},
    'runner-failed',
    /--nonsense/,
  ],
  [
    'a mistake in the settings',
    { ...clampProject, 'inquest.json': '{"budgets": {"testSeconds": "9"}}' },
    {},
    'bad-settings',
    /budgets\.testSeconds/,
  ],
])('%s is not run, with the cause and the cure', async (_, files, asking, code, message) => {
  const report = await explain(makeProject(files), 'test_limits.py', asking);
  expect(report).toMatchObject({ outcome: 'not-run', problem: { code }, suspects: [] });
  expect(report.explanation).toMatch(message);
});

test('an endless loop is located, and mended by experiment', async () => {
  const report = await explain(makeProject(calling('while n > 0:\n    n += 1\nreturn n')), 'test_work.py', {
    budgets: { testSeconds: 2 },
  });
  expect(report).toMatchObject({ outcome: 'failed', failure: { kind: 'timeout' }, problem: { code: 'timeout' } });
  expect(report.problem?.cause).toMatch(/work\.py:[45]/);
  expect(report.suspects[0]).toMatchObject({ name: 'work', fix: { source: 'mutation' } });
});

test.each([
  ['swallows every exception', 'while True:\n    try:\n        time.sleep(9)\n    except BaseException:\n        pass'],
  ['hangs in native code', 'import re\nre.match("(a+)+$", "a" * 80 + "b")'],
])('a test that %s still times out', async (_, body) => {
  const report = await explain(makeProject(calling(body)), 'test_work.py', {
    budgets: { testSeconds: 1, ...noExperiments },
  });
  expect(report).toMatchObject({ outcome: 'failed', problem: { code: 'timeout' }, suspects: [{ name: 'work' }] });
});

test.each([
  ['os._exit(0)', 'os._exit(0) ended the process at work.py:4'],
  ['os.abort()', 'SIGABRT at work.py:4'],
])('%s is a crash, never a pass', async (body, cause) => {
  const report = await explain(makeProject(calling(body)), 'test_work.py');
  expect(report).toMatchObject({
    outcome: 'failed',
    problem: { code: 'crash', cause: expect.stringContaining(cause) },
  });
  expect(namesOf(report)).toEqual(['work']);
});

test('runaway recursion keeps a short stack', async () => {
  const report = await explain(makeProject(calling('return work(n + 1)')), 'test_work.py', { budgets: noExperiments });
  expect(report).toMatchObject({ failure: { type: 'RecursionError' }, suspects: [{ name: 'work' }], notes: [] });
  expect(report.failure?.stack.length).toBeLessThanOrEqual(60);
});

test('100 MB of output leaves its end, with no escape codes', async () => {
  const body =
    'for _ in range(100):\n    print("x" * 1_000_000)\nos.write(1, b"\\n@inquest {}\\n\\x1b[31mthe end")\nreturn n';
  const report = await explain(makeProject(calling(body)), 'test_work.py', { budgets: noExperiments });
  expect(report.outcome).toBe('failed');
  expect(report.output).toMatch(/\nthe end$/);
  expect(JSON.stringify(report).length).toBeLessThan(20_000);
});

test('a huge, raising or endless __repr__ costs only that value', async () => {
  const body = ['"x" * 50_000_000', '1 / 0', 'all(iter(lambda: 1, 0))']
    .map(
      (text, index) =>
        `class Odd${index}:\n    def __repr__(self):\n        return ${text}\nodd${index} = Odd${index}()`,
    )
    .join('\n');
  const report = await explain(
    makeProject(calling(`${body}\nloop = []\nloop.append(loop)\nreturn n`)),
    'test_work.py',
    { budgets: noExperiments },
  );
  const locals = Object.fromEntries(report.suspects[0]?.calls[0]?.locals.map(({ name, value }) => [name, value]) ?? []);
  expect(locals).toMatchObject({ odd0: `${'x'.repeat(199)}…`, odd1: '<Odd1>', odd2: '<Odd2>', loop: '[[[[…]]]]' });
});

test.each(['finishing', 'cancelling'])('%s leaves no process or scratch folder, not even a daemon', async (ending) => {
  const log = join(makeProject({}), 'log');
  const body = [
    'child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"], start_new_session=sys.platform == "linux")',
    `with open(${JSON.stringify(log)}, "a") as log:\n    print(os.getpid(), child.pid, tempfile.gettempdir(), file=log)`,
    ending === 'cancelling' ? 'time.sleep(600)' : 'return n',
  ].join('\n');
  const stop = new AbortController();
  const running = explain(makeProject(calling(body)), 'test_work.py', {
    signal: stop.signal,
    budgets: { testSeconds: 600, ...noExperiments },
  });
  if (ending === 'cancelling') {
    await expect.poll(() => existsSync(log) && readFileSync(log, 'utf8'), { timeout: 60_000 }).toMatch(/\n/);
    stop.abort();
    await expect(running).rejects.toMatchObject({ name: 'AbortError' });
  } else expect((await running).outcome).toBe('failed');
  for (const line of readFileSync(log, 'utf8').trim().split('\n')) {
    const [probe, child, scratch = ''] = line.split(' ');
    await expect
      .poll(() => [isRunning(Number(probe)), isRunning(Number(child))], { timeout: 10_000 })
      .toEqual([false, false]);
    expect(existsSync(scratch)).toBe(false);
  }
});
