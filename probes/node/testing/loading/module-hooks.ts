import { type ChildProcess, spawn } from 'node:child_process';
import fs from 'node:fs';
import Module, { type LoadFnOutput, type LoadHook, type ResolveHook } from 'node:module';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { currentPass, type Pass, probeImport, probeInCommonJs, scratch, stubModule } from '../channel';
import { isOwnSource, textToRun } from './sources';

interface ModuleInternals {
  prototype: { load(path: string): void; _compile(text: string, path: string, ...rest: unknown[]): unknown };
  registerHooks?(hooks: { load(url: string, context: object, next: SyncLoad): LoadFnOutput }): void;
}
type SyncLoad = (url: string, context: object) => LoadFnOutput;

const readSaved = fs.readFileSync;
const originalOptions = 'INQUEST_NODE_OPTIONS';
export const nodeTestStub = 'node-test.mjs';

/** Starts a Node whose loaders get our text. Ours come first, so they are the nearest to the disk. */
export function startWithHooks(pass: Pass, args: string[], withImports: boolean, pipes: 'pipe'[] = []): ChildProcess {
  const preload = stubModule('preload.cjs', `${probeInCommonJs}.preload();`);
  const loader = stubModule('loader.mjs', `${probeImport}\nexport const { load, resolve } = probe;`);
  const own = process.env.NODE_OPTIONS ?? '';
  const options = [`--require ${JSON.stringify(preload)}`, withImports ? `--loader ${pathToFileURL(loader)}` : '', own];
  // @babel/register knows a file by its time alone, so it would keep our text for the user's next run.
  const env = { ...process.env, NODE_OPTIONS: options.join(' '), [originalOptions]: own, BABEL_DISABLE_CACHE: '1' };
  return spawn(process.execPath, [...pass.nodeArgs, ...args], { env, stdio: ['ignore', 2, 2, ...pipes] });
}

export const endingOf = (child: ChildProcess): Promise<string> =>
  new Promise((resolve, reject) => {
    child.once('error', reject).once('exit', (status, signal) => resolve(signal ?? `status ${status}`));
  });

/** The processes that the tests themselves start are not ours to change. */
export function restoreNodeOptions(): void {
  process.env.NODE_OPTIONS = process.env[originalOptions];
}

export function hookModuleLoading(): void {
  const internals = Module as unknown as ModuleInternals;
  const { load, _compile } = internals.prototype;
  // Only the read that loads a module is changed, so a test that reads a source file sees it as it is.
  let loading: string | undefined;
  internals.prototype.load = function (path) {
    loading = isOwnSource(currentPass(), path) ? path : undefined;
    // `import` has read a CommonJS file already, to learn its exports, and Node would use that text.
    const remembered = Object.getOwnPropertySymbols(this).find(({ description }) => description === 'kModuleSource');
    if (loading && remembered) Reflect.set(this, remembered, undefined);
    try {
      load.call(this, path);
    } finally {
      loading = undefined;
    }
  };
  // Earlier versions of Node keep that text out of reach.
  internals.prototype._compile = function (text, path, ...rest) {
    const isUnchanged = loading === path && text === readSaved(path, 'utf8');
    loading = undefined;
    return _compile.call(this, isUnchanged ? textToRun(currentPass(), path, text) : text, path, ...rest);
  };
  fs.readFileSync = new Proxy(readSaved, {
    apply(target, self, args) {
      const saved = Reflect.apply(target, self, args);
      if (loading === undefined || args[0] !== loading || typeof saved !== 'string') return saved;
      loading = undefined;
      return textToRun(currentPass(), args[0], saved);
    },
  });
  // Where Node has them, these also see the ES modules that `require` loads.
  internals.registerHooks?.({ load: (url, context, next) => withOurText(currentPass(), url, next(url, context)) });
  process.emitWarning = new Proxy(process.emitWarning, {
    apply: (target, self, args) => /-loader` may be removed/.test(String(args[0])) || Reflect.apply(target, self, args),
  });
}

function withOurText(pass: Pass, url: string, loaded: LoadFnOutput): LoadFnOutput {
  const path = url.startsWith('file:') ? fileURLToPath(url) : '';
  if (!loaded.source || !isOwnSource(pass, path)) return loaded;
  const text = typeof loaded.source === 'string' ? loaded.source : Buffer.from(loaded.source as Uint8Array).toString();
  return text === readSaved(path, 'utf8') ? { ...loaded, source: textToRun(pass, path, text) } : loaded;
}

export const load: LoadHook = async (url, context, next) => {
  return withOurText(currentPass(), url, await next(url, context));
};

export const resolve: ResolveHook = (specifier, context, next) => {
  if (specifier !== 'node:test' || currentPass().framework !== 'node') return next(specifier, context);
  return { url: pathToFileURL(join(scratch, 'node_modules', 'inquest', nodeTestStub)).href, shortCircuit: true };
};
