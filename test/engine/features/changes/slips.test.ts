import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { commitAll, makeProject } from '../../../support/project';
import { check, compare } from './checking';

test.each([
  [
    'a deleted import that is still used',
    'import math\ndef f(x: int):\n return math.floor(x)',
    'def f(x: int):\n return math.floor(x)',
    /NameError/,
  ],
  [
    'a half-renamed local',
    'def f(x: int):\n total = x\n return total',
    'def f(x: int):\n result = x\n return total',
    /NameError/,
  ],
  [
    'a module that was never imported',
    'import sys\ndef f(p: str):\n return p',
    'import sys\ndef f(p: str):\n return os.fspath(p)',
    /NameError/,
  ],
  [
    'a warning that points at another caller',
    "import warnings\ndef f():\n warnings.warn('old')",
    "import warnings\ndef f():\n warnings.warn('old', stacklevel=2)",
    /stacklevel/,
  ],
  [
    'another result where a file exists',
    "import os\ndef f():\n return 1 if os.path.exists('no-such.cfg') else 0",
    "import os\ndef f():\n return 2 if os.path.exists('no-such.cfg') else 0",
    /2/,
  ],
  [
    'listing another folder',
    "from pathlib import Path\ndef f():\n return [p.name for p in Path('no-such/a').glob('*.txt')]",
    "from pathlib import Path\ndef f():\n return [p.name for p in Path('no-such/b').glob('*.txt')]",
    /a\.txt/,
  ],
  ['dropping async', 'async def f(n: int):\n return n', 'def f(n: int):\n return n', /given at once/],
  [
    'returning an argument in place of a copy',
    'def f(xs: list):\n return list(xs)',
    'def f(xs: list):\n return xs',
    /xs itself/,
  ],
  [
    'printing to the other stream',
    "import sys\ndef f():\n print('a')",
    "import sys\ndef f():\n print('a', file=sys.stderr)",
    /standard error/,
  ],
  [
    'dropping a finally',
    'def f(h):\n try:\n  work(h)\n finally:\n  h.close()',
    'def f(h):\n work(h)\n h.close()',
    /close/,
  ],
  ['dropping a call inside an f-string', "def f(x):\n pass\n f'{save(x)}'\n return 1", 'def f(x):\n return 1', /save/],
])('%s is a change', async (_, old, now, shown) => {
  const report = await compare(old, now);
  expect(report.verdict).toBe('changed');
  expect(JSON.stringify(report.functions[0]?.witness?.difference)).toMatch(shown);
});

test('a witness says which class of the file its object belongs to', async () => {
  const owner = 'class T:\n def __init__(self, name):\n  self.name = name\n';
  const report = await compare(
    `${owner}def f(x):\n if isinstance(x, T): return x.name == 'c'\n return True`,
    `${owner}def f(x):\n if isinstance(x, T) and x.name == 'c': return True\n return True`,
  );
  expect(report.functions[0]?.witness?.inputs[0]).toEqual({ name: 'x', value: expect.stringMatching(/\bT\b/) });
});

test.each([
  ['a removed enum member', 'class C(Enum):\n A = 1\n B = 2', 'class C(Enum):\n A = 1'],
  ['swapped fields', 'class P:\n x: int\n y: int', 'class P:\n y: int\n x: int'],
  ["a field's type", 'class P(Model):\n id: int', 'class P(Model):\n id: str'],
  ['reordered assignments', 'A = 1\nB = A\nA = 2', 'A = 1\nA = 2\nB = A'],
  ['a re-export from elsewhere', 'from a import load', 'from b import load'],
  ['a new special method', 'class P:\n x = 1', 'class P:\n x = 1\n def __bool__(self):\n  return False'],
])('%s, which no function shows, is inconclusive', async (_, old, now) => {
  expect((await compare(old, now)).verdict).toBe('inconclusive');
});

const logging = 'import logging\nlog = logging.getLogger(__name__)\ndef f():\n ';

test.each([
  ['reordering independent constants, and dropping an unused import', 'import os\nA = 1\nB = 2', 'B = 2\nA = 1'],
  ['another way to the same logger', `${logging}log.info('a')`, `${logging}logging.getLogger(__name__).info('a')`],
  ['another way to name a level', `${logging}log.error('a')`, `${logging}log.log(logging.ERROR, 'a')`],
])('%s is no change', async (_, old, now) => {
  expect((await compare(old, now)).verdict).toBe('preserved');
});

test('a deleted file is inconclusive', async () => {
  const cwd = makeProject({ 'gone.py': 'def f():\n    return 1\n' });
  commitAll(cwd);
  rmSync(join(cwd, 'gone.py'));
  expect(await check({ cwd, paths: [] })).toMatchObject({ verdict: 'inconclusive', functions: [{ name: 'f' }] });
});
