import { dirname } from 'node:path';
import { types } from 'node:util';
import { compileFunction } from 'node:vm';
import { faultName } from '../../../engine/languages/value-plans';
import { routesOf } from './adapters/express';
import { type Binding, Hooks } from './hooks';
import { declaredBy, lineOf, type Node } from './source/ast';
import type { Import } from './source/units';
import { standInOf } from './values/invented';
import { isRealGlobal, moduleKey } from './values/keys';
import { snapshot } from './values/snapshots';
import type { World } from './values/world';

function fingerprint(value: unknown): ReturnType<typeof snapshot> {
  // A pattern with the flag `g` goes on from where its last match ended.
  if (types.isRegExp(value)) return snapshot({ lastIndex: value.lastIndex });
  return snapshot(typeof value === 'function' && !standInOf(value) && !routesOf(value) ? { ...value } : value);
}

/** The free names of one run. Each gets its real value when it is first read, and an invented one if it has none. */
export class Names {
  readonly hooks: Hooks;
  readonly notices: string[] = [];
  metMissingName = false;
  /** What `this` is for the code around the target. */
  self: () => unknown = () => undefined;
  private readonly bindings = new Map<string, Binding>();
  private readonly settled = new Set<string>();
  private readonly performed = new Set<Node>();
  /** How the variables looked before the run could change them. */
  private readonly before = new Map<string, string>();
  private readonly codes;
  private readonly scope: object;
  private isEvaluating = false;

  constructor(private readonly world: World) {
    this.hooks = new Hooks(world, this);
    this.scope = new Proxy(Object.create(null), {
      has: () => true,
      get: (_, name) => (typeof name === 'string' ? this.read(name) : undefined),
      set: (_, name, value) => this.write(String(name), value),
    });
    this.codes = world.program.instantiate(this.scope);
  }

  runFragment(self: unknown, given: unknown[]): unknown {
    return this.codes[0]?.call(self, this.hooks, given);
  }

  /** Only what the code itself lacks is invented for it, so a word without its quotes is an error. */
  evaluate(text: string, variables: Record<string, unknown> = {}, self?: unknown): unknown {
    this.isEvaluating = true;
    try {
      const code = `with ($scope) return function (${Object.keys(variables).join()}) { return (${text}\n); }`;
      return compileFunction(code, ['$scope'])(this.scope).apply(self, Object.values(variables));
    } finally {
      this.isEvaluating = false;
    }
  }

  bind(name: string, binding: Binding): void {
    this.bindings.set(name, binding);
  }

  lookUp(dotted: string, read = (name: string) => this.read(name)): unknown {
    const [root = '', ...members] = dotted.split('.');
    return members.reduce((value, name) => Reflect.get(Object(value), name), read(root));
  }

  /** Runs one of the file's own statements, if it has not run yet. It is no part of what is observed. */
  perform(statement: Node): void {
    const { world, hooks } = this;
    if (this.performed.has(statement)) return;
    this.performed.add(statement);
    const { current, lastReturn, left } = hooks;
    const watchedAlready = this.before.size;
    const code = this.codes[1 + world.program.needed.indexOf(statement)];
    try {
      world.muted(() => code?.call(statement === world.program.home ? this.self() : undefined, hooks, []));
    } catch (error) {
      if (world.ending) throw error;
      const names = declaredBy(statement);
      for (const name of names) this.bindings.delete(name);
      const cause = `Line ${lineOf(statement)} failed with ${error instanceof Error ? error.message : 'an error'}`;
      if (names.length > 0) this.notices.push(`${cause}, so ${names.join(' and ')} had to be invented.`);
    } finally {
      Object.assign(hooks, { current, lastReturn, left });
    }
    // The statement may have gone on to change what it was the first to read.
    for (const name of [...this.before.keys()].slice(watchedAlready)) this.watch(name);
  }

  namespace(specifier: string): unknown {
    const module = this.world.make.modules.import(specifier);
    return standInOf(module) || Reflect.get(Object(module), '__esModule')
      ? module
      : { default: module, ...Object(module) };
  }

