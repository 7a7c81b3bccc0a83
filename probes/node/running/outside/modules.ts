import { isBuiltin } from 'node:module';
import { dirname } from 'node:path';
import { pathToFileURL } from 'node:url';
import { types } from 'node:util';
import { isPackageFile, type Resolver } from '../../../../engine/languages/typescript/resolver';
import { fragment } from '../../elements';
import { adapterOf } from '../adapters/adapters';
import { notingMiddleware } from '../adapters/express';
import { jsx } from '../adapters/react/jsx';
import { packageExports } from '../adapters/react/packages';
import type { Loaded } from '../load';
import { moduleKey } from '../values/keys';
import { currentWorld } from '../values/world';
import { compile, type Factory } from './compile';
import { decorate, type Place } from './decorate';
import { builtinModule, effectOfPackage } from './effects';

type Variables = Record<string, () => unknown>;
type Module = { exports: unknown; variables?: Variables };

/** More of the project's modules than this take too long to start afresh for each batch. */
const mostRestarted = 60;
const factories = new Map<string, { text: string; factory: Factory }>();
const packages = new Map<string, Module>();

class Unsettled extends Error {}

const ofVersions = new WeakMap<Loaded, Modules[]>();

export function modulesOf(loaded: Loaded, program: number): Modules {
  const all =
    ofVersions.get(loaded) ??
    loaded.programs.map(({ source }, at) => new Modules(loaded.resolvers[at] as Resolver, source.path));
  ofVersions.set(loaded, all);
  return all[program] as Modules;
}

/** Loads what one version of the code imports: the real module where that is safe, and otherwise a stand-in. */
export class Modules {
  /** By specifier, as the code's own file spells it: why it could not be loaded. */
  readonly unusable = new Map<string, string>();
  /** An import has failed only for want of a top-level `await`. */
  isWaiting = false;
  /** The modules with a top-level `await`. No run can wait for one, so they are never started afresh. */
  private readonly awaited = new Map<string, Module | Error>();
  private readonly found = new Map<string, unknown>();
  private readonly own = new Map<string, Module>();

  constructor(
    private readonly resolver: Resolver,
    private readonly file: string,
  ) {}

  /** Forgets what runs have done to the project's modules. Packages stay as they are. */
  restart(): void {
    if (this.own.size <= mostRestarted) this.own.clear();
  }

  /** For the project's own code, to which a missing module is no error. */
  import(specifier: string, from = this.file): unknown {
    const world = currentWorld();
    const effect = effectOfPackage(specifier);
    const place = from === this.file ? specifier : `${specifier} in ${from}`;
    if (!effect && !this.unusable.has(place)) {
      try {
        return this.seenByProject(
          specifier,
          from,
          world.loading(() => this.load(specifier, from)),
        );
      } catch (error) {
        if (!world.plan.inject || world.ending || (error instanceof Unsettled && from !== this.file)) throw error;
        this.isWaiting ||= error instanceof Unsettled;
        this.unusable.set(place, String((error as Error | undefined)?.message).split('\n')[0] ?? '');
      }
    }
    if (!world.plan.inject && !effect) throw new Error(this.unusable.get(place));
    return world.module(moduleKey(specifier), effect);
  }

  find(specifier: string): unknown {
    if (this.found.has(specifier)) return this.found.get(specifier);
    try {
      this.found.set(
        specifier,
        currentWorld().loading(() => this.load(specifier, this.file)),
      );
    } catch {
      this.found.set(specifier, undefined);
    }
    return this.found.get(specifier);
  }

  private seenByProject(specifier: string, from: string, exports: unknown): unknown {
    const path = isBuiltin(specifier) ? undefined : this.resolver.resolve(specifier, from);
    const variables = from === this.file && path ? this.own.get(path)?.variables : undefined;
    if (path && variables && currentWorld().loaded.readsAlike(path))
      for (const [name, read] of Object.entries(variables))
        currentWorld().watch(`${moduleKey(specifier)}.${name}`, read);
    if (!path || !isPackageFile(path) || adapterOf(path)) return exports;
    const mayBeMiddleware =
      typeof exports === 'function' && from === this.file && currentWorld().program.words.has('express');
    return mayBeMiddleware ? notingMiddleware(exports as () => unknown, specifier) : packageExports(exports);
  }

  requireFor(path: string): unknown {
    const load = (specifier: unknown) => {
      const name = String(specifier);
      if (name.replace('node:', '') === 'module') return { createRequire: () => this.requireFor(path) };
      return isPackageFile(path) && path !== this.file ? this.load(name, path) : this.import(name, path);
    };
    return Object.assign(load, { cache: {}, resolve: (name: string) => this.resolver.resolve(name, path) ?? name });
  }

  private load(specifier: string, from: string): unknown {
    if (isBuiltin(specifier)) return builtinModule(specifier.replace('node:', ''));
    const path = this.resolver.resolve(specifier, from);
    if (!path) throw new Error('it was not found');
    if (!/\.([cm]?[jt]sx?|json)$/.test(path)) throw new Error('it is not JavaScript');
    const table = isPackageFile(path) && !this.resolver.overlay.has(path) ? packages : this.own;
    const known = table.get(path) ?? this.awaited.get(path);
    if (known instanceof Error) throw known;
    if (known) return known.exports;
    const module: Module = { exports: {} };
    table.set(path, module);
    let isLoaded = false;
    try {
      const helpers = {
        jsx,
        fragment,
        meta: metaOf(path),
        symbol: Symbol.for,
        decorate: (made: () => unknown, places: Place[]) => decorate(path, made, places).made,
        expose: (read: Variables) => {
          module.variables = read;
        },
      };
      const given = [module.exports, this.requireFor(path), module, path, dirname(path), helpers];
      const outcome = this.factoryOf(path).apply(module.exports, [
        ...given,
        ...Object.values(adapterOf(path)?.globals ?? {}),
      ]);
      if (types.isPromise(outcome?.awaited)) this.await(path, module, outcome.awaited);
      adapterOf(path)?.adapt(path, module.exports);
      isLoaded = true;
    } finally {
      if (!isLoaded) table.delete(path);
    }
    return module.exports;
  }

  /** Its importers have to wait, so they fail for now. They are loaded again once it has settled. */
  private await(path: string, module: Module, done: Promise<unknown>): never {
    this.awaited.set(path, new Unsettled('its top-level await does not settle'));
    const fail = (error: unknown) =>
      error instanceof Unsettled ? this.awaited.delete(path) : this.awaited.set(path, new Error(String(error)));
    void done.then(() => this.awaited.set(path, module), fail);
    throw this.awaited.get(path);
  }

  private readonly compiled = new Map<string, Factory>();

  private factoryOf(path: string): Factory {
    const ready = this.compiled.get(path);
    if (ready) return ready;
    const text = this.resolver.read(path);
    const known = factories.get(path);
    const factory = known?.text === text ? known.factory : compile(path, text);
    factories.set(path, { text, factory });
    this.compiled.set(path, factory);
    return factory;
  }
}

export const metaOf = (path: string): object => ({
  url: pathToFileURL(path).href,
  filename: path,
  dirname: dirname(path),
  env: process.env,
});
