import { describe, expect, test } from 'vitest';
import { pythons, pythonVersions } from '../../../support/project';
import { invented, missed, warmRunning } from './running';

const { run } = warmRunning();

const constructs = {
  'indented code that steps outwards': '        total += step\n    return total\n',
  yield: 'for row in rows:\n    yield row.name\nyield from rest\n',
  await: 'async with pool.get() as link:\n    async for row in link.rows():\n        await save(row)\n',
  asyncio: 'import asyncio\nawait asyncio.sleep(60)\nreturn await fetch()\n',
  'super() with no class': 'super().__init__(name)\nself.size = super().size() + 1\n',
  'super() with a missing base': 'class A(Base):\n    def f(self):\n        return super().f(self.x)\nA(1).f()\n',
  with: 'with lock, connect() as db:\n    db.commit()\n',
  unpacking: 'a, (b, c), *rest = parts()\nfor k, v in table.items():\n    call(*args, **options)\n',
  'a missing class in except':
    'try:\n    load()\nexcept Gone as e:\n    print(e.code)\nexcept (errors.Late, OSError):\n    raise\n',
  'a missing class in raise': 'try:\n    raise Gone(3)\nexcept Gone:\n    pass\n',
  isinstance: 'if isinstance(x, Node):\n    a = 1\nelif isinstance(x, str):\n    a = 2\nelse:\n    a = 3\n',
  'break and continue with no loop': 'if done:\n    break\nif skip:\n    continue\nprint(1)\n',
  'nonlocal, global and del': 'def bump():\n    nonlocal count\n    count += 1\nglobal seen\nbump()\ndel seen\n',
  'missing imports': 'import no_such.part as p\nfrom . import sibling\nfrom no_such import *\np.go(sibling, other)\n',
  'a loop over a stream': 'while line := stream.readline():\n    print(line.split(",")[1])\nprint("end")\n',
  'a variable that the environment lacks': 'import os\nprint(os.environ["NOT_SET_ANYWHERE"])\n',
  'boundaries and literals': 'if n > 1000 and mode == "fast" and "k" in options:\n    print(options["k"])\n',
  'functions that nothing calls':
    'class A:\n    def f(self, x):\n        def g(y):\n            return y + self.z\n        return g\n',
  'the standard library, given invented values':
    'import json, re\nprint(json.loads(text), re.sub("a", "b", name), int(n))\n',
};

describe.each(pythonVersions)('on the %s Python', (version) => {
  test.each(Object.entries(constructs))('every line completes: %s', async (_, code) => {
    expect(missed(await run(code, { python: pythons[version] }))).toEqual([]);
  });

  // Python 3.9 has no such statement.
  if (version !== 'old')
    test('every case of a match is reached', async () => {
      const cases = ['0', '"go"', '[a, b]', '{"kind": k}', 'Point(x=0)', 'Color.RED', '_'];
      const code = `match subject:\n${cases.map((each) => `    case ${each}:\n        pass\n`).join('')}`;
      expect(missed(await run(code, { python: pythons[version] }))).toEqual([]);
    });
});

describe('coverage is honest', () => {
  test.each([
    ['if x > 5 and x < 3:\n    pass\n', [2]],
    ['if x.a == 1:\n    if x.a == 2:\n        pass\n', [3]],
    ['x.go()\nif x == 1 and x == 2:\n    pass\n', [3]],
    ['if x:\n    if not x:\n        pass\n', [3]],
    ['if x * x < 0 or y - y == 1:\n    pass\n', [2]],
    ['if f(1) != f(1):\n    pass\n', [2]],
    ['if isinstance(x, int) and isinstance(x, str):\n    pass\n', [2]],
    ['x = 3\nif x > 5:\n    pass\n', [3]],
    ['try:\n    1 / 0\nexcept ZeroDivisionError:\n    pass\n', [2]],
    ['"text".uper()\nprint(1)\n', [1, 2]],
    ['a = 1; {}["k"]\n', [1]],
    ['return 1 / 0\n', [1]],
    ['exit(x)\nprint(1)\n', [2]],
  ])('%j misses %j', async (code, lines) => {
    expect(missed(await run(code))).toEqual(lines);
  });

  test('it counts first lines, and neither docstrings nor clauses', async () => {
    const { coverage } = await run('"""Doc."""\nx = [\n  1,\n]\nif x:\n    raise Odd()\nelse:\n    pass\n');
    expect(coverage).toEqual({ executable: [2, 5, 6, 8], executed: [2, 5, 6] });
  });
});

describe('values', () => {
  test('follow annotations, into nested containers', async () => {
    const report = await run(`
      def f(table: dict[str, list[int]], pair: tuple[float, str]):
          for key, numbers in table.items():
              print(type(key).__name__, type(numbers[0]).__name__, *[type(each).__name__ for each in pair])
    `);
    expect(report.runs[0]).toMatchObject({ called: 'f', output: 'str int float str\n' });
  });

  test('are reported with their place, beside what the code computed', async () => {
    const report = await run('é = "😀"; n = user.age + 1\nreturn n * 2\n', { pins: { 'user.age': '20' } });
    expect(report.runs[0]).toMatchObject({ outcome: 'returned', detail: '42', line: 2 });
    expect(report.runs[0]?.injected.at(-1)).toEqual({
      key: 'user.age',
      value: '20',
      origin: 'pinned',
      location: { file: 'Untitled-1', startLine: 1, endLine: 1, startColumn: 15, endColumn: 23 },
    });
    expect(report.runs[0]?.computed).toContainEqual({ line: 1, name: 'n', value: '21' });
  });

  test('show the exception, if a pinned one fails on a function’s first line', async () => {
    const report = await run('def half(count):\n    return 1 / count\n', { pins: { count: '0' } });
    expect(report.runs[0]).toMatchObject({ called: 'half', exception: { type: 'ZeroDivisionError' } });
    expect(report.notices).toEqual([]);
  });

  test('can be pinned by the key that a report gave', async () => {
    const code = 'print(load(path), config["port"])\n';
    expect(Object.keys(invented(await run(code)))).toContain('load(path)');
    const report = await run(code, { pins: { 'load(path)': '[1]', 'config["port"]': '80', other: '1' } });
    expect(report.runs[0]?.output).toBe('[1] 80\n');
    expect(report.notices).toEqual([expect.stringContaining('other was not used')]);
  });

  test('are real for the standard library, even with no import', async () => {
    const report = await run('print(math.floor(2.5), Counter("aab")["a"])\n');
    expect(report.runs[0]).toMatchObject({ output: '2 2\n', injected: [] });
  });

  test('are the same for the same seed, as are the clock and randomness', async () => {
    const code = `
      import random, time, uuid, datetime
      print(random.random(), time.time(), uuid.uuid4(), datetime.datetime.now(), {"a", "b", "c"}, object())
      if size > limit and name.startswith("x"):
          print(name)
    `;
    const first = await run(code, { seed: 7 });
    expect(await run(code, { seed: 7, pool: undefined })).toEqual(first);
    expect((await run(code, { seed: 8 })).runs[0]?.output).not.toBe(first.runs[0]?.output);
  });
});
