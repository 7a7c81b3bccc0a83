import { inspect } from 'node:util';
import { allows, type Variant } from '../../../../engine/languages/typescript/types/shapes';
import type { ValuePlan } from '../../../../engine/languages/value-plans';
import { type Slot, unnamedFields, variantNumber } from '../slots/slots';
import { filler } from './draw';
import { standInOf } from './invented';
import { isRecursive } from './keys';
import { numberPlan, readLiteral } from './literals';
import { elementKey, memberKey, unnamedKey } from './paths';
import { StandIn } from './stand-in';
import { ingredientsOf, webObject } from './web-objects';
import type { World } from './world';

const deepest = 5;
const deepestDeclared = 8;
const mostParts = 90;
const mostFields = 20;
const day = 86_400_000;
const usualMoments = [0, -1, 1, 45, -400, 350].map((days) => Date.UTC(2024, 0, 15, 9, 30) + day * days);
/** Noon, midnight and the last second of a month and of a year, in the zone that `getHours` answers in. */
const edgeMoments = ['2024-06-08T12:00', '2024-10-01T00:00', '2024-01-31T23:59:59', '2023-12-31T23:59:59'].map(
  Date.parse,
);
const moments = [...usualMoments, ...edgeMoments];

type Example = (pick: (numbers: number[]) => number) => unknown;
const examples: Record<string, Example> = {
  Date: (pick) => new Date(pick(moments)),
  RegExp: () => /a/,
  Map: () => new Map([['key', 1]]),
  Promise: () => Promise.resolve(1),
  URL: () => new URL('https://example.com/page?a=1'),
  URLSearchParams: () => new URLSearchParams('a=1&b=2'),
  Buffer: (pick) => Buffer.from('Some example text, as bytes.'.slice(0, pick([16, 0, 3, 28]))),
  ...Object.fromEntries(
    [Uint8Array, Uint16Array, Uint32Array, Int8Array, Int16Array, Int32Array, Float32Array, Float64Array].map(
      (maker): [string, Example] => [
        maker.name,
        (pick) => new maker(Array.from({ length: pick([4, 0, 1, 16]) }, (_, at) => at * 37 + 1)),
      ],
    ),
  ),
  ArrayBuffer: () => new ArrayBuffer(8),
  AbortSignal: (pick) => (pick([0, 1]) ? AbortSignal.abort() : new AbortController().signal),
  Request: (pick) =>
    new Request('https://example.com/page?a=1', {
      headers: { accept: 'text/plain', 'content-type': 'application/json' },
      ...(pick([0, 1]) ? { method: 'POST', body: '{"key":1}' } : {}),
    }),
  Response: (pick) => new Response('{"key":1}', { status: pick([200, 404, 500]) }),
  Headers: () => new Headers({ accept: 'text/plain' }),
  WeakMap: () => new WeakMap(),
  WeakSet: () => new WeakSet(),
  Symbol: () => Symbol('invented'),
  String: () => Object('text'),
  Number: () => Object(2),
  Boolean: () => Object(true),
  ...Object.fromEntries(
    [Error, TypeError, RangeError, SyntaxError].map((maker) => [maker.name, () => new maker('invented')]),
  ),
};

/** Builds the value that a plan describes. Containers are plain and complete, so they behave as real ones do. */
export class Builder {
  private readonly open: string[] = [];
  private parts = 0;

  constructor(private readonly world: World) {}

  build(plan: ValuePlan, key: string, slot: Slot, isLazy: boolean): unknown {
    if (plan.kind === 'raise') throw this.error(key);
    if (plan.kind === 'none') return undefined;
    if (plan.kind === 'literal') return readLiteral(plan.text);
    if ('value' in plan) return plan.value;
    if (this.open.length === 0) this.parts = 0;
    const isSpent =
      this.open.length > (slot.variants && !isRecursive(key) ? deepestDeclared : deepest) ||
      this.parts > mostParts ||
      this.open.includes(key);
    if (plan.kind === 'object' || (!slot.variants && (isSpent || isLazy)))
      return new StandIn(this.world, key, slot).proxy;
    this.open.push(key);
    try {
      return this.compose(plan, key, slot, isSpent || isLazy);
    } finally {
      this.open.pop();
    }
  }

