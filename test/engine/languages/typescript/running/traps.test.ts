import { tmpdir } from 'node:os';
import { expect, test } from 'vitest';
import { compareIn, judgedIn, versionsOf } from './verdicts';

const judged = (file: string, text: string) => judgedIn(tmpdir(), file, text);

test.each<[string, string, string, RegExp]>([
  ['|| against ??', 'm.ts', 'function f(n?: number) { return n «??¦||» 3; }', /was 0, and is now 3 with n = 0/],
  ['|| against ?? with no types', 'm.js', 'function f(o) { return o.limit «??¦||» 3; }', /limit( =|:) 0/],
  ['== against ===', 'm.js', 'function f(id) { return id «==¦===» 7; }', /id = '7'/],
  ['null against undefined', 'm.ts', 'const f = (a?: string | null) => a «== null¦=== undefined»;', /a = null/],
  ['a null result', 'm.js', 'function f(a) { if (!a) return «null¦undefined»; return 1; }', /was null/],
  [
    'undefined against a missing key',
    'm.ts',
    "function f(o: { a?: number }) { return «'a' in o¦o.a !== undefined»; }",
    /o = \{ a: undefined \}/,
  ],
  ['a key that is left out', 'm.js', 'function f() { return { a: 1«, b: undefined¦» }; }', /result\.b was undefined/],
  ['NaN', 'm.ts', 'const f = (all: number[], n: number) => «all.indexOf(n) >= 0¦all.includes(n)»;', /n = NaN/],
  ['-0', 'm.ts', 'const f = (n: number) => «-n¦0 - n»;', /was -0, and is now 0/],
  ['sort in place', 'm.ts', 'const f = (a: number[]) => «[...a]¦a».sort((x, y) => x - y)[0];', /^a\[0\] was/],
  ['sort as text', 'm.ts', 'const f = (a: number[]) => [...a].sort(«(x, y) => x - y¦»);', /^result\[/],
  ['for…in against for…of', 'm.js', "function f(a) { let s = ''; for (const x «of¦in» a) s += x; return s; }", /a = /],
  ['a dropped await', 'm.js', 'async function f(db) { «await ¦»db.save(1); return true; }', /db\.save has settled/],
  [
    'an await dropped in a try',
    'm.js',
    'async function f(api) { try { return «await ¦»api.load(); } catch { return 0; } }',
    /returns 0, and the new one raises/,
  ],
  [
    'sequential against concurrent awaits',
    'm.js',
    'async function f(db) { «await db.save(1); await db.send(2);¦await Promise.all([db.save(1), db.send(2)]);» }',
    /at the same time/,
  ],
  [
    'a lost this',
    'm.js',
    'class A { n = 2; times(x) { return x * this.n; }\n all(xs) { return xs.map(«(x) => this.times(x)¦this.times»); } }',
    /the new one raises TypeError/,
  ],
  [
    "a stand-in's lost this",
    'm.ts',
    'function f(store: { save(n: number): void }) { «store.save(1)¦const { save } = store; save(1)»; }',
    /without its this/,
  ],
  [
    'a part that a large result shares',
    'm.ts',
    `export function f(o: { a: number[] }) {
      return { rows: Array.from({ length: 400 }, () => ({})), a: «[...o.a]¦o.a» };
    }`,
    /o.a itself/,
  ],
  [
    'a getter moved across an effect',
    'm.ts',
    `export function f(account: { getBalance(): number; withdraw(n: number): void }, n: number) {
      «const before = account.getBalance();¦»
      account.withdraw(n);
      «¦const before = account.getBalance();»
      return before;
    }`,
    /after withdraw/,
  ],
  [
    'an iterable that is read twice',
    'm.ts',
    `export function f(it: Iterable<number>) {
      const xs = «[...it]¦it»;
      return [[...xs].length, [...xs].length];
    }`,
    /\.values\(\)/,
  ],
  [
    'results in the order of their arrival',
    'm.ts',
    `export async function f(load: (k: string) => Promise<number>) {
      const out: number[] = [];
      await Promise.all(["a", "b"].map(async (k, i) => { «out[i] = await load(k)¦out.push(await load(k))»; }));
      return out;
    }`,
    /the wait for load/,
  ],
  [
    'an effect moved across a yield',
    'm.ts',
    `export function* f(db: { close(): void }) {
      «yield 1;¦»
      db.close();
      «¦yield 1;»
    }`,
    /before the first yield/,
  ],
  [
    'an arrow that is called with new',
    'm.js',
    `«function make(n) { return { n }; }¦const make = (n) => ({ n });»
    export const use = () => new make(1);`,
    /not a constructor/,
  ],
  ['a generator', 'm.js', 'function* f(n) { for (let i = 0; i «<¦<=» n; i++) yield i; }', /^result\[/],
  ['a closure', 'm.js', 'function f(step) { return (x) => x «+¦-» step; }', /the returned value/],
  ["a module's variable", 'm.cjs', 'let n = 0;\nexports.next = () => { n += «1¦2»; };', /^n was/],
  ['a mistyped name', 'm.js', 'function f(a) { const sum = a + 1; return «sum¦sun»; }', /raises ReferenceError/],
  [
    'a statement moved into finally',
    'm.js',
    'function f(a) { try { a.open(); «a.log(); } finally {¦} finally { a.log();» a.close(); } }',
    /^call/,
  ],
  [
    'a helper that hangs on its function',
    'm.js',
    'const f = (n) => f.twice(n) «+¦-» 1;\nf.twice = (n) => 2 * n;',
    /^result was/,
  ],
  [
    'a member under a symbol',
    'm.js',
    "const own = Symbol('own');\nclass A { f() { return this[own].size «>¦>=» 0; } }",
    /^result was false/,
  ],
  ['a delay', 'm.js', 'const f = (go) => { setTimeout(go, «100¦1000»); };', /setTimeout.* was 100/],
  ['a promise that never settles', 'm.js', 'const f = () => new Promise((done) => { «done(1)¦1»; });', /never settles/],
  [
    'an unhandled rejection',
    'm.js',
    "function f() { Promise.reject(new Error('x'))«.catch(() => {})¦»; }",
    /raises UnhandledRejection/,
  ],
  [
    'an element tree',
    'm.tsx',
    'const Badge = ({ n }: { n: number }) => <p>{«n > 0¦n» && <b>{n}</b>}</p>;',
    /^result\.children.* with .*n: (0|-)/,
  ],
  ['a closure that forgets', 'm.js', 'function f() { let n = 0; return () => «n++¦n»; }', /twice more.* was 2/],
  [
    'a debounce that cancels nothing',
    'm.js',
    'function f(g) { let t; return () => { «clearTimeout(t); ¦»t = setTimeout(g, 5); }; }',
    /twice more/,
  ],
  ['a date changed in place', 'm.ts', 'const f = (d: Date) => «new Date(d)¦d».setFullYear(2000);', /^d was/],
  ['noon', 'm.ts', 'const f = (d: Date) => d.getHours() «>=¦>» 12;', /was true/],
  [
    "an error's field",
    'm.js',
    "function f() { throw Object.assign(Error('no'), { code: «1¦2» }); }",
    /error.code was 1/,
  ],
  [
    'one retry fewer',
    'm.js',
    'function f(g) { for (let i = «0¦1»; i < 3; i++) try { return g(); } catch {} }',
    /again after it failed/,
  ],
  [
    "a store's find that fails",
    'm.ts',
    `const f = async (db: { find(id: string): Promise<number> }, ids: string[]) =>
      (await Promise.«allSettled¦all»(ids.map((id) => db.find(id)))).length;`,
    /the new one raises/,
  ],
  ['a field handed out', 'm.ts', 'class A { a: number[] = []; f() { return «[...this.a]¦this.a»; } }', /this.a itself/],
  ["a pattern's upper bound", 'm.js', 'const f = (s) => /^x\\d{2,«4¦3»}$/.test(s);', /x\d{4}/],
  ["a pattern's case", 'm.js', 'const f = (s) => /\\.png$/«i¦».test(s);', /PNG/],
  ['a cut of a long list', 'm.ts', 'const f = (a: number[]) => a.slice(0, «20¦19»);', /result\[19\]/],
  [
    'a shallow copy',
    'm.ts',
    'const f = (o: { a: string[] }) => «structuredClone(o)¦({ ...o })»;',
    /argument o.a itself/,
  ],
  ['local time for UTC', 'm.ts', 'const f = (d: Date) => d.«getUTCDate¦getDate»();', /^result was/],
  ['truncation to 32 bits', 'm.ts', 'const f = (n: number) => «Math.trunc(n)¦n | 0»;', /n = \d{10}/],
  ['a tolerance', 'm.ts', 'const f = (used: number, most: number) => used <= most«¦ + 1e-9»;', /^result was false/],
  ['an inherited key', 'm.js', 'const f = (o, key) => «Object.hasOwn(o, key)¦key in o»;', /'constructor'/],
  ['a lost prototype', 'm.js', 'const f = () => «{ return {}; }¦Object.create(null)»;', /no prototype/],
  [
    'a cache with too short a key',
    'm.ts',
    '«¦let last: number;»\nexport const f = (n: number) => «n¦(last ??= n)»;',
    /second call \(n = /,
  ],
  [
    'what a callback leaves',
    'm.js',
    "class A { f(el) { el.on('x', () => { this.n «+¦-»= 1; }); } }",
    /callbacks had run/,
  ],
  [
    'a method handed on unbound',
    'm.js',
    "class A { set(x) { this.n = x; }\n f(el) { el.on('x', this.set«.bind(this)¦»); } }",
    /now a failure with "TypeError/,
  ],
  [
    'an await dropped from a timer',
    'm.js',
    'async function f() { «await ¦»new Promise((done) => setTimeout(done, 5)); }',
    /before a timer has fired/,
  ],
  ['a throw for a rejection', 'm.js', "«async ¦»function f() { throw new Error('no'); }", /raised at once/],
  ["a generator's last word", 'm.js', 'function* f() { return «yield 1¦void (yield 1)»; }', /answer to yield/],
  ['an exit status', 'm.js', 'const f = () => process.exit(«1¦2»);', /was 1, and is now 2/],
  ['rounding to cents', 'm.ts', 'const f = (sum: number) => Math.«round¦floor»(sum * 100);', /^result was/],
])('%s is a change', async (_, file, text, said) => {
  expect(await judged(file, text)).toEqual({ verdict: 'changed', said: expect.stringMatching(said) });
});

test.each([
  ['|| for ?? on an object', 'm.ts', 'function f(o?: { a: 1 }) { return o «??¦||» null; }'],
  ['=== for == on numbers', 'm.ts', 'const f = (a: number) => a «==¦===» 7;'],
  ['a test for null that the types rule out', 'm.ts', 'const f = (a: string[]) => «a?.length ?? 0¦a.length»;'],
  [
    'a loop as a chain',
    'm.js',
    `function f(users) {
      «const names = [];
      for (let i = 0; i < users.length; i++) if (users[i].active) names.push(users[i].name);
      return names;¦return users.filter((user) => user.active).map(({ name }) => name);»
    }`,
  ],
  [
    'then as await',
    'm.js',
    `«function f(api) { return api.load().then((r) => r.id); }¦async function f(api) {
      const r = await api.load();
      return r.id;
    }»`,
  ],
  [
    'a field made private',
    'm.ts',
    'class A { «private _n¦#n» = 0;\n add(k: number) { this.«_n¦#n» += k; return this.«_n¦#n»; } }',
  ],
  [
    'an extracted helper',
    'm.mjs',
    '«¦const twice = (x) => 2 * x;»\nexport function f(a) { return «2 * a¦twice(a)» + Date.now() + Math.random(); }',
  ],
  [
    'the same elements',
    'm.tsx',
    'const A = ({ on }: { on: boolean }) => <p>{«on ? <b>x</b> : null¦on && <><b>x</b></>»}</p>;',
  ],
  [
    'an extracted component',
    'm.jsx',
    '«¦const Row = ({ id }) => <li>{id}</li>;»\nconst A = ({ id }) => <ul>{«<li>{id}</li>¦<Row id={id} />»}</ul>;',
  ],
  ["a handler's early return", 'm.js', "app.get('/', (req, res) => { «res.end(); return;¦return res.end();» });"],
  [
    'a private function with other parameters',
    'm.ts',
    'const up = («n: number¦{ n }: { n: number }») => n + 1;\nexport const f = (on: boolean) => up(«+on¦{ n: +on }»);',
  ],
  [
    'a decorated class',
    'm.ts',
    '@Service() export class A { constructor(@Inject(B) b) {}\n f() { return «2¦1 + 1»; } }',
  ],
  [
    'a caught error in other words',
    'm.js',
    `function f(o, fail) {
      try { «const id = o.user.id¦const { id } = o.user»; return o.user ? id : 0; } catch (e) { fail(e.stack); }
    }`,
  ],
  [
    'a parameter named as a module',
    'm.js',
    "const { dirname } = require('path');\nconst f = (path) => dirname(path)«¦ + ''»;",
  ],
  ['a list for named arguments', 'm.js', 'const f = (a, «b, c¦...rest») => [a, «c, b¦rest[1], rest[0]»];'],
  ['a list as arguments', 'm.js', 'function f(«¦...all») { return «Array.from(arguments)¦all».length; }'],
  [
    'clearing a timer that has fired',
    'm.js',
    'function f(g) { let t; return () => { clearTimeout(t); t = setTimeout(() => { «¦t = null; »g(); }, 5); }; }',
  ],
  [
    "a package's own Request",
    'm.ts',
    "import type { Request } from 'web';\nconst f = (req: Request) => «req.params.id¦req.params['id'] ?? req.params.id»;",
  ],
  [
    'a return that only leaves a callback',
    'm.js',
    'function f(db, done) { db.open((error) => { if (error) «done(error); else¦return done(error);» done(null, 1); }); }',
  ],
  [
    'a method that its constructor binds',
    'm.js',
    `class A { constructor() { this.go = this.go.bind(this); }
      go() { this.n = 1; }
      f(el) { el.on('x', «() => this.go()¦this.go»); } }`,
  ],
  ['a spread for concat', 'm.js', 'const f = (a, b, c) => «a.concat(b, [c])¦[...a, ...b, c]»;'],
])('%s is no change', async (_, file, text) => {
  expect(await judged(file, text)).toEqual({ verdict: 'preserved', said: expect.stringMatching(/^likely/) });
});

test('types, comments, quotes and layout are judged without a run', async () => {
  const old = "export function f(a, b) { return [a, 'x', (b)] }";
  const now = 'export function f(a: number, b?: B): X {\n  // Why.\n  return [a as A, "x", b!,];\n}';
  expect((await compareIn(tmpdir(), 'm.ts', old, now)).functions).toMatchObject([{ verdict: 'preserved', runs: 0 }]);
});

test("a module's own set-up is no part of what its function does", async () => {
  const text = 'function f(a) { return «a ? 1 : 0¦+!!a»; }\nmodule.exports = f«;¦,» f.default = f;';
  expect((await compareIn(tmpdir(), 'm.js', ...versionsOf(text))).functions).toMatchObject([{ verdict: 'preserved' }]);
});
