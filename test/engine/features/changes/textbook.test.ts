import { expect, test } from 'vitest';
import { versionsOf } from '../../languages/typescript/running/verdicts';
import { compare } from './checking';

test.each([
  ['any', 'def f(xs, k):\n «for x in xs:\n  if x > k: return True\n return False¦return any(x > k for x in xs)»'],
  ['a negative index', 'def f(xs):\n return xs[«len(xs) - 1¦-1»]'],
  ['items', 'def f(d):\n return «{k: d[k] for k in d if d[k] > 0}¦{k: v for k, v in d.items() if v > 0}»'],
  ['zip', 'def f(xs):\n return «[xs[i + 1] - xs[i] for i in range(len(xs) - 1)]¦[b - a for a, b in zip(xs, xs[1:])]»'],
  ['a reversing slice', 'def f(xs):\n return «[xs[i] for i in range(len(xs) - 1, -1, -1)]¦list(xs[::-1])»'],
  ['get', 'def f(d, k):\n «if k in d: return d[k]¦return d.get(k)»'],
  ['get with a default', 'def f(d, k):\n «try: return d[k]\n except KeyError: return 0¦return d.get(k, 0)»'],
  ['setdefault', 'def f(d, k, v):\n «if k not in d: d[k] = []\n d[k].append(v)¦d.setdefault(k, []).append(v)»'],
  [
    'a caught KeyError',
    'def f(c, k):\n «if k in c: return c[k]¦try: return c[k]\n except KeyError: pass»\n c[k] = make(k)\n return c[k]',
  ],
  ['pop', 'def f(d, k):\n «if k in d: del d[k]¦d.pop(k, None)»'],
  ['update', 'def f(d, e):\n «for k in e: d[k] = e[k]¦d.update(e)»\n return d'],
])('code with no types may come to use %s', async (_, text) => {
  expect((await compare(...versionsOf(text))).verdict).toBe('preserved');
});

test.each([
  ['the wrong end', 'def f(xs):\n return xs[«len(xs) - 2¦-1»]'],
  ['a store for setdefault', 'def f(d, k, v):\n «d[k] = v¦d.setdefault(k, v)»'],
  ['pop for get', 'def f(d, k):\n return d.«get¦pop»(k, None)'],
])('but not %s', async (_, text) => {
  expect((await compare(...versionsOf(text))).verdict).toBe('changed');
});
