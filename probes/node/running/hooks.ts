import { type Element, fragment, isElement } from '../elements';
import { jsx } from './adapters/react/jsx';
import { feeding } from './adapters/zod/values';
import { Limits } from './limits';
import { type Decorated, decorate, type Place } from './outside/decorate';
import { metaOf } from './outside/modules';
import { keyOf as nameOfMember } from './source/ast';
import { standInOf } from './values/invented';
import type { World } from './values/world';

export type Callable = (...given: unknown[]) => unknown;
type Method = [number: number, key: string | symbol];
type Field = [name: string, number: number, initialise: Callable];

/** A function of the outline that the run has made, or can make. */
export interface Made {
  /** Missing for a function that is a field, since each instance has its own. */
  function?: Callable;
  field?: string;
  /** The class or the object that it is a member of. */
  owner?: object;
  isDecorated?: boolean;
}

export interface Binding {
  get(): unknown;
  set(value: unknown): void;
}

/** The names around the code. */
interface Outer {
  bind(name: string, binding: Binding): void;
  namespace(specifier: string): unknown;
}

const mostCompared = 60;
const operations: Record<string, (left: never, right: never) => boolean> = {
  '<': (a, b) => a < b,
  '<=': (a, b) => a <= b,
  '>': (a, b) => a > b,
  '>=': (a, b) => a >= b,
  '===': (a, b) => a === b,
  '!==': (a, b) => a !== b,
  // biome-ignore lint/suspicious/noDoubleEquals: it stands for the user's own operator.
  '==': (a, b) => a == b,
  // biome-ignore lint/suspicious/noDoubleEquals: it stands for the user's own operator.
  '!=': (a, b) => a != b,
};

const keyOf = (key: string | symbol) => (typeof key === 'string' && key.startsWith('#') ? Symbol.for(key) : key);

/** What instrumented code calls as `$iq`. */
export class Hooks {
  readonly fragment = fragment;
  readonly limits: Limits;
  /** Statements and, counted down from -1, the ways that parts of conditions went. */
  readonly completed = new Set<number>();
  readonly started = new Set<number>();
  readonly computed = new Map<number, string>();
  readonly compared: { line: number; left: number; right: number }[] = [];
  readonly functions = new Map<number, Made>();
  /** By class, as it was declared. */
  readonly decorations = new Map<unknown, Decorated>();
  readonly numbers = new WeakMap<object, number>();
  /** By class: the functions that give its fields their first values. */
  readonly fields = new WeakMap<object, Map<string, Field>>();
  /** By what a `throw` statement threw: that statement. */
  readonly deliberate = new Map<unknown, number>();
  /** The statement that is running, and the `return` that left the fragment. */
  current = -1;
  left: number | undefined;
  lastReturn: number | undefined;
  private readonly showings = new Map<number, number>();

  constructor(
    private readonly world: World,
    private readonly names: Outer,
  ) {
    this.limits = new Limits(world);
  }

  get meta(): object {
    return metaOf(this.world.program.source.path);
  }

  start(statement: number): void {
    this.limits.step();
    this.current = statement;
    this.started.add(statement);
  }

  done<T>(statement: number, value?: T): T | undefined {
    if (this.world.ending) this.world.stop(this.world.ending);
    this.completed.add(statement);
    return value;
  }

  decides<T>(part: number, value: T): T {
    this.completed.add(-1 - (2 * part + Number(Boolean(value))));
    return value;
  }

  turn(statement: number): void {
    this.start(statement);
    this.completed.add(statement);
  }

  value<T>(statement: number, value: T): T {
    const { world } = this;
    this.done(statement);
    const label = world.program.labels.get(statement);
    if (label === 'return') this.lastReturn = statement;
    if (!world.isDescribed || label === undefined || (label === '' && value === undefined)) return value;
    // In a long loop, only the first turns are worth the time that showing takes.
    const count = (this.showings.get(statement) ?? 0) + 1;
    this.showings.set(statement, count);
    if (label === '' && standInOf(value)) return value;
    if (count < 200 || typeof value !== 'object') this.computed.set(statement, world.show(value));
    return value;
  }

  leave<T>(statement: number, value: T): T {
    this.left = statement;
    return this.value(statement, value);
  }

  thrown<T>(statement: number, value: T): T {
    this.done(statement);
    // Throwing an accident on does not make it deliberate.
    if (!this.accidents.has(value) && !this.deliberate.has(value)) this.deliberate.set(value, statement);
    return value;
  }

  private readonly accidents = new Set<unknown>();

