import { tmpdir } from 'node:os';
import { expect, test } from 'vitest';
import { commitAll, makeProject, writeFiles } from '../../../../support/project';
import { check } from '../../../features/changes/checking';
import { compareIn, versionsOf } from './verdicts';

const verdictsIn = async (cwd: string, file: string, text: string) => {
  const { functions } = await compareIn(cwd, file, ...versionsOf(text));
  return Object.fromEntries(functions.map(({ name, verdict }) => [name, verdict]));
};

const optionalFields = Array.from({ length: 30 }, (_, at) => `field${at}?: string[]`).join('; ');

test.each<[string, string]>([
  [
    'a wide object that is gone through',
    `const f = (o: { ${optionalFields} }) => Object.values(o).map((each) => each?.[0] === 'none' ? «1¦2» : 0);`,
  ],
  [
    'a piece of a text, and a pattern that is put together',
    `const part = '[0-9]{3}';
    const code = new RegExp(\`^\${part}-\${part}$\`);
    const f = (line: string) => code.test(line.split(':').at(-1) ?? '') ? «1¦2» : 0;`,
  ],
  ['a header', "const f = (r: Request) => r.headers.get('X-Mode') === 'fast' && r.method === 'PUT' ? «1¦2» : 0;"],
  ['an address', "const f = (r: Request) => r.url.includes('%25') ? «1¦2» : 0;"],
  ['a query', "const f = (u: URL) => u.searchParams.get('page') === 'last' ? «1¦2» : 0;"],
  [
    'a deep field',
    `type Event = { all: { a: { b: { c: { names: Record<string, { value: string }[]> } } } }[] };
    const f = (e: Event) => Object.values(e.all[0].a.b.c.names).flat().map(({ value }) => value«¦.trim().length»);`,
  ],
])('the inputs reach %s', async (_, text) => {
  expect(await verdictsIn(tmpdir(), 'm.ts', text)).toEqual({ f: 'changed' });
});

test('the inputs follow the methods that a method calls', async () => {
  const text = `class A {
    isFast() { return this.mode === 'turbo' && this.limit > 50; }
    go(n) { if (this.isFast()) return n + «1¦2»; return n; } }`;
  expect(await verdictsIn(tmpdir(), 'm.js', text)).toEqual({ 'A.go': 'changed' });
});

test('a line is not reached until each statement on it is', async () => {
  const text = 'function f(n: number) {\n  if (n * n < 0) return «1¦2»;\n  return n;\n}';
  const { functions } = await compareIn(tmpdir(), 'm.ts', ...versionsOf(text));
  expect(functions).toMatchObject([{ verdict: 'inconclusive', reason: 'no run reached changed line 2' }]);
});

test("a function's own text is no part of what it does", async () => {
  const text = 'function f(a) { return [String(f), «a ? 1 : 0¦+!!a»]; }';
  expect(await verdictsIn(tmpdir(), 'm.js', text)).toEqual({ f: 'preserved' });
});

const money = `
  export class Money {
    #cents: number
    #unit = 'EUR'
    constructor(cents: number) { this.#cents = cents }
    get cents(): number { return this.#cents }
    isZero(): boolean { return #unit in this && this?.#cents === 0 }
  }`;

test('an imported class with private fields is an input, and its instances are told apart', async () => {
  const text = `
    import { Money } from './money';
    export const free = (price: Money) => «price.cents === 0¦price.isZero()»;
    export const double = (price: Money) => new Money(price.cents «*¦+» 2);`;
  expect(await verdictsIn(makeProject({ 'money.ts': money }), 'm.ts', text)).toEqual({
    free: 'preserved',
    double: 'changed',
  });
});

test('renaming a private field of an imported class is no change', async () => {
  const [old, now] = versionsOf(`
    import { Money } from './money';
    export const double = (price: Money) => new Money(«price.cents * 2¦2 * price.cents»);`);
  const cwd = makeProject({ 'money.ts': money, 'm.ts': old });
  commitAll(cwd);
  writeFiles(cwd, { 'money.ts': money.replaceAll('#cents', '#amount'), 'm.ts': now });
  expect((await check({ cwd, paths: ['m.ts'] })).functions).toMatchObject([{ verdict: 'preserved' }]);
});

test('types come through references and overloads', async () => {
  const cwd = makeProject({
    'tsconfig.json': '{ "files": [], "references": [{ "path": "./tsconfig.app.json" }] }',
    'tsconfig.app.json': '{ "compilerOptions": { "paths": { "@/*": ["./src/*"] } }, "include": ["src"] }',
    'src/types.ts': 'export interface Read { (job: { level?: 1 | 2 }): number; (job: { level?: 3 }, n: 1): number }',
  });
  const text = `
    import type { Read } from '@/types';
    export const level: Read = (job) => job.level «??¦||» 9;`;
  expect(await verdictsIn(cwd, 'src/m.ts', text)).toEqual({ level: 'preserved' });
});
