import { expect, test } from 'vitest';
import { exportWitness } from '../../../../engine/features/changes/export-witness';
import { commitAll, type Files, makeProject, pythons, writeFiles } from '../../../support/project';
import { check, compare, pool } from './checking';

const overrides = { python: { interpreter: pythons.applications } };

async function afterEdit(before: Files, after: Files, paths: string[] = []) {
  const cwd = makeProject(before);
  commitAll(cwd);
  writeFiles(cwd, after);
  return { cwd, ...(await check({ cwd, paths, overrides })) };
}

const tally = `
  class Tally:
      def __init__(self, limit: int):
          self._limit = limit
          self._seen = []
      def add(self, word: str):
          if len(self._seen) < self._limit:
              self._seen.append(word)
      def count(self):
          return len(self._seen)`;

test('a private field may be renamed', async () => {
  const { functions } = await compare(tally, tally.replaceAll('_seen', '_words'));
  expect(functions.map(({ verdict }) => verdict)).toEqual(['preserved', 'preserved', 'preserved']);
});

test('a slip beside such a rename shows in a later public call, and becomes a test', async () => {
  const slipped = tally.replaceAll('_seen', '_words').replace('< self', '<= self');
  const { cwd, functions } = await afterEdit({ 'tally.py': tally }, { 'tally.py': slipped });
  expect(functions.find(({ name }) => name === 'Tally.add')?.witness).toMatchObject({
    source: 'constructed',
    inputs: [{ name: 'self', value: expect.stringMatching(/^Tally\(\d+\)/) }, { name: 'word' }],
    difference: { path: 'self.count()' },
  });
  expect(await exportWitness({ cwd, overrides, file: 'tally.py', function: 'Tally.add' }, { pool })).toMatchObject({
    outcome: 'offered',
    code: expect.stringMatching(/tally = Tally\(\d+\).*assertEqual\(tally\.count\(\), /s),
  });
});

const people = `
  from pydantic import BaseModel, Field
  class Person(BaseModel):
      first: str
      last: str
      age: int = Field(ge=0)
      def full_name(self):
          return self.first + " " + self.last`;

test.each([
  ['an imported class', 'p: Person', 'p.first + " " + p.last', 'p.full_name()', 'preserved'],
  ['a model', 'p: Person', 'p.age >= 21', 'p.age > 21', 'changed'],
  ['a path', 'p: Path', 'p.parent / (p.name + ".old")', 'p.with_name(p.name + ".old")', 'preserved'],
  ["a path's suffix", 'p: Path', 'p.parent / (p.name + ".old")', 'p.with_suffix(".old")', 'changed'],
  ['a frame', 'p: DataFrame', 'p[p["n"] > 5]', 'p.loc[p["n"].gt(5)]', 'preserved'],
  ["a frame's columns", 'p: DataFrame', 'p.assign(n=p["n"].fillna(0))', 'p.fillna({"n": 0})', 'preserved'],
  ["a frame's bound", 'p: DataFrame', 'p[p["n"] > 5]', 'p.loc[p["n"].ge(5)]', 'changed'],
])('%s is real', async (_, parameter, old, now, verdict) => {
  const from = { Person: 'people', Path: 'pathlib', DataFrame: 'pandas' }[parameter.slice(3)];
  const code = (result: string) =>
    `from ${from} import ${parameter.slice(3)}\ndef f(${parameter}):\n    return ${result}\n`;
  const { functions } = await afterEdit({ 'people.py': people, 'a.py': code(old) }, { 'a.py': code(now) });
  expect(functions, JSON.stringify(functions)).toMatchObject([{ verdict }]);
  if (verdict === 'changed') expect(functions[0]?.witness?.source).toBe('constructed');
});

test.each([
  ['the environment', 'import os\ndef f():\n os.environ["COLOUR"] = "red"', ['red', 'blue']],
  ["an imported module's table", 'import shelf\ndef f():\n shelf.books["a"] = 1', ['= 1', '= 2']],
  ['an assignment moved below a save', 'def f(a):\n a.n = 5\n a.save()', ['a.n = 5\n a.save()', 'a.save()\n a.n = 5']],
  ['an effect moved above a yield', 'def f(a):\n yield 1\n a.close()', ['yield 1\n a.close()', 'a.close()\n yield 1']],
])('%s counts', async (_, code, [from = '', to = '']) => {
  const report = await afterEdit({ 'shelf.py': 'books = {}\n', 'a.py': code }, { 'a.py': code.replace(from, to) });
  expect(report.functions).toMatchObject([{ verdict: 'changed' }]);
});

test.each([
  [
    'py',
    'FEE = 30\nTAX = 2\n',
    'from rates import FEE, TAX\ndef cost(n: int): return n + FEE\ndef tax(n: int): return n * TAX\n',
  ],
  [
    'py',
    'FEE = 30\nTAX = 2\n',
    'import rates\ndef cost(n: int): return n + rates.FEE\ndef tax(n: int): return n * rates.TAX\n',
  ],
  [
    'ts',
    'export const FEE = 30;\nexport const TAX = 2;\n',
    "import { FEE, TAX } from './rates';\nexport const cost = (n: number) => n + FEE;\nexport const tax = (n: number) => n * TAX;\n",
  ],
])('an edited constant is judged in the .%s files that use it (%#)', async (extension, rates, user) => {
  const [source, file] = [`rates.${extension}`, `cart.${extension}`];
  for (const paths of [[], [file]]) {
    const { functions } = await afterEdit(
      { [source]: rates, [file]: user },
      { [source]: rates.replace('30', '31') },
      paths,
    );
    expect(functions).toMatchObject([{ name: 'cost', verdict: 'changed', location: { file } }]);
  }
});

test('two ways of asking a stand-in for a class of the file say nothing', async () => {
  const code = 'class Post:\n objects = 1 / 0\ndef f():\n return Post.objects.filter(a=1, b=2)';
  const { functions } = await compare(code, code.replace(', b', ').filter(b'));
  expect(functions).toMatchObject([{ verdict: 'inconclusive', reason: expect.stringContaining('ZeroDivisionError') }]);
});

test('another constant that a real object keeps to itself leaves the verdict open', async () => {
  const code = `
    class Hooks:
        def __init__(self):
            self._ranks = {}
        def register(self, name: str, rank: int):
            self._ranks[name] = rank
    def extend(hooks):
        hooks.register('quotes', 6)`;
  const { functions } = await compare(code, code.replace('6', '2'));
  expect(functions).toMatchObject([
    { verdict: 'inconclusive', reason: expect.stringMatching(/hands 2 to hooks.register/) },
  ]);
});