  private compose(plan: ValuePlan, key: string, slot: Slot, isSpent: boolean): unknown {
    const { world } = this;
    if (plan.kind === 'reference') return this.referred(plan.name, key, slot, isSpent);
    const fitting = slot.variants?.filter((each) => allows(each, plan)) ?? [];
    const variant =
      fitting.length > 1 ? fitting[world.chooser.pick(key, slot, 'variant', [...fitting.keys()])] : fitting[0];
    if ('length' in plan) {
      const length = isSpent ? 0 : plan.length;
      const items = Array.from({ length }, (_, at) =>
        this.part(elementKey(key, at), world.slots.element(slot, variant, at)),
      );
      if (
        variant?.kind === 'list' &&
        variant.isIterable &&
        !world.program.asserts &&
        !world.chooser.ask(key, slot, 'can be read again')
      )
        return Object.defineProperty(items.values(), inspect.custom, { value: () => `${inspect(items)}.values()` });
      return plan.kind === 'set' ? new Set(items) : items;
    }
    if (plan.kind === 'dict') {
      const named = plan.keys.map(({ value }) => String(value));
      const more = this.keys(key, slot, variant, isSpent ? 0 : (plan.moreKeys ?? 0)).map(String);
      const slotOf = (name: string) =>
        named.includes(name) ? world.slots.member(slot, name, variant) : world.slots.element(slot, variant);
      return Object.fromEntries(
        [...named, ...more].map((name) => [name, this.part(memberKey(key, name), slotOf(name))]),
      );
    }
    const type = plan.kind === 'instance' ? plan.type : '';
    const declared = slot.variants?.[variantNumber(type)];
    if (!declared) return this.instance(type, key, slot);
    const value = this.declared(declared, key, slot, isSpent);
    const isOfClass = declared.kind === 'object' && declared.className !== undefined;
    if (!isOfClass && !standInOf(value)) world.plainKeys.add(key);
    return value;
  }

  private declared(variant: Variant, key: string, slot: Slot, isSpent: boolean): unknown {
    const { world } = this;
    const ingredients = isSpent ? undefined : ingredientsOf(variant);
    if (variant.kind === 'builtin' && ingredients) {
      const parts = this.declared(ingredients, key, slot, false);
      return webObject(variant.name, parts);
    }
    if (variant.kind === 'builtin') return this.instance(variant.name, key, slot);
    if (variant.kind === 'tuple')
      return variant.elements.map((_, at) => this.part(elementKey(key, at), world.slots.element(slot, variant, at)));
    if (variant.kind === 'map') {
      const keys = this.keys(key, slot, variant, isSpent ? 0 : world.chooser.pick(key, slot, 'size', [1, 0, 2, 3]));
      return new Map(
        keys.map((each, at) => [each, this.part(`${key}<value ${at}>`, world.slots.element(slot, variant))]),
      );
    }
    if (variant.kind !== 'object') return new StandIn(world, key, slot, { variant }).proxy;
    const maker = variant.className
      ? (this.realClass(variant.className) ?? this.exportedClass(variant.className))
      : undefined;
    if (maker) return world.instanceOf(maker, key, slot, variant);
    const isWide = variant.fields.size > mostFields && slot.hints.traits.has('enumerated');
    const fields = [...variant.fields].filter(
      ([name, { isOptional }], at) => !isWide || !isOptional || at < unnamedFields || world.loaded.words.has(name),
    );
    if (isSpent || variant.className || fields.length > mostFields)
      return new StandIn(world, key, slot, { variant }).proxy;
    const object: Record<string, unknown> = {};
    for (const [name, { isOptional }] of fields) {
      const [partKey, partSlot] = [memberKey(key, name), world.slots.member(slot, name, variant)];
      const value = this.part(partKey, partSlot);
      const isKept = () =>
        world.loaded.tellsMissingKeys &&
        Object.hasOwn(world.loaded.offers, partSlot.name) &&
        !world.chooser.ask(partKey, partSlot, 'left out');
      if (value !== undefined || !isOptional || isKept()) object[name] = value;
      standInOf(value)?.belongsTo(object, key);
    }
    return object;
  }

