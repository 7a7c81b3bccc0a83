import { EventEmitter } from 'node:events';
import { Duplex, Readable, Stream, Transform, Writable } from 'node:stream';
import { inspect } from 'node:util';
import { visitors } from '../../../../engine/languages/typescript/uses/known-members';
import type { ValuePlan } from '../../../../engine/languages/value-plans';
import type { Slot } from '../slots/slots';
import { isAdvancing, isBagOfFunctions, isEffect } from './call-roles';
import { no, yes } from './chooser';
import { absent, type Invented, inventions, type Nature, nameOf, standInOf } from './invented';
import { isRealGlobal, ofPages, shortened } from './keys';
import { memberKey, resultKey } from './paths';
import { spell } from './snapshots';
import { World } from './world';

/** Libraries probe for these, and must not find them. */
const neverInvented = new Set(['then', '$$typeof', '__esModule', 'asymmetricMatch', 'toJSON', '__proto__']);
const outwardBases = new Set<unknown>(
  [EventEmitter, EventTarget, Stream, Readable, Writable, Duplex, Transform].map(({ prototype }) => prototype),
);
const lastAdvance = 4;

/** An object whose members are invented as they are read. It can be called, constructed, extended and iterated. */
export class StandIn implements Invented {
  readonly proxy: object;
  readonly assigned = new Map<string, unknown>();
  wasCalled = false;
  private owner: { value: object; key: string } | undefined;

  constructor(
    private readonly origin: World,
    readonly key: string,
    readonly slot: Slot,
    readonly nature: Nature = {},
  ) {
    // A bound function has no properties that a proxy would have to own up to. `inspect` looks at the target alone.
    const target = nature.prototype || nature.variant?.kind === 'object' ? {} : Reflect.apply(bind, blank, []);
    Object.defineProperty(target, inspect.custom, { configurable: true, value: () => this.toString() });
    this.proxy = new Proxy(target, this.handler());
    inventions.set(this.proxy, this);
    origin.standIns.push(this);
  }

  /** A module that outlives its run may have kept it. */
  private get world(): World {
    return World.current ?? this.origin;
  }

  get isFunction(): boolean {
    const { variant, prototype } = this.nature;
    const { traits } = this.slot.hints;
    if (variant || prototype) return variant?.kind === 'function';
    return (
      traits.has('called') ||
      (traits.has('may be called') && Boolean(this.world.chooser.ask(this.key, this.slot, 'is a function')))
    );
  }

  toString(): string {
    const name = this.nature.maker ?? this.nature.prototype?.constructor?.name;
    return this.world.isCompared && !name && this.slot.hints.traits.has('called')
      ? `<${this.key}>`
      : name
        ? `<${name} object>`
        : '<object>';
  }

  belongsTo(value: object, key: string): void {
    this.owner ??= { value, key };
  }

  private handler(): ProxyHandler<object> {
    return {
      get: (_, key, receiver) => this.read(key, receiver),
      set: (_, key, value, receiver) => this.write(key, value, receiver),
      has: (_, key) => this.holds(key),
      deleteProperty: (_, key) => Boolean(this.assigned.set(this.nameOf(key) ?? '', absent)),
      defineProperty: (_, key, { value, configurable }) =>
        configurable !== false && Boolean(this.assigned.set(this.nameOf(key) ?? '', value)),
      ownKeys: () => this.names(),
      getOwnPropertyDescriptor: (_, key) => (typeof key === 'string' ? this.descriptorOf(key) : undefined),
      getPrototypeOf: () =>
        this.nature.prototype ?? (this.slot.hints.traits.has('called') ? Function.prototype : Object.prototype),
      apply: (_, self, given) => this.call(given, self),
      construct: (_, given, maker) => this.make(given, maker),
    };
  }

