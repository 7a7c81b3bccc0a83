import { expect, test } from 'vitest';
import { projectWith } from '../../../../support/node-projects';
import { judgedIn } from './verdicts';

const files = {
  'schemas.ts': `import { z } from 'zod';
    export const Order = z.object({ id: z.string().uuid(),
      items: z.array(z.object({ sku: z.string().regex(/^[A-Z]{3}-\\d+$/), qty: z.number().int().min(1) })).min(1),
      kind: z.enum(['a', 'b']).default('a'), note: z.string().optional() });
    export type Order = z.infer<typeof Order>;`,
  'decodep.ts': `const double = (_t: object, _k: string, d: PropertyDescriptor) => {
      const f = d.value;
      d.value = (n: number) => 2 * f(n); };
    const Tag = (n: string) => (c: any) => { c.tag = n; };
    @Tag('x')
    export class Calc {
      @double
      of(n: number) { return n; }
    }`,
  'tla_dep.ts': `await new Promise((r) => setTimeout(r, 5));
    export const double = (n: number) => n * 2;
    export const twice = double;`,
  'tla_mid.ts': `import { twice } from './tla_dep';
    export const again = await Promise.resolve(twice);`,
  'state.ts': `
    export const state = { debug: false };
    const handlers = new Map<string, number>();
    export function register(k: string, n: number) { handlers.set(k, n); }`,
};
const judged = (file: string, text: string) => judgedIn(projectWith(['zod'], files), file, text);

test.each<[string, string, string, RegExp]>([
  [
    'a bound on a value of an inferred type',
    'm.ts',
    `import type { Order } from './schemas';
    export const bulk = (order: Order) => order.kind === 'b' && order.items.some((i) => i.qty «>=¦>» 10);`,
    /sku: '[A-Z]{3}-\d+', qty: 10/,
  ],
  [
    'what is done with a parsed body',
    'm.ts',
    `import { Order } from './schemas';
    export function handle(req: any, res: any) {
      const parsed = Order.safeParse(req.body);
      if (!parsed.success) return res.status(400).end();
      res.json({ n: parsed.data.items.length«¦ - 1» });
    }`,
    /req.body = \{ id: /,
  ],
  [
    'a schema that accepts more',
    'm.ts',
    `import { z } from 'zod';
    export const Item = z.object({ qty: z.number()«.int().min(1)¦.positive()» });`,
    /qty: \d\.5/,
  ],
  [
    'a decorator that only marks',
    'm.ts',
    `function Auth(r: string): any { return () => {}; }
    export class A {
      «@Auth("admin")¦»
      f(n: number) { return n + 1; }
    }`,
    /decorators was @Auth\('admin'\)/,
  ],
  [
    "a wrapping decorator's argument",
    'm.ts',
    `function clamp(max: number) { return (_t: object, _k: string, d: PropertyDescriptor) => { const f = d.value;
      d.value = function (n: number) { return Math.min(max, f.call(this, n)); }; }; }
    export class A {
      @clamp(«10¦20»)
      f(n: number) { return n + 1; }
    }`,
    /was 10, and is now 11/,
  ],
  [
    'an imported object',
    'm.ts',
    `import { state } from "./state";
    export function f() { state.debug = «true¦false»; }`,
    /debug: true/,
  ],
  [
    'an imported registry',
    'm.ts',
    `import { register } from "./state";
    export function f(k: string) { register(k, «1¦2»); }`,
    /^state.handlers/,
  ],
])('%s is a change', async (_, file, text, said) => {
  expect(await judged(file, text)).toEqual({ verdict: 'changed', said: expect.stringMatching(said) });
});

test.each([
  [
    'a test that the schema makes needless',
    'm.ts',
    `import type { Order } from './schemas';
    export const total = (order: Order) => order.items«.filter((i) => i.qty > 0)¦».reduce((s, i) => s + i.qty, 0);`,
  ],
  [
    'a schema in other words',
    'm.ts',
    `import { z } from 'zod';
    export const Item = z.object({ qty: z.number().int()«.min(1)¦.positive()» });`,
  ],
  [
    'work that a decorator has done',
    'm.ts',
    `function abs(f: any, _c: any) { return function (this: any, n: number) { return f.call(this, Math.abs(n)); }; }
    export class A {
      @abs
      f(n: number) { return «Math.abs(n)¦n» + 1; }
    }`,
  ],
  [
    'a decorated class that is imported',
    'm.ts',
    `import { Calc } from './decodep';
    export const f = (n: number) => «new Calc().of(n) + (Calc as any).tag¦2 * n + 'x'»;`,
  ],
  [
    'a function from behind a top-level await',
    'm.ts',
    `import { double } from "./tla_dep";
    import { again } from "./tla_mid";
    export function f(n: number) { return «double¦again»(n); }`,
  ],
])('%s is no change', async (_, file, text) => {
  expect(await judged(file, text)).toEqual({ verdict: 'preserved', said: expect.stringMatching(/^likely/) });
});

test('a package that hands CommonJS its exports from an ES module is loaded', async () => {
  const root = projectWith([], {
    'node_modules/one/index.js': "module.exports = require('./own.mjs')();",
    'node_modules/one/own.mjs': "const one = () => 1;\nexport { one as 'module.exports' };",
  });
  const text = "const one = require('one');\nexports.f = () => «one¦1»;";
  expect((await judgedIn(root, 'm.js', text)).verdict).toBe('preserved');
});

test.each([
  ['changed', "app.get('«/a¦/b»', (req, res) => { res.json(1); });"],
  ['changed', "app.use(express.json({ limit: '«1mb¦2mb»' }));"],
  ['changed', "app.get('/a', (req, res) => { res.sendStatus(«200¦204»); });"],
  ['preserved', "«app.get('/api/a', send);¦app.use('/api', express.Router().get('/a', send));»"],
])('an Express application is %s by %s', async (verdict, statement) => {
  const text = `const express = require('express');
    const send = (req, res) => { res.end(); };
    exports.make = () => {
      const app = express();
      ${statement}
      return app;
    };`;
  expect((await judgedIn(projectWith(['express']), 'm.js', text)).verdict).toBe(verdict);
});
