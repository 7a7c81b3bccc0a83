import { spawnSync } from 'node:child_process';
import { describe, expect, it } from 'vitest';
import { draftOracleTest } from '../../../../../engine/features/oracles/insert/draft-oracle-test';
import { withRunners } from '../../../../support/node-projects';
import { dedent, makeProject, snapshot } from '../../../../support/project';
import { asks, compare, either, ensures, insert, is, requires, statusesOf, throws, withOracles } from './checking';

const orders = {
  'package.json': '{ "type": "module" }',
  'src/model.ts': `
    export enum Tier { Basic, Gold }
    interface Named { name: string }
    export interface Line extends Named { count: number; unit: 'kg' | 'piece'; parent?: Line }
    export class OrderError extends Error {}
  `,
  'src/orders.ts': `
    import { type Line, OrderError, type Tier } from './model.js';

    let served = 0;

    export class Queue<T> {
      #items: T[] = [];
      push(item: T): void { this.#items.push(item); }
      isEmpty(): boolean { return this.#items.length === 0; }
      get size(): number { return this.#items.length; }
      shift(): T { served++; return this.#items.shift() as T; }
    }

    export function total(lines: Line[], tier: Tier): number {
      if (lines.length === 0) throw new OrderError('no lines');
      return lines.reduce((sum, line) => sum + line.count, -tier);
    }

    export const reserve = async (count: number, notify: (count: number) => void): Promise<number> => {
      await new Promise((done) => setTimeout(done, 60_000));
      if (count < 0 || count > 10) throw new RangeError('count');
      notify(count);
      return count;
    };

    function half(count: number): number { return count / 2; }

    export function greet(name: string): string { return 'Hello ' + name; }
  `,
};
const badCount = throws('RangeError', either(compare('count', '<', 0), compare('count', '>', 10)));
const noLines = throws('OrderError', is('lines', 'empty'));

describe('checking TypeScript and JavaScript assertions', () => {
  it('builds inputs from the declared types, and blames none that they exclude', async () => {
    const file = await withOracles(makeProject(orders), 'src/orders.ts', {
      'Queue.shift': [throws('Error', asks('this', 'isEmpty'))],
      'Queue.size': [ensures(compare('result', '>=', 0))],
      total: [noLines, ensures(compare('result', '>=', 0))],
      reserve: [badCount],
      half: [requires(compare('count', '>', 0)), ensures(compare('result', '>', 0))],
      greet: [throws('TypeError', is('name', 'undefined'))],
    });
    expect(await statusesOf(file)).toEqual({
      'Queue.size#0': 'holds',
      'total#0': 'holds',
      'reserve#0': 'holds',
      'half#0': 'holds',
      'half#1': 'holds',
      'Queue.shift#0': 'violated: new Queue().shift() returned undefined',
      'total#1': expect.stringMatching(
        /^violated: total\(\[ { count: -?\d, unit: '\w+', name: 'name' } ], Tier\.\w+\) returned -1/,
      ),
      'greet#0': 'unchecked: Only inputs that the declared types exclude met its condition.',
    });
  });

  it('calls CommonJS by its JSDoc types, with no effects', async () => {
    const root = makeProject({
      'kept.txt': 'kept',
      'tools.js': `
        const fs = require('node:fs');

        /** @param {Array<number>} values */
        exports.first = function (values) {
          return values[0];
        };

        /** @param {number} count */
        function purge(count) {
          if (count < 0 || count > 10) throw new RangeError('count');
          fs.unlinkSync(__dirname + '/kept.txt');
          console.log('purged '.repeat(5000));
        }

        function spin(count) {
          for (;;) count++;
        }

        function quit(count) {
          process.exit(3);
        }
      `,
    });
    const before = snapshot(root);
    const file = await withOracles(root, 'tools.js', {
      first: [throws('Error', is('values', 'empty'))],
      purge: [badCount],
      spin: [badCount],
      quit: [badCount],
    });
    expect(await statusesOf(file)).toEqual({
      'first#0': 'violated: first([]) returned undefined',
      'purge#0': 'holds',
      'spin#0': expect.stringMatching(/^unchecked: A call did not finish/),
      'quit#0': expect.stringMatching(/^unchecked: A call did not finish/),
    });
    expect(snapshot(root)).toEqual(before);
  });
});

describe('inserting TypeScript and JavaScript tests', () => {
  const project = (files: Record<string, string>) => withRunners(makeProject(files));
  const node = (cwd: string, ...args: string[]) => spawnSync(process.execPath, args, { cwd, encoding: 'utf8' });
  const rates = `
    /** @param {number} count */
    async function reserve(count) {
      if (count < 0) throw new RangeError('count');
    }

    module.exports = { reserve };
  `;

  it('writes a new Vitest file beside the others', async () => {
    const root = project({
      ...orders,
      'test/other.test.ts': "import { it } from 'vitest';\nimport '../src/model.js';\n\nit('loads', () => {});\n",
    });
    const test = await draftOracleTest(await withOracles(root, 'src/orders.ts', { total: [noLines] }), 'total#0');
    expect(test).toMatchObject({ framework: 'Vitest', createsFile: true, run: 'passed' });
    expect(insert(root, test)).toBe(
      dedent(`
        import { expect, it } from 'vitest';
        import { total } from '../src/orders.js';
        import { OrderError, Tier } from '../src/model.js';

        it('total throws OrderError when lines is empty', () => {
          // As documented.
          expect(() => total([], Tier.Basic)).toThrow(OrderError);
        });
      `),
    );
  });

  it('adds to the suite of a Jest file a test that shows the contradiction', async () => {
    const root = project({
      'package.json': '{ "scripts": { "test": "jest" } }',
      'rates.js': rates,
      'rates.test.js': "describe('rates', () => {\n  test('loads', () => {})\n})\n",
    });
    const test = await draftOracleTest(await withOracles(root, 'rates.js', { reserve: [badCount] }), 'reserve#0');
    expect(test).toMatchObject({ framework: 'Jest', createsFile: false, run: 'failed' });
    expect(insert(root, test)).toContain(
      '    await expect(async () => reserve(11)).rejects.toThrow(RangeError)\n  })\n})\n',
    );
  });

  it("uses Node's own runner for a lone file", async () => {
    const root = makeProject({ 'rates.js': rates });
    const oracles = { reserve: [throws('RangeError', either(compare('count', '==', -1), compare('count', '<', -1)))] };
    const test = await draftOracleTest(await withOracles(root, 'rates.js', oracles), 'reserve#0');
    expect(test).toMatchObject({ framework: 'node:test', createsFile: true, run: 'passed' });
    insert(root, test);
    expect(node(root, '--test', '--test-reporter=tap').stdout).toMatch(/^ok 1 - reserve throws RangeError when count/m);
  });
});
