import { expect, test } from 'vitest';
import { compare } from './checking';

test.each([
  [
    'an event loop, which writes a log of its own',
    'import asyncio\nasync def g(a): return a + 1\ndef f(a: int):\n return a + 1',
    'import asyncio\nasync def g(a): return a + 1\ndef f(a: int):\n return asyncio.run(g(a))',
  ],
  ['an alias', 'def f(a):\n return a.b.c(1), a.b.d', 'def f(a):\n b = a.b\n return b.c(1), b.d'],
  ['a number in an f-string', "def f(a):\n return '%d' % a.n", "def f(a):\n return f'{a.n}'"],
  [
    'a test for None that only a default needed',
    'def f(a):\n b = None\n if a.x: b = to_text(a.x)\n if b is not None: return [b]',
    'def f(a):\n if a.x: return [to_text(a.x)]',
  ],
  ["a variable's name", 'def f(a):\n return [a]', 'def f(a):\n os.environ.get(a)\n return [a]'],
  ['a predicate', 'def f(a):\n return True if a.is_open() else False', 'def f(a):\n return a.is_open()'],
  [
    'a lookup in the keys',
    'def f(a, k):\n a.m.touch()\n return k in a.m.keys()',
    'def f(a, k):\n a.m.touch()\n return k in a.m',
  ],
  [
    'a loop over the keys',
    'def f(a):\n a.m.touch()\n return [k for k in a.m.keys()]',
    'def f(a):\n a.m.touch()\n return [k for k in a.m]',
  ],
  [
    'keys in another order',
    "def f(a):\n return a.get_text({'x': 1, 'y': 2})",
    "def f(a):\n return a.get_text({'y': 2, 'x': 1})",
  ],
  [
    'a warning moved into a helper, one level further',
    "import warnings\ndef f():\n warnings.warn('old', stacklevel=2)",
    "import warnings\ndef g():\n warnings.warn('old', stacklevel=3)\ndef f():\n g()",
  ],
  ['an unused new parameter', 'def f():\n return 1', 'def f(b=1):\n return b'],
  [
    'a key read earlier',
    "def f(a: bool, d: dict[str, bool]):\n return a or d['k']",
    "def f(a: bool, d: dict[str, bool]):\n return d['k'] or a",
  ],
  [
    'a suppressed error',
    'def f(a):\n try:\n  a.go()\n except m.Gone:\n  pass',
    'def f(a):\n with suppress(m.errors.Gone):\n  a.go()',
  ],
  ['a dropped getter', 'def f(a):\n return a.size(), a.size()', 'def f(a):\n n = a.size()\n return n, n'],
  ['an inlined helper', 'def g(v):\n return v * 2\ndef f(a):\n return g(a)', 'def f(a):\n return a * 2'],
  [
    'a renamed function',
    'def g(v):\n return v\ndef f(a):\n return g(a)',
    'def h(v):\n return v\ndef f(a):\n return h(a)',
  ],
  ['another way to append', 'def f(a):\n a.items.append(1)', 'def f(a):\n a.items += [1]'],
  ['a value put back', 'def f(a):\n a.n = a.n or 1', 'def f(a):\n if not a.n:\n  a.n = 1'],
  ['a log format', "def f(log, n):\n log.info('n=%s', n)", "def f(log, n):\n log.info(f'n={n}')"],
  [
    'a caught lookup',
    'def f(a):\n try:\n  return a.b\n except AttributeError:\n  return 1',
    "def f(a):\n return getattr(a, 'b', 1)",
  ],
  [
    'NaN, a cycle, a set and an object',
    "class A: pass\ndef f():\n a = [float('nan'), {2, 1}, A()]\n a.append(a)\n return a",
    "class A: pass\ndef f():\n b = [float('nan'), {1, 2}, A()]\n b += [b]\n return b",
  ],
  [
    'different errors on unfit inputs',
    'def f(a: list[int]):\n return sorted(a)[0]',
    'def f(a: list[int]):\n return min(a)',
  ],
  [
    'the clock, chance and the environment',
    "import os, random, time\ndef f():\n return random.random(), time.time(), os.getenv('HOME')",
    "import os, random, time\ndef f():\n t = time.time()\n return random.random(), t, os.environ.get('HOME')",
  ],
  ['a slower loop', 'def f():\n return 20000', 'def f():\n n = 0\n for _ in range(20000):\n  n += 1\n return n'],
])('%s is no change', async (_, old, now) => {
  const { verdict, functions } = await compare(old, now);
  expect(functions.at(-1)).toMatchObject({
    reason: expect.stringMatching(/^likely preserved: no difference in \d+ runs/),
  });
  expect(functions.at(-1)?.reachedLines).toEqual(functions.at(-1)?.changedLines);
  expect(verdict).toBe('preserved');
});

test('comments, layout and annotations need no run', async () => {
  const { functions } = await compare(
    "def f(a, b=1):\n return g(a, 'x') + b",
    'def f(a: int, b: int = 1) -> int:\n    """Doc."""\n    # Why.\n    return (\n        g(a, "x",) + b\n    )',
  );
  expect(functions).toMatchObject([{ verdict: 'preserved', runs: 0 }]);
});

test.each([
  ['preserved', 'kept', 'kept'],
  ['inconclusive', 'kept', 'total'],
  ['inconclusive', 'kept', 'locals()'],
  ['inconclusive', 'len', 'len'],
])('a rename in lines that no run reaches is %s, to %s and returning %s', async (verdict, name, result) => {
  const version = (local: string, returned: string) =>
    `def f(n: bool):\n if n and not n:\n  ${local} = len('a')\n  return ${returned}`;
  const old = version('total', result === 'locals()' ? result : 'total');
  expect((await compare(old, version(name, result))).verdict).toBe(verdict);
});

test.each([
  [
    'no run reached changed line 4',
    'def f(n: bool):\n\n if n and not n:\n  return 1',
    'def f(n: bool):\n\n if n and not n:\n  return 2',
  ],
  ['decorators changed', 'def f():\n return 1', '@cached\ndef f():\n return 1'],
  ['it was removed', 'def f(): pass\ndef g(): return 1', 'def f(): pass'],
  ['outside any function', 'configure(1)', 'configure(2)'],
])('it is inconclusive: %s', async (reason, old, now) => {
  const { verdict, functions, files } = await compare(old, now);
  expect([verdict, functions[0]?.reason ?? files[0]?.reason]).toEqual([
    'inconclusive',
    expect.stringContaining(reason),
  ]);
});
