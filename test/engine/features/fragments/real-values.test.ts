import { describe, expect, test } from 'vitest';
import type { RunReport } from '../../../../engine/reports/run';
import { hasLayers, logsIntoProject } from '../../../support/layers';
import { nodeProject } from '../../../support/node-projects';
import { makeProject, pythons, snapshot } from '../../../support/project';
import { invented, lines, missed, warmRunning } from './running';

const { runFile } = warmRunning();
const computed = ({ runs }: RunReport, index = 0) =>
  Object.fromEntries(runs[index]?.computed.map(({ name, value }) => [name, value]) ?? []);

const shops = {
  python: () => ({
    file: 'shop.py',
    python: pythons.applications,
    cwd: makeProject({
      'shop.py': `
        def bill(prices, rate):
            net = sum(prices.values())
            tax = net * rate
            if tax > 900:
                raise ValueError("too much")
            if net == 77:
                return 0
            return net + tax`,
      'test_shop.py': `
        import pytest, shop

        def test_small():
            assert shop.bill({"tea": 12, "cake": 28}, 0.25)

        def test_large():
            with pytest.raises(ValueError):
                shop.bill({"car": 8000}, 0.5)`,
    }),
  }),
  typescript: () => ({
    file: 'shop.ts',
    cwd: nodeProject(
      { type: 'module', devDependencies: { vitest: '*' } },
      {
        'shop.ts': `
          export function bill(prices: Record<string, number>, rate: number) {
            const net = Object.values(prices).reduce((a, b) => a + b, 0);
            const tax = net * rate;
            if (tax > 900)
              throw new RangeError('too much');
            if (net === 77)
              return 0;
            return net + tax;
          }`,
        'shop.test.ts': `
          import { expect, test } from 'vitest';
          import { bill } from './shop';
          test('small', () => { expect(bill({ tea: 12, cake: 28 }, 0.25)).toBeTruthy(); });
          test('large', () => { expect(() => bill({ car: 8000 }, 0.5)).toThrow(); });`,
      },
    ),
  }),
};

test.each(['python', 'typescript'] as const)(
  '%s: the tests give values, and only what they miss is invented',
  async (name) => {
    const { file, ...asking } = shops[name]();
    const before = snapshot(asking.cwd);
    const report = await runFile(file, { ...asking, selection: lines(3, 8) });
    expect(snapshot(asking.cwd)).toEqual(before);
    expect(missed(report)).toEqual([]);
    expect(report.runs).toMatchObject([
      {
        source: 'recorded',
        test: expect.stringContaining('small'),
        outcome: 'returned',
        line: 8,
        executed: [3, 4, 6, 8],
      },
      { source: 'recorded', outcome: 'raised', exception: { message: 'too much', line: 5 }, executed: [3, 4, 5] },
      { source: 'invented', executed: [3, 4, 6, 7] },
    ]);
    expect(invented(report)).toEqual({ net: '40', rate: '0.25' });
    expect(computed(report, 1).tax).toMatch(/^4000/);
  },
);

const texts = {
  'a.py': `
    from decimal import Decimal
    class Money:
        def __init__(self, cents): self.cents = cents
    def f(token, price):
        head, _, tail = token.partition(".")
        exp = int(len(tail) + 100)
        unused = print("no")
        seen = []
        seen.append(exp)
        left = seen[0] - exp + 7
        due = price.cents + left`,
  'a.ts': `
    // Money
    class Money {
      constructor(readonly cents: number) {} }
    export function f(token: string, price) {
      const [head, tail = ''] = token.split('.');
      const exp = Number(tail.length + 100);
      const unused = console.log('no');
      const seen = [];
      seen.push(exp);
      const left = seen[0] - exp + 7;
      const due = price.cents + left; }`,
};

