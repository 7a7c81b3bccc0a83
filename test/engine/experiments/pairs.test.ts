import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { tryPairs } from '../../../engine/experiments/checks/pairs';
import { offerValues } from '../../../engine/experiments/inputs/offers';
import { runPlan, type Trial } from '../../../engine/experiments/plans';
import { RunnerPool } from '../../../engine/experiments/runner-pool';
import { pythonRunning } from '../../../engine/languages/python/running/python-running';
import { Workspace } from '../../../engine/workspace/workspace';
import { checkout, pythons } from '../../support/project';

const pool = new RunnerPool();
afterAll(() => pool.close());

const behaviourOf = ({ observation: { exception, details } }: Trial) => {
  const events = details?.events.map((event) => [event.kind, event.target, event.arguments]);
  return JSON.stringify([exception?.type, details?.state?.result, details?.state?.arguments, details?.output, events]);
};

/** In how many of 150 paired runs the two versions behave differently. */
async function differences(before: string, after: string, name = 'f'): Promise<number> {
  const cwd = join(checkout, 'examples', 'python-fragments');
  const workspace = new Workspace({ cwd, overrides: { python: { interpreter: pythons.bare } } }, cwd);
  const sources = [before, after].map((text) => ({ path: join(cwd, 'module.py'), text, function: name }));
  return pool.use(pythonRunning, workspace, undefined, async (runner) => {
    const loaded = await runner.load(workspace, sources);
    if (loaded.event !== 'loaded') throw new Error(loaded.message);
    await runner.offer(offerValues(loaded, sources));
    const plans = Array.from({ length: 150 }, (_, seed) => runPlan({ seed, prefer: 'weighted' }));
    const pairs = await tryPairs(runner, plans);
    expect(pairs.filter((pair) => pair.every(({ observation }) => observation.outcome === 'returned'))).not.toEqual([]);
    return pairs.filter(([old, changed]) => behaviourOf(old) !== behaviourOf(changed)).length;
  });
}

test.each([
  ['an alias', 'def f(a):\n return a.b.c(1), a.b.d', 'def f(a):\n b = a.b\n return b.c(1), b.d'],
  ['a renamed parameter', 'def f(a):\n a.append(1)\n return len(a)', 'def f(b):\n b.append(1)\n return len(b)'],
  ['an extracted helper', 'def f(a):\n return a.x * 2', 'K = 2\ndef g(v):\n return v * K\ndef f(a):\n return g(a.x)'],
  [
    'a reworded condition',
    'def f(a):\n a.go()\n return a == 1 or a == 2',
    'def f(a):\n a.go()\n return not (a != 2 and a != 1)',
  ],
  [
    'the clock and randomness',
    'import random, time\ndef f():\n return random.random(), time.time()',
    'import random, time\ndef f():\n time.time()\n return random.random(), time.time()',
  ],
])('%s makes no difference', async (_, before, after) => {
  expect(await differences(before, after)).toBe(0);
});

test.each([
  [
    'a falsy value',
    "def f(meta, default):\n n = default\n if 'k' in meta: n = meta['k']\n return n",
    "def f(meta, default):\n return meta.get('k') or default",
  ],
  [
    'a folded type test',
    "def f(x):\n if isinstance(x, T): return x.name == 'c'\n return x.other",
    "def f(x):\n if isinstance(x, T) and x.name == 'c': return True\n return x.other",
  ],
  ['a changed constant', 'K = 1\ndef f(a: int):\n return a + K', 'K = 2\ndef f(a: int):\n return a + K'],
  ['a changed argument', 'def f(a):\n a.send(1)', 'def f(a):\n a.send(2)'],
  ['the order of calls', 'def f(a):\n a.x()\n a.y()', 'def f(a):\n a.y()\n a.x()'],
  ['what is yielded', 'def f(a):\n yield 1', 'def f(a):\n yield 2'],
])('%s is seen', async (_, before, after) => {
  expect(await differences(before, after)).toBeGreaterThan(0);
});

test("a method runs with its own class's helpers, and its fields are observed", async () => {
  const version = (step: number) => `class A:\n def g(self): return ${step}\n def f(self): self.n = self.g()`;
  expect(await differences(version(1), version(1), 'A.f')).toBe(0);
  expect(await differences(version(1), version(2), 'A.f')).toBe(150);
});
