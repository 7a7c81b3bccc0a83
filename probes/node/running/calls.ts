import type { Observation } from '../../../engine/languages/observations';
import type { Variant } from '../../../engine/languages/typescript/types/shapes';
import type { Construction } from './construction';
import type { Callable, Made } from './hooks';
import { unbound } from './outside/bound-functions';
import type { Names } from './scope';
import type { Slot } from './slots/slots';
import { childrenOf, type FunctionNode, holds, type Node, remembered } from './source/ast';
import { ownName } from './source/names';
import { binderOf, ownerOf } from './source/program';
import { type Parameter, signatureOf } from './source/signatures';
import { nameOf, standInOf } from './values/invented';
import { memberKey } from './values/paths';
import { spell } from './values/snapshots';
import { StandIn } from './values/stand-in';
import type { World } from './values/world';

type Call = NonNullable<NonNullable<Observation['details']>['call']>;

const nativeBases = [Map, Set, WeakMap, Date, URLSearchParams, Headers, Response, AbortController];

const mostLaterCalls = 12;
const holdsThis = remembered((node) => holds(node, ({ type }) => type === 'ThisExpression' || type === 'Super', true));
export const usesThis = (nodes: Node[]): boolean => nodes.some(holdsThis);

/** Calls the functions that a run has made, with invented arguments and receivers. */
export class Caller {
  /** The target's arguments, by key. */
  readonly given = new Map<string, unknown>();
  call: Call | undefined;
  /** The target's receiver, once that has been prepared. */
  self: unknown;
  private readonly receivers = new Map<unknown, unknown>();
  private parameters: Parameter[] = [];
  private callAgain: (() => unknown) | undefined;

  constructor(
    private readonly world: World,
    private readonly names: Names,
    private readonly construction: Construction,
  ) {}

  /** What `this` is at a place in the code. */
  selfAt(node: Node | undefined, owner?: object): unknown {
    const binder = binderOf(node);
    const name = ownerOf(node);
    const maker = name === undefined ? owner : typeof owner === 'function' ? owner : this.names.lookUp(name);
    if (binder && 'static' in binder && binder.static) return maker;
    const slot = this.world.slots.get('this');
    const known = this.receivers.get(maker) ?? this.instanceOf(maker, 'this', slot, slot.variants?.[0]);
    this.receivers.set(maker, known);
    return known;
  }

  /** It has the real methods of a class or an object, and invented fields. */
  instanceOf(maker: unknown, key: string, slot: Slot, variant?: Variant): unknown {
    const { world } = this;
    if (!(maker instanceof Object) || standInOf(maker)) return new StandIn(world, key, slot, { variant }).proxy;
    const constructed = this.construction.make(maker, key);
    if (constructed && key === 'this') world.tell(key, world.show(constructed));
    if (constructed) return constructed;
    const isClass = typeof maker === 'function';
    // Only its constructor can give an object the hidden parts that these classes work on.
    const base = isClass ? nativeBases.find((each) => maker.prototype instanceof each) : undefined;
    if (base)
      return this.construct(maker, `the constructor of ${key}`) ?? Reflect.construct(base, [], maker as Callable);
    const values = new Map<string, { value: unknown }>();
    let built: object | undefined;
    const initial = (name: string, self: object) => {
      const [, number = -1, initialise] = this.fieldOf(maker, name) ?? [];
      if (values.has(name) || (number < 0 && !world.loaded.fields.differs(name))) return values.get(name);
      if (!initialise) built ??= this.construct(maker, 'the constructor') ?? {};
      const member = Reflect.ownKeys(built ?? {}).find((each) => nameOf(each) === name) ?? name;
      if (!initialise && !(member in (built ?? {}))) return undefined;
      values.set(name, { value: initialise ? initialise.call(self) : Reflect.get(built ?? {}, member) });
      return values.get(name);
    };
    return new StandIn(world, key, slot, { prototype: isClass ? maker.prototype : maker, variant, initial }).proxy;
  }

  supplyArguments(): void {
    const { world } = this;
    const { signatures } = world.loaded;
    const isAdded = (key: string) => !signatures[0]?.some((each) => each.key === key);
    this.parameters = (signatures[world.program.number] ?? []).filter(
      ({ key, isOptional }, at) =>
        !isAdded(key) || Object.hasOwn(world.plan.values, '?added') || (!isOptional && this.isDeclared(key, at)),
    );
    for (const { key } of this.parameters) this.given.set(key, world.provide(key, world.slots.get(key)));
  }