  private read(key: string | symbol, receiver: unknown): unknown {
    const name = this.nameOf(key);
    const { prototype, variant, initial } = this.nature;
    if (name !== undefined && this.assigned.has(name))
      return this.assigned.get(name) === absent ? undefined : this.assigned.get(name);
    if (prototype && key in prototype && !isOutward(prototype, key)) return Reflect.get(prototype, key, receiver);
    if (name === undefined) return prototype ? undefined : this.special(key);
    if (name === 'default' && this.nature.isModule) return this.proxy;
    if (name === 'prototype' && !prototype) return this.world.module(`${this.key}.prototype`, undefined);
    if (this.key === 'window' && (isRealGlobal(name) || name === 'fetch' || ofPages.includes(name)))
      return ofPages.includes(name) ? this.world.ofPage(name) : Reflect.get(globalThis, name);
    if (name === 'toJSON') return () => `<${this.key}>`;
    const isDeclared = variant?.kind === 'object' && variant.fields.has(name);
    if (!isDeclared && !prototype) {
      if (name === 'length') return this.elementCount();
      if (visitors.has(name) && !this.slot.hints.methods.includes(name))
        return Reflect.get([], name).bind(this.elements());
      if (name in Object.prototype && name !== 'constructor')
        return name.startsWith('to') ? () => `${this.primitive('string')}` : Reflect.get({}, name);
      if (/^(call|apply|bind)$/.test(name) && !this.slot.hints.methods.includes(name))
        return Reflect.get(Function.prototype, name);
    }
    if (neverInvented.has(name) || (this.slot.hints.optionalKeys.includes(name) && !this.holds(name))) return undefined;
    const declared = initial?.(name, this.proxy);
    if (declared) return declared.value;
    const { slots } = this.world;
    const isItem = /^\d+$/.test(name) || (slots.all.has(`${this.slot.name}[]`) && !slots.all.has(`.${name}`));
    const slot = isItem && !isDeclared ? slots.element(this.slot) : slots.member(this.slot, name, variant);
    const first = this.world.provide(this.keyOf(name), slot);
    // As the width of a window is another once it has said so.
    const move = !variant && !(first instanceof Object) && this.world.subscriptions?.lastHeard.get(this.key);
    const value = move ? this.world.provide(`${this.keyOf(name)}<after ${move}>`, slot) : first;
    const member = standInOf(value);
    member?.belongsTo(this.proxy, this.key);
    if (member) member.nature.effect ??= this.nature.effect;
    return value;
  }

  /** The code's own symbols name members too, where it looks things up in this value. Libraries probe with theirs. */
  private nameOf(key: string | symbol): string | undefined {
    const isOwn = typeof key === 'symbol' && !/^(Symbol|nodejs)\./.test(key.description ?? '');
    return nameOf(key) ?? (isOwn && this.world.slots.all.has(`${this.slot.hints.name}[]`) ? String(key) : undefined);
  }

  keyOf(name: string): string {
    return memberKey(
      this.key,
      this.nature.prototype || this.key === 'this' ? this.world.loaded.fields.nameOf(name) : name,
    );
  }

  private special(key: string | symbol): unknown {
    if (key === Symbol.toPrimitive) return (hint: string) => this.primitive(hint);
    if (key === Symbol.iterator) return () => this.elements().values();
    return key === Symbol.hasInstance ? (value: unknown) => this.isClassOf(value) : undefined;
  }

  private write(key: string | symbol, value: unknown, receiver: object): boolean {
    const { prototype } = this.nature;
    // An instance of a class that extends it keeps its own fields.
    if (receiver !== this.proxy)
      return Reflect.defineProperty(receiver, key, { value, writable: true, enumerable: true, configurable: true });
    for (let at = prototype; at && !standInOf(at); at = Object.getPrototypeOf(at)) {
      const setter = Object.getOwnPropertyDescriptor(at, key)?.set;
      if (setter) return Reflect.apply(setter, receiver, [value]) ?? true;
    }
    this.assigned.set(this.nameOf(key) ?? '', value);
    return true;
  }

  private descriptorOf(name: string): PropertyDescriptor | undefined {
    if (this.isInherited(name)) return undefined;
    const get = () => this.read(name, this.proxy);
    if (this.holds(name)) return { value: get(), writable: true, enumerable: true, configurable: true };
    // Code asks the prototype of a host's class for the accessors that it knows to be there.
    return this.key.endsWith('.prototype') && !this.assigned.has(name) ? { get, configurable: true } : undefined;
  }

  private isInherited(name: string): boolean {
    return !this.assigned.has(name) && name in (this.nature.prototype ?? Object.prototype);
  }

  private holds(key: string | symbol): boolean {
    const name = this.nameOf(key);
    const { variant } = this.nature;
    if (name === undefined || neverInvented.has(name)) return false;
    if (this.assigned.has(name)) return this.assigned.get(name) !== absent;
    // A class that extends a stand-in must not seem to inherit everything.
    if (this.key.endsWith('.prototype')) return false;
    if (this.isInherited(name)) return true;
    if (variant?.kind === 'object') return variant.fields.has(name);
    const { keys, optionalKeys } = this.slot.hints;
    return (
      (keys.includes(name) && !optionalKeys.includes(name)) ||
      name === 'key' ||
      Boolean(this.world.chooser.ask(this.key, this.slot, `has ${name}`))
    );
  }

  private names(): string[] {
    const { variant } = this.nature;
    const { keys } = this.slot.hints;
    const known =
      variant?.kind === 'object' ? [...variant.fields.keys()].slice(0, 20) : keys.length > 0 ? keys : ['key'];
    return [...new Set([...known, ...this.assigned.keys()])].filter(
      (name) => !name.startsWith('#') && !this.isInherited(name) && this.holds(name),
    );
  }

  private elementCount(): number {
    return this.world.chooser.pick(this.key, this.slot, 'length', [...this.slot.hints.lengths, 2, 0, 1, 3]);
  }

