import { describe, expect, it } from 'vitest';
import { makeProject } from '../../../../support/project';
import { compare, ensures, statusesOf, withOracles } from './checking';

const files = {
  'tsconfig.json': '{ "compilerOptions": { "lib": ["es2020"], "paths": { "@model": ["./model.ts"] } } }',
  'model.ts': `
    enum Hidden { Low = 3, High = 7 }
    export interface Job { kind: 'print'; level: Hidden; trays: ('upper' | 'lower')[]; 'page-count': number }
    export type Cents = number & { readonly brand: 'cents' };
    export type Doubled<T> = { [K in keyof T]: T[K] extends string ? 2 : -2 };
    class Stack<T> {
      items: T[] = [];
      push(item: T): void { this.items.push(item); }
    }
    export class Names extends Stack<string> {}
  `,
  'jobs.ts': `
    import type { Cents, Doubled, Job, Names } from '@model';
    import type { Id } from 'a-missing-package';

    export const pages = (job: Job): number => job['page-count'] * job.level;
    export const tax = (amount: Cents): number => amount / 10;
    export const strangers = (names: Names): number => names.items.filter((each) => typeof each !== 'string').length;
    export const lengthOf = (id: Id): number => (typeof id === 'symbol' ? 1 : -1);
    export const sum = (pair: Doubled<{ a: string; b: number }>): number => pair.a + pair.b - 1;
  `,
};
const isNatural = [ensures(compare('result', '>=', 0))];
const oracles = {
  pages: isNatural,
  tax: isNatural,
  lengthOf: isNatural,
  sum: isNatural,
  strangers: [ensures(compare('result', '==', 0))],
};
const unsure = expect.stringMatching(/^unchecked: .*stand-ins/);

describe('the types that guide checked calls', () => {
  it("are read without the project's compiler, and nothing that they may exclude is blamed", async () => {
    const root = makeProject(files);
    expect(await statusesOf(await withOracles(root, 'jobs.ts', oracles))).toEqual({
      'pages#0': expect.stringMatching(
        /^violated: pages\({ kind: 'print', level: [37], trays: \[], 'page-count': -1 }\)/,
      ),
      'tax#0': unsure,
      'lengthOf#0': unsure,
      'strangers#0': 'holds',
      'sum#0': 'violated: sum({ a: 2, b: -2 }) returned -1',
    });
  });

  it('include a required class that JSDoc names', async () => {
    const root = makeProject({
      'span.js': `
        class Span {
          /** @param {number} start @param {number} end */
          constructor(start, end) { this.start = start; this.end = end; }
        }
        module.exports = { Span };
      `,
      'width.js': `
        const { Span } = require('./span');
        /** @param {...Span} spans */
        exports.width = (...spans) => spans.reduce((sum, { start, end }) => sum + end - start, 0);
      `,
    });
    const statuses = await statusesOf(await withOracles(root, 'width.js', { width: isNatural }));
    expect(statuses['width#0']).toMatch(/^violated: width\(\.\.\.\[new Span\(/);
  });
});