  private keys(key: string, slot: Slot, variant: Variant | undefined, count: number): unknown[] {
    const keySlot = this.world.slots.key(slot, variant);
    const isText = keySlot.admits({ kind: 'str', value: '' });
    // The likeliest key would be the same each time.
    const other = (at: number): ValuePlan | undefined =>
      at === 0 ? undefined : isText ? { kind: 'str', value: `key${at + 1}` } : numberPlan(at + 2);
    const lookedUp = keySlot.variants ? keySlot.hints.values.filter(({ kind }) => /^(str|reference)$/.test(kind)) : [];
    const usual = (at: number) => lookedUp[at] ?? other(at);
    return Array.from({ length: count }, (_, at) => this.part(unnamedKey(key, at), keySlot, usual(at)));
  }

  /** A container is built before its parts are read, so a part cannot be one that throws. */
  private part(key: string, slot: Slot, usual?: ValuePlan): unknown {
    const { world } = this;
    this.parts++;
    if (slot.isPromised && slot.variants) return world.provide(key, slot);
    if (world.chooser.choose(key, slot, usual).kind !== 'raise') return world.part(key, slot, usual);
    return slot.variants
      ? this.build(filler(slot.variants, slot, true), key, slot, false)
      : new StandIn(world, key, slot).proxy;
  }

  private referred(name: string, key: string, slot: Slot, isSpent: boolean): unknown {
    const { variants } = slot;
    try {
      const value = isSpent ? undefined : this.world.lookUp(name);
      const plan =
        typeof value === 'number'
          ? numberPlan(value)
          : typeof value === 'string'
            ? ({ kind: 'str', value } as const)
            : undefined;
      if (variants ? plan && slot.admits(plan) : !isSpent) return value;
    } catch {
      // The name may be one that only some other place in the code has.
    }
    return this.build(variants ? filler(variants, slot, false) : { kind: 'object' }, `${key}<else>`, slot, false);
  }

  private instance(name: string, key: string, slot: Slot): unknown {
    const { world } = this;
    const maker = this.realClass(name);
    if (Object.hasOwn(examples, name) && (!maker || maker === Reflect.get(globalThis, name)))
      return examples[name]?.((numbers) => world.chooser.pick(key, slot, 'example', numbers));
    return maker ? world.instanceOf(maker, key, slot) : new StandIn(world, key, slot, { maker: name }).proxy;
  }

  private realClass(name: string): unknown {
    const { units } = this.world.program;
    const root = name.split('.')[0] ?? name;
    if (!units.byName.has(root) && !units.imports.has(root) && !Object.hasOwn(globalThis, root)) return undefined;
    try {
      const found = this.world.lookUp(name);
      return typeof found === 'function' && !standInOf(found) ? found : undefined;
    } catch {
      return undefined;
    }
  }

  /** One that the code knows only as a type, or not by name at all. */
  private exportedClass(name: string): unknown {
    const { loaded, program, plan, make } = this.world;
    const path = plan.constructs && loaded.classes.blueprintOf(name, program.number)?.path;
    const exports = path ? Object(make.modules.import(path)) : {};
    const candidates = standInOf(exports) ? [] : [exports[name], exports.default, exports];
    return candidates.find((each) => typeof each === 'function' && each.name === name);
  }

  /** It has the fields that the handlers look at, with values that they look for. */
  private error(key: string): Error {
    const { world } = this;
    const slot = world.slots.get('<error>');
    const kinds = slot.values.flatMap((each) => (each.kind === 'instance' ? [each.type] : []));
    const kind =
      kinds.length > 0 ? kinds[world.chooser.pick(`${key}<error>`, slot, 'class', [...kinds.keys(), -1])] : undefined;
    const error = new Error(`invented for ${key}`);
    const maker = kind && (this.realClass(kind) as { prototype?: object } | undefined);
    if (maker && maker.prototype instanceof Error) Object.setPrototypeOf(error, maker.prototype);
    for (const name of slot.keys.filter((each) => !(each in error))) {
      const field = world.slots.member(slot, name);
      Reflect.set(
        error,
        name,
        this.part(
          `${key}<error>.${name}`,
          field,
          field.values.find((each) => 'value' in each),
        ),
      );
    }
    world.intended.add(error);
    return error;
  }
}