describe.each(['a.py', 'a.ts'] as const)('in %s', (file) => {
  const run = (pins = {}) =>
    runFile(file, { cwd: makeProject({ [file]: texts[file] }), selection: lines(10, 11), pins });

  test('a name that is set above the selection gets its value there', async () => {
    const report = await run();
    expect(report.coverage).toEqual({ executable: [10, 11], executed: [10, 11] });
    expect(computed(report).left).toBe('7');
    expect(Number(computed(report).exp)).toBeGreaterThanOrEqual(100);
    expect(invented(report)).not.toHaveProperty('exp');
    expect(report.runs[0]?.output).toBe('');
  });

  test('a pin is any expression, and takes the place of what is set above', async () => {
    const report = await run({ exp: '2 * 21', price: `${file === 'a.ts' ? 'new ' : ''}Money(5 + 5)` });
    expect(invented(report).exp).toBe('42');
    expect(computed(report).due).toBe('17');
  });

  test.each(['Ada', '1 +'])('the pin %s is refused', async (price) => {
    expect((await run({ price })).problem).toMatchObject({ code: 'bad-pin', cause: expect.stringContaining(price) });
  });
});

test('an object comes from its constructor', async () => {
  const cwd = makeProject({
    'a.py': `
      class Meter:
          def __init__(self, limit: int):
              self._limit, self._used = limit, []

          def left(self):
              return self._limit - len(self._used)`,
  });
  const report = await runFile('a.py', { cwd, selection: lines(6, 6) });
  expect(report.runs).toMatchObject([{ source: 'constructed', injected: [{ key: 'self', origin: 'constructed' }] }]);
  expect(invented(report).self).toBe(`Meter(${report.runs[0]?.detail})`);
});

test('where the statements above cannot run, their names are invented', async () => {
  const cwd = makeProject({ 'a.py': 'def f():\n    n = 1 // 0\n    return n + 1' });
  const report = await runFile('a.py', { cwd, selection: lines(3, 3) });
  expect(report.runs).toMatchObject([{ outcome: 'returned', injected: [{ key: 'n' }] }]);
});

test.each([
  [
    'a.py',
    'def fill(to): to.append(1)\ndef f():\n seen = []\n fill(seen)\n rows = [1]\n alias = rows\n alias.append(4)\n n = len(rows + seen)',
  ],
  [
    'a.js',
    [
      'function fill(to) { to.push(1); }',
      'function f() {',
      ' const seen = [];',
      ' fill(seen);',
      ' const rows = [1];',
      ' const alias = rows;',
      ' alias.push(4);',
      ' const n = [...rows, ...seen].length; }',
    ].join('\n'),
  ],
])('%s: what a call or an alias does above the selection counts', async (file, text) => {
  expect(computed(await runFile(file, { cwd: makeProject({ [file]: text }), selection: lines(8, 8) })).n).toBe('3');
});

test.runIf(hasLayers)('tests that write into the project give values', async () => {
  const report = await runFile('fees.py', {
    cwd: makeProject(logsIntoProject),
    python: pythons.applications,
    selection: lines(2, 2),
  });
  expect(computed(report)).toEqual({ rate: '7351' });
});

test('a run reads back what it wrote over a real file', async () => {
  const cwd = makeProject({
    'note.txt': 'old',
    'a.py': 'with open("note.txt", "w") as file: file.write("new")\ntext = open("note.txt").read()',
  });
  expect(computed(await runFile('a.py', { cwd })).text).toBe("'new'");
});

test("a call goes with the test that made it, under Node's own runner, and a line may hold two statements", async () => {
  const cwd = makeProject({
    'package.json': '{ "scripts": { "test": "node --test" } }',
    'm.js': 'exports.pick = (k, xs) => {\n  if (k > 5) return xs[0];\n  return 0;\n};',
    'm.test.js': `
      const { test } = require('node:test');
      const { pick } = require('./m');
      test('first', () => {});
      test('second', () => { pick(9, [41]); });
      test('third', () => {});`,
  });
  const { runs } = await runFile('m.js', { cwd, selection: lines(2, 2) });
  expect(runs).toMatchObject([{ test: expect.stringContaining('second'), outcome: 'returned', detail: '41' }]);
});
