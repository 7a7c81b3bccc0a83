import { isBuiltin } from 'node:module';
import { dirname } from 'node:path';
import { pathToFileURL } from 'node:url';
import { types } from 'node:util';
import { compileFunction } from 'node:vm';
import { type Transform, transform } from 'sucrase';
import { isPackageFile, type Resolver } from '../../../../engine/languages/typescript/resolver';
import { jsx } from '../adapters/react/jsx';
import { reactAdapter } from '../adapters/react/library';
import { packageExports } from '../adapters/react/packages';
import type { Loaded } from '../load';
import { withDecoratorsApplied } from '../source/decorators';
import { exposing } from '../source/module-state';
import { isTypeScriptPath } from '../source/parse';
import { withOpenPrivateNames } from '../source/private-names';
import { moduleKey, ofPages } from '../values/keys';
import { currentWorld } from '../values/world';
import { decorate, type Place } from './decorate';
import { builtinModule, effectOfPackage } from './effects';
import { fragment } from './elements';

type Variables = Record<string, () => unknown>;
type Module = { exports: unknown; variables?: Variables };
type Factory = ReturnType<typeof compileFunction>;

const wrapperNames = ['exports', 'require', 'module', '__filename', '__dirname', '__inquest'];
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
    return path && isPackageFile(path) && !reactAdapter.files.test(path) ? packageExports(exports) : exports;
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
      const outcome = this.factoryOf(path).apply(module.exports, [...given, ...Object.values(globalsOf(path))]);
      if (types.isPromise(outcome?.awaited)) this.await(path, module, outcome.awaited);
      if (reactAdapter.files.test(path)) reactAdapter.adapt(path, module.exports);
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
  ...{ url: pathToFileURL(path).href, filename: path, dirname: dirname(path), env: process.env },
});

const globalsOf = (path: string): object => (reactAdapter.files.test(path) ? reactAdapter.globals : {});

/** The project's modules share the stand-ins that the code itself has for a browser's objects. */
const page: object = Object.defineProperties(
  Object.create(null),
  Object.fromEntries(ofPages.map((name) => [name, { get: () => currentWorld().ofPage(name) }])),
);

function compile(path: string, text: string): Factory {
  const isInPage = !isPackageFile(path) && ofPages.some((name) => text.includes(name));
  const make = (code: string) =>
    compileFunction(code, [...wrapperNames, ...Object.keys(globalsOf(path))], {
      filename: path,
      contextExtensions: isInPage ? [page] : [],
    });
  if (path.endsWith('.json')) return make(`module.exports = JSON.parse(${JSON.stringify(text)});`);
  const plain =
    (isPackageFile(path)
      ? text
      : withOpenPrivateNames(path, withDecoratorsApplied(path, text, '__inquest.decorate'))
    ).replace(/^#!.*/, '') + (isPackageFile(path) ? '' : exposing(text, '__inquest.expose'));
  try {
    if (!isTypeScriptPath(path)) return make(plain);
  } catch {
    // It is an ES module, or it holds JSX.
  }
  const transforms: Transform[] = ['imports'];
  if (isTypeScriptPath(path)) transforms.push('typescript');
  if (!/\.[cm]?ts$/.test(path)) transforms.push('jsx');
  const { code } = transform(plain, {
    ...{ transforms, production: true, disableESTransforms: true },
    ...{ jsxPragma: '__inquest.jsx', jsxFragmentPragma: '__inquest.fragment' },
  });
  // A name that is exported may turn out to be a type's.
  const safe = code
    .replace(/\bexports\.\s*(['"]module\.exports['"])/g, 'module.exports')
    .replace(/\b(exports\.\s*[\w$]+ = )([\w$]+);/g, "$1typeof $2 === 'undefined' ? undefined : $2;");
  // An ES module may declare its own `require` or `__dirname`, which the inner function allows.
  const body = `() => {${safe.replace(/\bimport\.meta\b/g, '__inquest.meta')}\n}`;
  try {
    return make(`(${body})()`);
  } catch (error) {
    if (!/\bawait\b/.test(body)) throw error;
    return make(`return { awaited: (async ${body})() }`);
  }
}
