import { realpathSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { projectWith } from '../../../../support/node-projects';
import { checkout } from '../../../../support/project';
import { observe } from './observing';

test('a project with Vitest and fast-check but no test yet gets a table, a property and no pinned time', async () => {
  const cwd = projectWith(['vitest'], {
    'package.json': JSON.stringify({ type: 'module', devDependencies: { vitest: '*', 'fast-check': '*' } }),
    'shop.ts': `
      export const fee = (age: number): number => (age >= 67 ? 10 : 20);

      export function ranked(scores: number[]): number[] {
        return scores.slice().sort((a, b) => a - b);
      }

      export async function ticket(name: string) {
        if (name === '') throw new RangeError('no name');
        return { name: name.toUpperCase(), at: Date.now(), draw: Math.random() };
      }
    `,
  });
  symlinkSync(
    realpathSync(join(checkout, 'node_modules', 'fast-check')),
    join(cwd, 'node_modules', 'fast-check'),
    'junction',
  );
  const { report, catching, claims, text } = await observe(cwd, 'shop.ts', { withTests: true });
  expect(report.tests).toMatchObject([{ file: 'shop.test.ts', framework: 'Vitest', createsFile: true }]);
  expect(catching('fee', '`>` for `>=`')[0]?.expression).toBe('fee(67) === 10');
  expect(text).toMatch(/test\.each\(\[[\s\S]*\[67, 10\],[\s\S]+expect\(fee\(age\)\)\.toStrictEqual\(expected\)/);
  expect(text).toMatch(/fc\.property\(fc\.array\(fc\.integer.+\(scores\) => \{/);
  expect(text).toContain("import { fee, ranked, ticket } from './shop'");
  expect(text).toContain(".rejects.toThrow('no name')");
  expect(claims('ticket')).toContain('.name === ');
  expect(claims('ticket')).not.toMatch(/\.(at|draw) |at: /);
});

test('an object literal that was built from its type is real, unless it holds a mock', async () => {
  const cwd = projectWith(['vitest'], {
    'package.json': JSON.stringify({ type: 'module', devDependencies: { vitest: '*' } }),
    'lines.ts': `
      interface Line { price: number; size: { count: number }; due: Date }
      export const cost = (line: Line): number => line.price * line.size.count + 1;
      export const quoted = (shop: { quote(): number }): number => shop.quote() + 1;
    `,
  });
  const { of, text } = await observe(cwd, 'lines.ts', { withTests: true });
  const sourcesOf = (name: string) => [...new Set(of(name).map(({ source }) => source))];
  expect([sourcesOf('cost'), sourcesOf('quoted')]).toEqual([['constructed'], ['invented']]);
  expect(text).toMatch(/price: .+size: \{ count: /s);
});

test('in JavaScript with node:test, an object is seen by what its methods answer', async () => {
  const cwd = projectWith([], {
    'stock.js': `
      class Stock {
        #counts = new Map();
        add(name, count) {
          this.#counts.set(name, this.countOf(name) + count);
        }
        countOf(name) {
          return this.#counts.get(name) ?? 0;
        }
      }
      module.exports = { Stock };
    `,
  });
  const { text } = await observe(cwd, 'stock.js', { line: 3, withTests: true });
  expect(text).toMatch(/stock\.add\(name, .+\);\s+assert\.deepStrictEqual\(stock\.countOf\(name\), /);
  expect(text).toContain("require('node:test')");
});

test('a module loads that exports a name above its declaration, and has a field named get and no semicolons', async () => {
  const cwd = projectWith([], {
    'routes.ts': `
      export { three as most }
      const three = 3
      export class Routes {
        get!: () => void
        post!: () => void
        put!: () => void
        most = 3
      }
    `,
    'room.ts': `
      import { most, Routes } from './routes'
      export const room = (used: number): number => new Routes().most - used / most
    `,
  });
  const { catching } = await observe(cwd, 'room.ts', {});
  expect(catching('room', '`+` for `-`')).not.toHaveLength(0);
});

test("a table's entries get faults, and a helper of the test file keeps its name", async () => {
  const cwd = projectWith([], {
    'rates.js': `
      const rates = { gold: 20, silver: 15 };
      function discount(level, price) {
        return price - (rates[level] ?? 0);
      }
      module.exports = { discount };
    `,
    'rates.test.js': `
      const { test } = require('node:test');
      const assert = require('node:assert/strict');
      const discount = () => 0;
      test('the helper', () => assert.equal(discount(), 0));
    `,
  });
  const { of, text } = await observe(cwd, 'rates.js', { withTests: true });
  expect(of('discount').flatMap(({ catches = [] }) => catches.map(({ location }) => location.startLine))).toContain(1);
  expect(text).toContain("const { discount: discountUnderTest } = require('./rates');");
  expect(text).toContain("discountUnderTest('gold', ");
});