  private elements(): unknown[] {
    return Array.from({ length: this.elementCount() }, (_, at) => this.read(String(at), this.proxy));
  }

  private primitive(hint: string): string | number {
    const { suggested } = this.slot.hints;
    const isNumber = hint === 'number' || (suggested.includes('int') && !suggested.includes('str'));
    return isNumber ? this.world.chooser.pick(this.key, this.slot, 'number', [2, 0, 1, -1, 10]) : `<${this.key}>`;
  }

  private isClassOf(value: unknown): boolean {
    const other = standInOf(value);
    const name = this.key.split('.').at(-1) ?? '';
    if (other)
      return (
        other.nature.maker?.split('.').at(-1) === name ||
        Boolean(this.world.chooser.ask(other.key, other.slot, `is a ${name}`, [no, yes]))
      );
    if (this.world.intended.has(value)) return Boolean(this.world.chooser.ask('the error', this.slot, `is a ${name}`));
    for (let at = value instanceof Object ? value : null; at; at = Object.getPrototypeOf(at))
      if (standInOf(at)?.key === `${this.key}.prototype`) return true;
    return false;
  }

  private make(given: unknown[], maker: { prototype: object }): object {
    if (maker !== this.proxy) {
      this.world.event('call', `super ${this.key}`, given);
      return Object.create(maker.prototype);
    }
    const made = this.call(given, this.owner?.value, { kind: 'object' });
    const state = standInOf(made);
    if (state) state.nature.maker ??= this.key;
    return Object(made);
  }

  call(given: unknown[], self: unknown, usual?: ValuePlan): unknown {
    const { world, owner, slot } = this;
    this.wasCalled = true;
    const method = this.key.slice(this.key.lastIndexOf('.') + 1);
    const subscribed = world.subscriptions?.take(owner?.key ?? this.key, method, given);
    if (subscribed) return subscribed.answer;
    const result = world.slots.result(slot, this.nature.variant, given.length);
    // In `() => navigate('/')`, nothing reads the answer.
    const isFromHandler = world.isHandling && (!owner || isBagOfFunctions(owner.key));
    const acts = this.nature.effect !== undefined || isEffect(slot, result, isFromHandler);
    const mayNeedThis =
      owner &&
      (slot.variants
        ? slot.traits.has('needs this')
        : !standInOf(owner.value)?.nature.isModule &&
          !standInOf(owner.value)?.nature.prototype &&
          !/\.(on[A-Z]\w*|[A-Z]\w*|.*[cC]allback)$/.test(this.key));
    const isOwner = self === owner?.value || (standInOf(self) && standInOf(self) === standInOf(owner?.value));
    const hasLostThis = mayNeedThis && !isOwner && !isBagOfFunctions(owner.key);
    const target = hasLostThis ? `${this.key}, without its this` : this.key;
    world.event(this.nature.effect ?? (acts || hasLostThis ? 'call' : 'query'), target, given);
    const spelt = given.map(spell).join(', ');
    let key = shortened(`${this.key}(${spelt})`);
    if (isAdvancing(slot)) key = world.numbered(key);
    const move = owner && !acts && world.moves.get(owner.key);
    if (move) key = `${key}<after ${move}>`;
    // After `withdraw(n)`, `getBalance()` may answer otherwise.
    if (
      acts &&
      owner &&
      !this.nature.effect &&
      !standInOf(owner.value)?.nature.isModule &&
      !isBagOfFunctions(owner.key) &&
      world.isCompared
    )
      world.noteMove(owner.key, world.numbered(this.key).slice(owner.key.length + 1));
    const isLast = key.endsWith(`#${lastAdvance}`);
    for (const [at, each] of given.entries())
      if (typeof each === 'function' && !standInOf(each)) world.handOn(each, `${key}<callback ${at}>`);
    // Asking twice is no effect, but trying again after a failure is.
    if (!acts && world.failedCalls.has(key)) world.event('call', `${target}, again after it failed`, given);
    const answer = () => world.supply(resultKey(key, this.key, spelt), result, isLast ? { kind: 'none' } : usual);
    const produce = () => {
      const value = move ? world.varying(answer) : answer();
      const made = standInOf(value);
      if (made && this.nature.effect === 'process') made.nature.effect ??= 'process';
      return value;
    };
    return result.isPromised ? world.waits.later({ target, isEffect: acts, key }, produce) : produce();
  }
}

/** What a class inherits from an emitter or a stream concerns other code, so its calls are recorded. */
function isOutward(prototype: object, key: string | symbol): boolean {
  let holder: object | null = prototype;
  while (holder && !Object.hasOwn(holder, key)) holder = standInOf(holder) ? null : Object.getPrototypeOf(holder);
  return typeof key === 'string' && outwardBases.has(holder);
}

const { bind } = Function.prototype;
function blank(): void {}
