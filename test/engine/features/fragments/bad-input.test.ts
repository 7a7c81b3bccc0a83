import { expect, test } from 'vitest';
import { makeProject } from '../../../support/project';
import { lines, warmRunning } from './running';

const { run, runFile } = warmRunning();

test.each([
  ['x = 1\ny = (\n', 2],
  ['    x = 1\n    if x\n        pass\n', 2],
  ['x = 1\nclass A:\n    return 1\n', 3],
])('a syntax error points to its line: %j', async (code, line) => {
  expect(await run(code)).toMatchObject({
    outcome: 'not-run',
    problem: { code: 'syntax-error' },
    problemLocation: { startLine: line },
  });
});

test.each([
  ['an endless loop', 'while True:\n    pass', 'timed-out'],
  [
    'an endless loop that catches everything',
    'while True:\n    try:\n        pass\n    except:\n        pass',
    'timed-out',
  ],
  ['an endless loop in native code', 'import itertools\nsum(itertools.repeat(0))', 'timed-out'],
  ['a deadlock', 'import queue\nqueue.Queue().get()', 'timed-out'],
  ['runaway recursion', 'def f(): return f()\nf()', 'recursion'],
  ['runaway memory', 'kept = []\nwhile True:\n    kept.append(bytes(10**8))', 'out-of-memory'],
  ['a crash', 'import os\nos.abort()', 'crashed'],
  ['a sudden exit', 'import os\nos._exit(3)', 'crashed'],
])('%s is an outcome, and the next run works', async (_, code, outcome) => {
  const { runs, coverage } = await run(`x = 1\n${code}\nprint("after")\n`);
  expect(runs[0]?.outcome).toBe(outcome);
  expect(coverage.executed).toContain(1);
  expect(coverage.executed).not.toContain(coverage.executable.at(-1));
  expect((await run('print(6 * 7)\n')).runs[0]?.output).toBe('42\n');
});

test('a long loop is not taken for an endless one', async () => {
  const { runs } = await run('n = 0\nfor i in range(100_000):\n    n += 1\nprint(n)\n');
  expect(runs[0]).toMatchObject({ outcome: 'completed', output: '100000\n' });
});

test('a small number that is used as a file descriptor does no harm', async () => {
  const { runs } = await run('import os\nfor n in (3, 4):\n    open(n).close()\nos.close(3)\n');
  expect(runs[0]?.exception).toMatchObject({ type: 'OSError', line: 4 });
});

test('an exception comes with its line', async () => {
  const { runs } = await run('print("a")\n[][0]\n');
  expect(runs[0]).toMatchObject({ output: 'a\n', exception: { type: 'IndexError', line: 2, deliberate: false } });
});

test('nothing leaks from one fragment to the next', async () => {
  await run('import math, os, builtins\nmath.pi = 3\nos.environ["LEAK"] = "1"\nbuiltins.len = None\nleft = 1\n');
  const { runs } = await run(
    'import math, os\nprint(math.pi > 3, "LEAK" in os.environ, len("a"), "left" in globals())\n',
  );
  expect(runs[0]?.output).toBe('True False 1 False\n');
});

test.each([
  ['m = math\nm.left = 1', 'hasattr(math, "left")'],
  ['collections.Counter.left = 1', 'hasattr(collections.Counter, "left")'],
  ['sys.path.append("left")', '"left" in sys.path'],
])('nothing leaks from one run to the next: %j', async (change, seen) => {
  const { runs } = await run(
    `import collections, math, sys\nprint(${seen})\n${change}\nif x:\n    a = 1\nelse:\n    a = 2\n`,
  );
  expect(runs.map(({ output }) => output)).toEqual(['False\n', 'False\n']);
});

test('where there is no fork, as on Windows, new processes do the same job', async () => {
  const cwd = makeProject({ 'site/sitecustomize.py': 'import os\ndel os.fork\n', '.env': 'PYTHONPATH=site\n' });
  const code =
    'import os\nprint(hasattr(os, "fork"), "A" in os.environ)\nos.environ["A"] = ""\nif x:\n    a = 1\nelse:\n    a = 2\n';
  expect((await run(code, { cwd })).runs.map(({ output }) => output)).toEqual(['False False\n', 'False False\n']);
  expect((await run('import os\nos.abort()\n', { cwd })).runs[0]?.outcome).toBe('crashed');
  expect((await run('print(1)\n', { cwd })).runs[0]?.output).toBe('1\n');
});

test('whatever keeps it from running says what to do', async () => {
  const reports = [
    await run('x', { python: '/no/such/python' }),
    await run('# Only a comment.\n'),
    await run('x\n', { selection: lines(5, 6) }),
    await run('x\n', { pins: { x: 'two' } }),
    await runFile('absent.py'),
    await runFile('notes.txt'),
  ];
  expect(reports.map(({ outcome, problem }) => `${outcome} ${problem?.code}`)).toEqual(
    ['no-interpreter', 'nothing-to-run', 'bad-selection', 'bad-pin', 'no-file', 'unsupported-language'].map(
      (code) => `not-run ${code}`,
    ),
  );
});

test('cancelling rejects, and the next run works', async () => {
  const signal = AbortSignal.timeout(300);
  await expect(run('import itertools\nsum(itertools.repeat(0))\n', { signal })).rejects.toBeInstanceOf(DOMException);
  expect((await run('print(1)\n')).runs[0]?.output).toBe('1\n');
});
