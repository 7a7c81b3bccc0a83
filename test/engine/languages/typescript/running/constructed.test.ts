import { expect, test } from 'vitest';
import { projectWith } from '../../../../support/node-projects';
import { judgedIn } from './verdicts';

const files = {
  'user.ts': `export class User {
      constructor(public first: string, public last: string) {}
      fullName() { return \`\${this.first} \${this.last}\`; }
    }`,
};
const judged = (file: string, text: string) => judgedIn(projectWith([], files), file, text);

test.each<[string, string, string, RegExp]>([
  [
    'a private field of a frozen object',
    'm.ts',
    `export class A {
      #n: number;
      constructor(n: number) { this.#n = n; Object.freeze(this); }
      inc() { this.#n += «1¦2»; }
      get n() { return this.#n; }
    }`,
    /^then this.n, answer was .*this = new A\(/,
  ],
  [
    'an argument that is kept and not copied',
    'm.ts',
    `export class A {
      items: number[] = [];
      set(xs: number[]) { this.items = «[...xs]¦xs»; }
    }`,
    /this.items was a copy/,
  ],
  [
    'an order that only later calls show',
    'm.ts',
    `export class Lru<V> {
      private map = new Map<string, V>();
      constructor(private readonly capacity: number) {}
      get(key: string): V | undefined {
        const value = this.map.get(key);
        if (value !== undefined) { «this.map.delete(key); ¦»this.map.set(key, value); }
        return value;
      }
      put(key: string, value: V) {
        this.map.delete(key);
        this.map.set(key, value);
        if (this.map.size > this.capacity) this.map.delete(this.map.keys().next().value!);
      }
    }`,
    /this = new Lru\(\d\); this.put/,
  ],
  [
    'a result that a factory makes',
    'm.ts',
    `export class Money {
      private constructor(private readonly cents: number) {}
      static of(units: number) { return new Money(Math.round(units * 100)); }
      plus(other: Money) { return new Money(this.cents «+¦-» other.cents); }
      toString() { return (this.cents / 100).toFixed(2); }
    }`,
    /this = Money.of\(/,
  ],
  [
    'an event that an emitter now sends',
    'm.ts',
    `import { EventEmitter } from 'node:events';
    export class Job extends EventEmitter {
      private state = 'new';
      start() { this.state = 'running'; }
      finish() { «if (this.state === 'running') ¦»this.emit('done'); }
    }`,
    /this.emit\('done'\)/,
  ],
])('%s is a change', async (_, file, text, said) => {
  expect(await judged(file, text)).toEqual({ verdict: 'changed', said: expect.stringMatching(said) });
});

test.each([
  [
    'a count that the class keeps in step with its list',
    'm.ts',
    `export class A {
      private xs: number[] = [];
      private n = 0;
      add(x: number) { this.xs.push(x); this.n++; }
      size() { return «this.n¦this.xs.length»; }
    }`,
  ],
  [
    'a list that becomes a set',
    'm.ts',
    `export class Tags {
      private tags«: string[] = []¦ = new Set<string>()»;
      add(tag: string) { «if (!this.tags.includes(tag)) this.tags.push(tag);¦this.tags.add(tag);» }
      has(tag: string) { return this.tags.«includes¦has»(tag); }
      list() { return [...this.tags]; }
      remove(tag: string) { «this.tags = this.tags.filter((t) => t !== tag);¦this.tags.delete(tag);» }
    }`,
  ],
  [
    "an imported class's own method",
    'm.ts',
    `import type { User } from './user';
    export const greet = (user: User) => 'Hi ' + «user.first + ' ' + user.last¦user.fullName()»;`,
  ],
  [
    'a renamed field and an inlined helper',
    'm.js',
    `export class Cart {
      constructor(tax) { this.«_items¦_lines» = []; this._tax = tax; }
      add(name, price, qty = 1) { if (qty < 1) throw new RangeError('qty'); this.«_items¦_lines».push({ name, price, qty }); }
      «_sub() { return this._items.reduce((s, i) => s + i.price * i.qty, 0); }¦»
      total() { return «this._sub()¦this._lines.reduce((s, i) => s + i.price * i.qty, 0)» * (1 + this._tax); }
    }`,
  ],
  [
    'work that moves into the constructor',
    'm.ts',
    `export class Rect {
      «constructor(private w: number, private h: number) {}¦private size: number;
      constructor(w: number, h: number) { this.size = w * h; }»
      area() { return «this.w * this.h¦this.size»; }
    }`,
  ],
  [
    'work that moves into a private method',
    'm.ts',
    `export class Temp {
      #c = 0;
      set(c: number) { this.#c = c; }
      private scaled() { return this.#c * 9 / 5«¦ + 32»; }
      fahrenheit() { return this.scaled()« + 32¦»; }
    }`,
  ],
])('%s is no change', async (_, file, text) => {
  expect(await judged(file, text)).toEqual({ verdict: 'preserved', said: expect.stringMatching(/^likely/) });
});

test('a private field that no public call shows is a doubt, and no change', async () => {
  const { verdict, said } = await judged('m.ts', 'class A { #n = 0; set n(v: number) { this.#n «+¦-»= v; } }');
  expect([verdict, said]).toEqual(['inconclusive', expect.stringContaining('private this.#n')]);
});