  caught(error: unknown): void {
    if (error instanceof Error && !this.deliberate.has(error)) this.accidents.add(error);
  }

  resumed<T>(statement: number, value: T): T {
    this.current = statement;
    return value;
  }

  made(number: number, made: Callable, name = ''): Callable {
    if (name && !made.name) Object.defineProperty(made, 'name', { value: name });
    this.register(number, { function: made });
    return made;
  }

  methods(owner: object, methods: Method[]): object {
    for (const [number, key] of methods) this.register(number, { function: this.memberOf(owner, number, key), owner });
    return owner;
  }

  members(owner: Callable, methods: Method[], fields: Field[]): void {
    this.fields.set(owner, new Map(fields.map((field) => [field[0], field])));
    for (const [field, number] of fields) if (number >= 0) this.register(number, { field, owner });
    for (const [number, key] of methods) {
      const node = this.world.program.outline.functionNodes[number];
      const holder = node && 'static' in node && node.static ? owner : owner.prototype;
      this.register(number, { function: this.memberOf(holder, number, key), owner });
    }
  }

  /** The target is then called as its decorators left it. */
  decorate(owner: Callable, places: Place[]): Callable {
    const decorated = decorate(this.world.program.source.path, owner, places);
    this.decorations.set(owner, decorated);
    for (const [number, made] of this.functions) {
      const node = this.world.program.outline.functionNodes[number];
      const key = node && made.owner === owner && made.function && nameOfMember(node);
      if (!key || !places.some((place) => place.key === key)) continue;
      const holder = 'static' in node && node.static ? owner : owner.prototype;
      this.register(number, { function: this.memberOf(holder, number, key), owner, isDecorated: true });
    }
    return decorated.made;
  }

  parser(value: unknown): unknown {
    return feeding(value, this.world);
  }

  compare(left: unknown, operator: string, right: unknown): boolean | undefined {
    const [first, second] = [numberIn(left), numberIn(right)];
    if (Number.isFinite(first - second) && this.world.isCompared && this.compared.length < mostCompared)
      this.compared.push({ line: this.world.line(), left: first, right: second });
    return operations[operator]?.(left as never, right as never);
  }

  /** A component that only one version has is rendered, so that extracting or inlining one changes nothing. */
  element(type: unknown, props: Element['props'] | null, ...children: unknown[]): unknown {
    const made = jsx(type, props, ...children) as Element;
    const isRendered =
      typeof type === 'function' &&
      !this.world.loaded.react.isMounted &&
      !standInOf(type) &&
      !type.prototype?.render &&
      this.world.loaded.isOneSided(type.name);
    const rendered: unknown = isRendered ? type(made.props) : made;
    return isElement(rendered) && isRendered
      ? jsx(rendered.type, { ...rendered.props, key: made.key ?? undefined })
      : rendered;
  }

  typeOf(value: unknown): string {
    const standIn = standInOf(value);
    return standIn ? (standIn.isFunction ? 'function' : 'object') : typeof value;
  }

  /** With nothing supplied, `typeof` still allows a name that does not exist. */
  typeOfName(read: () => unknown): string {
    try {
      return this.typeOf(read());
    } catch (error) {
      if (error instanceof ReferenceError && !this.world.plan.inject) return 'undefined';
      throw error;
    }
  }

  hidden(name: string): symbol {
    return Symbol.for(name);
  }

  bind(name: string, get: () => unknown, set: (value: unknown) => void): void {
    this.names.bind(name, { get, set });
  }

  parent(): unknown {
    return this.world.module('super', undefined);
  }

  async load(specifier: unknown): Promise<unknown> {
    return this.names.namespace(String(specifier));
  }

  private register(number: number, made: Made): void {
    const statement = this.world.program.outline.functions[number]?.statement;
    if (statement === undefined || !(made.function ?? made.field)) return;
    this.completed.add(statement);
    this.functions.set(number, made);
    if (made.function) this.numbers.set(made.function, number);
  }

  private memberOf(holder: object, number: number, key: string | symbol): Callable | undefined {
    const node = this.world.program.outline.functionNodes[number];
    const kind = node && 'kind' in node && (node.kind === 'get' || node.kind === 'set') ? node.kind : 'value';
    const member = Object.getOwnPropertyDescriptor(holder, keyOf(key))?.[kind];
    return typeof member === 'function' ? member : undefined;
  }
}

/** Digits count too, since a comparison with a number reads them as one. */
const numberIn = (value: unknown): number =>
  typeof value === 'number' || (typeof value === 'string' && /^\d{1,9}$/.test(value)) ? Number(value) : Number.NaN;