  /** The target's, as they are now. */
  arguments(): unknown[] {
    const { given } = this;
    return this.parameters.flatMap(({ key, isRest }) => (isRest ? listOf(given.get(key)) : [given.get(key)]));
  }

  /** Makes the target's receiver and arguments, ahead of the call. */
  prepare(number: number, made: Made): void {
    const node = this.world.program.outline.functionNodes[number] as FunctionNode;
    this.self = ownerOf(node) !== undefined && !isConstructor(node) ? this.selfAt(node, made.owner) : undefined;
    if (this.construction.sources.this) this.world.supplied.set('this', { value: this.self });
    this.supplyArguments();
    this.construction.remember(this.given);
  }

  callTarget(number: number, made: Made): unknown {
    this.supplyArguments();
    const { world, parameters } = this;
    const node = world.program.outline.functionNodes[number] as FunctionNode;
    const kind = 'kind' in node ? node.kind : 'method';
    const isMethod = ownerOf(node) !== undefined && !('static' in node && node.static) && !isConstructor(node);
    this.call = {
      receiver: isMethod ? 'this' : null,
      arguments: parameters.map(({ key, isRest }) => ({ key, prefix: isRest ? '...' : '' })),
      form: isConstructor(node)
        ? 'constructor'
        : kind === 'get' || kind === 'set'
          ? 'property'
          : node.generator
            ? 'generator'
            : 'plain',
    };
    this.callAgain = () => this.invoke(node, made, this.arguments());
    return this.callAgain();
  }

  /** The target's arguments, or the fields of one that is a plain object, each with a way to give it another value. */
  inputs(): { name: string; change(key: string): unknown }[] {
    const { world, given } = this;
    const input = (name: string, slot: Slot, put: (next: unknown) => unknown) => ({
      name,
      change(key: string) {
        if (world.varying(() => world.chooser.choose(key, slot)).kind === 'raise') return undefined;
        const next = world.varying(() => world.part(key, slot));
        put(next);
        return next;
      },
    });
    return [...given].flatMap(([key, value]) => {
      const slot = standInOf(value)?.slot ?? world.slots.get(key);
      const isProps = world.subscriptions && (key === 'props' || /^argument\d$/.test(key)) && value instanceof Object;
      const isPlain = value instanceof Object && !standInOf(value) && Object.getPrototypeOf(value) === Object.prototype;
      const variants = slot.variants?.filter(({ kind }) => kind === 'object') ?? [];
      // Of a union of objects, one field cannot be changed alone.
      if (!(isPlain || isProps) || variants.length > 1) return [input(key, slot, (next) => given.set(key, next))];
      const [variant] = variants;
      const declared = variant?.kind === 'object' ? [...variant.fields.keys()] : [];
      const fields = new Set([...Object.keys(value), ...declared.filter((each) => world.loaded.words.has(each))]);
      return [...fields].map((field) =>
        input(isProps ? field : memberKey(key, field), world.slots.member(slot, field, variant), (next) =>
          given.set(key, { ...Object(given.get(key)), [field]: next }),
        ),
      );
    });
  }

  /** Calls of the target that follow the first: with the same inputs, and with each one changed. */
  laterCalls(): [occasion: string, call: () => unknown][] {
    const { given, callAgain } = this;
    if (!callAgain) return [];
    const first = [...given];
    const use = (all: [string, unknown][]) => {
      for (const [key, value] of all) given.set(key, value);
    };
    const again = (occasion: string, all: [string, unknown][]): [string, () => unknown] => [
      `a second call${occasion}`,
      () => {
        use(all);
        return callAgain();
      },
    ];
    const changed = this.inputs().map(({ name, change }) => {
      const call = again(` (${name} = ${spell(change(`${name}<later>`))})`, [...given]);
      use(first);
      return call;
    });
    return [again('', first), ...changed.slice(0, mostLaterCalls)];
  }

  /** Calls a function that went somewhere. `step` tells apart the arguments of several calls. */
  callBack(name: string, callback: unknown, step?: string): unknown {
    const { world, names } = this;
    const number = names.hooks.numbers.get(unbound(callback));
    if (number !== undefined)
      return this.callOther(
        number,
        { ...names.hooks.functions.get(number), function: callback as Callable },
        name,
        step,
      );
    // Only a version in which it is the file's own says what it takes.
    const given: unknown[] = [];
    for (let at = 1; step && world.loaded.argumentSlots.has(`${name}<argument ${at}>`); at++)
      given.push(
        world.provide(`${step}: argument ${at}`, world.loaded.argumentSlots.get(`${name}<argument ${at}>`) as Slot),
      );
    return step && given.length < (callback as Callable).length ? undefined : (callback as Callable)(...given);
  }