  /** The variables outside the target that the run has changed. */
  changed(): [string, ReturnType<typeof snapshot>][] {
    return [...this.before].flatMap(([name, first]) => {
      const now = fingerprint(this.bindings.get(name)?.get());
      return JSON.stringify(now) === first ? [] : [[name, now]];
    });
  }

  private read(name: string): unknown {
    if (name === faultName) return this.world.plan.fault ?? 0;
    if (!this.settled.has(name)) this.settle(name);
    const binding = this.bindings.get(name);
    return binding ? binding.get() : this.hold(name, this.missing(name));
  }

  private write(name: string, value: unknown): boolean {
    const { units } = this.world.program;
    if (units.byName.has(name) && !this.settled.has(name)) this.settle(name);
    this.settled.add(name);
    const binding = this.bindings.get(name);
    if (binding) binding.set(value);
    else this.hold(name, value);
    if (!binding && units.declarations.has(name) && this.world.isCompared) this.before.set(name, '');
    if (this.world.isMuted && this.before.has(name)) this.watch(name);
    return true;
  }

  private settle(name: string): void {
    const { world } = this;
    const { units } = world.program;
    this.settled.add(name);
    const imported = units.imports.get(name);
    if (imported && !this.bindings.has(name)) {
      const binding = this.imported(imported);
      this.bind(name, binding);
      // A registry of the project's, which the code may add to.
      if (world.loaded.importsOwn(imported.from) && !standInOf(binding.get()) && typeof binding.get() === 'object')
        world.watch(name, binding.get);
    }
    if (/^(module|exports)$/.test(name) && !units.declarations.has(name)) {
      if (!this.bindings.has('module')) this.hold('module', { exports: this.hold('exports', {}) });
    }
    const statements = units.byName.get(name) ?? [];
    for (const statement of statements) this.perform(statement);
    if (statements.length === 0 || !this.bindings.has(name)) return;
    // A variable that functions assign may hold anything by now.
    const slot = world.plan.inject && world.loaded.mayVary(name) ? world.slots.all.get(name) : undefined;
    if (slot && !world.isMuted && !world.chooser.ask(name, slot, 'is as declared'))
      this.hold(name, world.supply(name, slot));
    if (world.isCompared && world.plan.detailed) this.watch(name);
  }

  private watch(name: string): void {
    try {
      this.before.set(name, JSON.stringify(fingerprint(this.bindings.get(name)?.get())));
    } catch {
      // Its statement is still running, and has given it no value yet.
    }
  }

  private imported({ from, name }: Import): Binding {
    const module = name === '*' ? this.namespace(from) : Object(this.world.make.modules.import(from));
    const whole = name === '*' || (name === 'default' && (standInOf(module) || !Reflect.get(module, '__esModule')));
    const owner = whole || standInOf(module) || name in module ? module : this.world.module(moduleKey(from), undefined);
    return { get: () => (whole ? module : Reflect.get(owner, name)), set: () => {} };
  }

  private missing(name: string): unknown {
    const { world } = this;
    const { units, source } = world.program;
    if (!units.declarations.has(name) && (isRealGlobal(name) || name === 'fetch')) {
      if (name === 'require') return world.make.modules.requireFor(source.path);
      if (name === '__filename' || name === '__dirname')
        return name === '__dirname' ? dirname(source.path) : source.path;
      return Reflect.get(globalThis, name);
    }
    this.metMissingName = true;
    const isStray = this.isEvaluating && !world.slots.all.has(name);
    if (isStray || !world.plan.inject || world.loaded.isLeftUndefined(name, world.program))
      throw new ReferenceError(`${name} is not defined`);
    const value = world.provide(name, world.slots.get(name));
    if (world.isCompared && !(value instanceof Object)) this.before.set(name, JSON.stringify(snapshot(value)));
    return value;
  }

  private hold(name: string, first: unknown): unknown {
    let value = first;
    const set = (next: unknown) => {
      value = next;
    };
    this.bind(name, { get: () => value, set });
    return first;
  }
}
