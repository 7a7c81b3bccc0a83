import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { readerFor } from '../../../../engine/features/clones/readers';
import type { Span } from '../../../../engine/languages/structure';
import { dedent, pythons } from '../../../support/project';
import { awkwardFunctions } from './awkward-functions';
import { syntaxErrors } from './compilers';

describe.each(awkwardFunctions)('$path', ({ path, sources }) => {
  test('every mutant parses, by a parser other than the one that made it', async () => {
    const reader = await readerFor(path);
    const mutants = sources.flatMap((source) => {
      const { statements, tokens } = reader.analyse(source) ?? expect.unreachable(source);
      const pieces: Span[][][] = [
        statements.map((statement) => statement.tokens.flatMap((index) => tokens[index] ?? [])),
        statements.flatMap(({ parts }) => parts.map((part) => [part])),
        tokens.map((token) => [token]),
      ];
      const removals = fc.oneof(...pieces.map((kind) => fc.subarray(kind)));
      return fc
        .sample(removals, { seed: 6, numRuns: 300 })
        .map((marked) => reader.remove(source, marked.flat()).source);
    });
    const distinct = [...new Set(mutants)];
    expect(distinct.length).toBeGreaterThan(350);

    const [ofBroken, ...errors] = syntaxErrors(path, [`${sources[0]})`, ...distinct], pythons.bare);
    expect(ofBroken).not.toBe('');
    expect(errors).toHaveLength(distinct.length);
    expect(errors.flatMap((error, index) => (error ? `${error}\n${distinct[index]}` : [])).slice(0, 2)).toEqual([]);
  });

  test('a function has the same tokens in a file as alone', async () => {
    const reader = await readerFor(path);
    for (const source of sources) {
      const file = path.endsWith('.java') ? `class A {\n${source}\n}` : `\n${source}\n`;
      const [found] = reader.functions(file).functions;
      const moved = found?.tokens.map((token) => ({
        ...token,
        start: token.start - found.start,
        end: token.end - found.start,
      }));
      expect(moved).toEqual(reader.read(source)?.tokens);
    }
  });
});

test.each([
  ['a.py', 'def f(a):\n    if a:\n        g(a)\n    return a', 'if a:', 'def f(a):\n    g(a)\n    return a'],
  ['a.py', 'def f(a):\n    if a:\n        g(a)', 'g(a)', 'def f(a):\n    if a:\n        pass'],
  ['a.py', 'def f(a):\n    return g(a, 2 * a, 3)', '2 * a', 'def f(a):\n    return g(a, 3)'],
  ['a.js', 'function f(a) { return a.trim().slice(1); }', '.slice(1)', 'function f(a) { return a.trim(); }'],
  ['A.java', 'int f(int a) { return a + g(a); }', 'g(a)', 'int f(int a) { return a; }'],
])('%s: %j without %j', async (path, source, piece, expected) => {
  const start = source.indexOf(piece);
  expect((await readerFor(path)).remove(source, [{ start, end: start + piece.length }]).source).toBe(expected);
});

test.each([
  [
    'a.py',
    `
    def f(items, out):
        began = now()
        kept = []
        for item in items:
            if item < 0:
                continue
            kept.append(item)
        print(now() - began)
        out.count = len(items)
        return kept`,
    ['began = now()', 'print(now() - began)'],
  ],
  [
    'a.ts',
    `
    function f(n: number) {
      let unit = 'cm';
      unit = 'm';
      const spare = [n];
      spare.push(1);
      save(unit);
    }`,
    ["let unit = 'cm';", 'const spare = [n];', 'spare.push(1);'],
  ],
  [
    'A.java',
    `
    void f(int n) {
      log.info("starting");
      int twice = 2 * n;
      System.out.println(twice);
    }`,
    ['log.info("starting");'],
  ],
  [
    'b.py',
    `
    def f(db, rows, out):
        log = []
        log.append(len(rows))
        gone = db.execute(query)
        logger.info(gone)
        print(rows, file=out)
        print(rows, file=sys.stderr)
        return log`,
    ['logger.info(gone)', 'print(rows, file=sys.stderr)'],
  ],
  [
    'b.js',
    `
    function f(rows) {
      const spare = rows.map((row) => { return row.id; });
      const names = rows.map((row) => { return row.name; });
      console.log(names);
    }`,
    ['const spare = rows.map((row) => { return row.id; });', 'return row.id;'],
  ],
])('%s: what no result or effect depends on is not core', async (path, text, expected) => {
  const source = dedent(text).trim();
  const statements = (await readerFor(path)).analyse(source)?.statements ?? [];
  expect(statements.filter(({ core }) => !core).map(({ start, end }) => source.slice(start, end))).toEqual(expected);
});

test('functions are named after what holds them, and one that does not parse is counted', async () => {
  const source = dedent(`
    export class Cart {
      add = (item) => this.items.push(item);
      get größe() { return 1; }
    }
    module.exports.view = function () { return <b>{[1].map((n) => n)}</b>; };
    function broken() { return 1 +; }
    it('adds up', () => { go(); });
  `);
  const { functions, damaged } = (await readerFor('a.jsx')).functions(source);
  expect(functions.map(({ name, startLine }) => `${startLine} ${name}`)).toEqual([
    '2 Cart.add',
    '3 Cart.größe',
    '5 module.exports.view',
    '5 module.exports.view.map callback',
    "7 it('adds up') callback",
  ]);
  expect(damaged).toBe(1);
});

test('an unindented line in a string does not end the last function', async () => {
  const source = `def f():\n    return '''\n${'text\n'.repeat(20)}'''\nTABLE = [1]\n`;
  expect((await readerFor('a.py')).functions(source).functions).toMatchObject([{ name: 'f', endLine: 23 }]);
});