  /** `name` says where the function went, which two versions may agree on. */
  callOther(number: number, made: Made, name?: string, step?: string): unknown {
    const node = this.world.program.outline.functionNodes[number] as FunctionNode;
    const given = this.argumentsFor(node, name, step);
    const isLoose = name !== undefined && made.function && this.losesThis(node, name);
    return isLoose ? Reflect.apply(made.function as Callable, undefined, given) : this.invoke(node, made, given);
  }

  /** A class's method that is handed on by itself, unless its object goes with it or a constructor may have bound it. */
  private losesThis(node: FunctionNode, destination: string): boolean {
    const binding = new RegExp(
      `\\.${ownName(node)?.replace(/\W/g, '')}\\s*=[^=]|auto-?bind|bindAll|@\\w*\\.?bound`,
      'i',
    );
    const isMethod = node.type === 'ClassMethod' || node.type === 'ClassPrivateMethod';
    return isMethod && !/[( ]this[,)]/.test(destination) && !binding.test(this.world.program.source.text);
  }

  /** A parameter that the old callers do not pass is simply undefined, unless a type or its place says otherwise. */
  private isDeclared(key: string, position: number): boolean {
    const [first = [], own = []] = [0, this.world.program.number].map((side) => this.world.loaded.signatures[side]);
    const comesEarly = own.slice(position).some((each) => first.some((other) => other.key === each.key));
    return comesEarly || this.world.slots.get(key).variants !== undefined || this.world.program.source.isTypeScript;
  }

  private argumentsFor(node: FunctionNode, name: string | undefined, step?: string): unknown[] {
    const { world } = this;
    const { argumentSlots } = world.loaded;
    const slots = world.loaded.slotsOf(node, world.program);
    return signatureOf(node).flatMap(({ key: own, isRest }, at) => {
      const key = world.isCompared ? `${name ?? 'the inner function'}<argument ${at + 1}>` : world.numbered(own);
      const slot = (name && argumentSlots.get(key)) || (slots?.[at] ?? world.slots.get(own));
      if (name && world.isCompared) argumentSlots.set(key, slot);
      const value = world.provide(step ? `${step}: argument ${at + 1}` : key, slot);
      return isRest ? listOf(value) : [value];
    });
  }

  private invoke(node: FunctionNode, made: Made, given: unknown[]): unknown {
    if (
      made.function &&
      (isConstructor(node) || (this.world.loaded.isCalledWithNew && node === this.world.program.target))
    )
      return Reflect.construct(made.function, given);
    const needsSelf =
      made.field !== undefined ||
      made.isDecorated ||
      (node.type !== 'ArrowFunctionExpression' && usesThis(childrenOf(node)));
    const self = needsSelf ? this.selfAt(node, made.owner) : undefined;
    const member = made.field?.startsWith('#') ? Symbol.for(made.field) : made.field;
    return Reflect.apply(made.function ?? (Reflect.get(Object(self), member ?? '') as Callable), self, given);
  }

  private fieldOf(maker: object, name: string) {
    for (let at: object | null = maker; at && !standInOf(at); at = Object.getPrototypeOf(at)) {
      const field = this.names.hooks.fields.get(at)?.get(name);
      if (field) return field;
    }
    return undefined;
  }

  private construct(maker: object, name: string): object | undefined {
    const { world } = this;
    const node = world.program.outline.functionNodes[this.names.hooks.numbers.get(maker) ?? -1];
    try {
      return world.muted(() => Reflect.construct(maker as Callable, node ? this.argumentsFor(node, name) : []));
    } catch {
      return undefined;
    }
  }
}

const listOf = (value: unknown): unknown[] =>
  Array.isArray(value) || standInOf(value) ? [...(value as unknown[])] : [];

const isConstructor = (node: FunctionNode): boolean =>
  'kind' in node
    ? node.kind === 'constructor'
    : node.type !== 'ArrowFunctionExpression' &&
      !node.async &&
      !node.generator &&
      ownerOf(node) === undefined &&
      /(^|\.)[A-Z]\w*$/.test(ownName(node) ?? '') &&
      usesThis(childrenOf(node));
