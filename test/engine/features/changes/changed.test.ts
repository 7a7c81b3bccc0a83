import { expect, test } from 'vitest';
import { compare } from './checking';

const witnessOf = async (old: string, now: string) => (await compare(old, now)).functions.find((each) => each.witness);

test('a falsy value is found, and the witness is small', async () => {
  const found = await witnessOf(
    "def f(meta, default):\n n = default\n if 'k' in meta: n = meta['k']\n return n",
    "def f(meta, default):\n n = meta.get('k') or default\n return n",
  );
  expect(found).toMatchObject({ verdict: 'changed', line: 2, witness: { difference: { path: 'result' } } });
  expect(found?.witness?.inputs[0]).toEqual({
    name: 'meta',
    value: expect.stringMatching(/^{'k': (0|''|None|False|\[\])}$/),
  });
});

test.each([
  [
    'a folded type test',
    "def f(x):\n if isinstance(x, T): return x.name == 'c'\n if x.parts: return True\n return False",
    "def f(x):\n if isinstance(x, T) and x.name == 'c': return True\n if x.parts: return True\n return False",
    'result',
  ],
  [
    'a boundary that the code computes',
    'def f(n: int):\n return n > 37 * 41',
    'def f(n: int):\n return n >= 37 * 41',
    'result',
  ],
  [
    'a constant',
    'K = 1\nL = K\ndef f(a: int):\n return a + L',
    'K = 2\nL = K\ndef f(a: int):\n return a + L',
    'result',
  ],
  ['a new helper', 'def f(a: int):\n return a * 2', 'def g(b):\n return b + 2\ndef f(a: int):\n return g(a)', 'result'],
  [
    'a lambda that is handed on',
    'def f(a):\n return a.by(lambda r: r.x)',
    'def f(a):\n return a.by(lambda r: r.y)',
    'the result of the function given to a.by as argument 0',
  ],
  [
    'behaviour behind a new parameter',
    'def f():\n return 1',
    'def f(b=False):\n if b:\n  return 2\n return 1',
    'ending',
  ],
  [
    'a regular expression',
    "import re\ndef f(s):\n return bool(re.match('id-[0-9]+$', s))",
    "import re\ndef f(s):\n return bool(re.match('id-[0-9]$', s))",
    'result',
  ],
  [
    'a text sought in an error',
    "def f(a):\n try:\n  a.go()\n except OSError as e:\n  return 'gone' in str(e)",
    'def f(a):\n try:\n  a.go()\n except OSError:\n  return False',
    'result',
  ],
  ['a default', 'def f(a=1):\n return a', 'def f(a=2):\n return a', 'result'],
  ['swapped parameters', 'def f(a: int, b: int):\n return a - b', 'def f(b: int, a: int):\n return a - b', 'result'],
  ['a new required parameter', 'def f(a):\n return a', 'def f(a, b):\n return a', 'ending'],
  ['a nested value', "def f():\n return {'a': [1, 2]}", "def f():\n return {'a': [1, 3]}", "result['a'][1]"],
  ['a generator', 'def f():\n yield 1\n yield 2', 'def f():\n yield 1', 'result[1]'],
  ['a coroutine', 'async def f():\n return 1', 'async def f():\n return 2', 'result'],
  [
    'a sort in place',
    'def f(a: list[int]):\n return sorted(a)[:1]',
    'def f(a: list[int]):\n a.sort()\n return a[:1]',
    'a[0]',
  ],
  ['a field', 'class A:\n def f(self):\n  self.n = 1', 'class A:\n def f(self):\n  self.n = 2', 'self.n'],
  ['a global', 'n = 0\ndef f():\n global n\n n += 1', 'n = 0\ndef f():\n pass', 'n'],
  ['output', "def f():\n print('a')\n print('b')", "def f():\n print('a')\n print('c')", 'output, line 2'],
  ['the order of effects', 'def f(a):\n a.lock()\n a.work()', 'def f(a):\n a.work()\n a.lock()', 'call 1'],
  ['a log text', "def f(log):\n log.info('a')", "def f(log):\n log.info('b')", 'call 1, log.info: arguments[0]'],
  [
    'a narrower handler',
    'def f(a):\n try:\n  return a.load()\n except (KeyError, OSError):\n  return 0',
    'def f(a):\n try:\n  return a.load()\n except KeyError:\n  return 0',
    'ending',
  ],
  [
    "a decorator's inner function",
    'def f(g):\n def h(n: int):\n  return g(n) + 1\n return h',
    'def f(g):\n def h(n: int):\n  return g(n) + 2\n return h',
    'result',
  ],
  [
    'a getter with a setter',
    'class A:\n @property\n def v(self): return 1\n @v.setter\n def v(self, x): pass',
    'class A:\n @property\n def v(self): return 2\n @v.setter\n def v(self, x): pass',
    'result',
  ],
])('%s is a change', async (_, old, now, path) => {
  expect((await witnessOf(old, now))?.witness?.difference.path).toBe(path);
});

test('a hang on one side is a finding', async () => {
  const found = await witnessOf('def f(n: int):\n while n > 0:\n  n -= 1', 'def f(n: int):\n while n != 0:\n  n -= 1');
  expect(found?.witness).toMatchObject({ inputs: [{ name: 'n', value: '-1' }], new: { outcome: 'timed-out' } });
});

test('long values are cut around the place where they differ', async () => {
  const found = await witnessOf("def f():\n return 'x' * 300 + 'a'", "def f():\n return 'x' * 300 + 'b'");
  expect(found?.witness?.difference).toMatchObject({
    old: expect.stringMatching(/^….*a'$/),
    new: expect.stringMatching(/b'$/),
  });
});

test('a signature and a rename are reported, and the same seed gives the same report', async () => {
  const texts = ['def f(a, b=1):\n return a * b', 'def g(a, b=2):\n return a * b'] as const;
  const report = await compare(...texts, { seed: 5 });
  expect(report.functions).toMatchObject([
    { name: 'g', oldName: 'f', signature: { old: '(a, b=1)', new: '(a, b=2)' } },
  ]);
  expect(await compare(...texts, { seed: 5 })).toEqual(report);
});
