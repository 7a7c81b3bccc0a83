import { type ChildProcess, spawn } from 'node:child_process';
import Module, { type LoadFnOutput, type LoadHook, type ResolveHook, syncBuiltinESMExports } from 'node:module';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { currentPass, type Pass, probeImport, probeInCommonJs, readPass, scratch, stubModule } from '../channel';
import { dedicateThread, mountCompilerDisk, readSaved, whileCompiling } from './compiler-disk';
import { isOwnSource, textToRun } from './sources';

interface ModuleInternals {
  prototype: { load(path: string): void; _compile(text: string, path: string, ...rest: unknown[]): unknown };
  registerHooks?(hooks: { load?(url: string, context: object, next: SyncLoad): LoadFnOutput }): unknown;
}
type SyncLoad = (url: string, context: object) => LoadFnOutput;

const originalOptions = 'INQUEST_NODE_OPTIONS';
/** Set while no test code runs. A thread gets a copy of the environment, and so learns whether a compiler started it. */
const compilerMark = 'INQUEST_COMPILING';
export const nodeTestStub = 'node-test.mjs';

/** Starts a Node whose loaders get our text. Ours come first, so they are the nearest to the disk. */
export function startWithHooks(pass: Pass, args: string[], withImports: boolean, pipes: 'pipe'[] = []): ChildProcess {
  const preload = stubModule('preload.cjs', `${probeInCommonJs}.preload();`);
  const loader = stubModule('loader.mjs', `${probeImport}\nexport const { load, resolve } = probe;`);
  const own = process.env.NODE_OPTIONS ?? '';
  const options = [`--require ${JSON.stringify(preload)}`, withImports ? `--loader ${pathToFileURL(loader)}` : '', own];
  const env = {
    ...process.env,
    NODE_OPTIONS: options.join(' '),
    [originalOptions]: own,
    [compilerMark]: '1',
    // @babel/register saves its cache later, when it is off the private disk. No run could use what it would add.
    BABEL_DISABLE_CACHE: '1',
  };
  return spawn(process.execPath, [...pass.nodeArgs, ...args], { env, stdio: ['ignore', 2, 2, ...pipes] });
}

export const endingOf = (child: ChildProcess): Promise<string> =>
  new Promise((resolve, reject) => {
    child.once('error', reject).once('exit', (status, signal) => resolve(signal ?? `status ${status}`));
  });

/** The processes that the tests themselves start are not ours to change. */
export function restoreNodeOptions(): void {
  process.env.NODE_OPTIONS = process.env[originalOptions];
  markCompiling(false);
}

function markCompiling(isCompiling: boolean): void {
  if (isCompiling) Reflect.set(process.env, compilerMark, '1');
  else Reflect.deleteProperty(process.env, compilerMark);
}

/** Node runs the hooks for ES modules in a thread, and some compilers keep one of their own. */
export function hookThread(): void {
  if (!process.env[compilerMark]) return;
  dedicateThread({ pass: readPass });
  mountCompilerDisk();
}

/** With no file, it steps out of the compiler. So a test that reads a source file sees it as it is. */
function compiling<Result>(file: string | undefined, work: () => Result): Result {
  const wasCompiling = Boolean(process.env[compilerMark]);
  markCompiling(file !== undefined);
  try {
    return whileCompiling(file === undefined ? undefined : { pass: currentPass, file }, work);
  } finally {
    markCompiling(wasCompiling);
  }
}

export function hookModuleLoading(): void {
  const internals = Module as unknown as ModuleInternals;
  const { load, _compile } = internals.prototype;
  mountCompilerDisk();
  internals.prototype.load = function (path) {
    if (!isOwnSource(currentPass(), path)) return load.call(this, path);
    // `import` has read a CommonJS file already, to learn its exports, and Node would use that text.
    const remembered = Object.getOwnPropertySymbols(this).find(({ description }) => description === 'kModuleSource');
    if (remembered) Reflect.set(this, remembered, undefined);
    compiling(path, () => load.call(this, path));
  };
  internals.prototype._compile = function (text, path, ...rest) {
    if (!isOwnSource(currentPass(), path)) return _compile.call(this, text, path, ...rest);
    // Earlier versions of Node keep that text out of reach.
    return compiling(undefined, () => _compile.call(this, inPlaceOf(text, path), path, ...rest));
  };
  const { registerHooks } = internals;
  if (registerHooks) {
    // These also see the ES modules that `require` loads.
    registerHooks({ load: (url, context, next) => withOurText(url, next(url, context)) });
    internals.registerHooks = (hooks) => {
      const { load } = hooks;
      if (!load) return registerHooks(hooks);
      const inCompiler: typeof load = (url, ...rest) => {
        const path = ownPathOf(url);
        return path ? compiling(path, () => load(url, ...rest)) : load(url, ...rest);
      };
      return registerHooks({ ...hooks, load: inCompiler });
    };
    syncBuiltinESMExports();
  }
  process.emitWarning = new Proxy(process.emitWarning, {
    apply: (target, self, args) => /-loader` may be removed/.test(String(args[0])) || Reflect.apply(target, self, args),
  });
}

function ownPathOf(url: string): string | undefined {
  const path = url.startsWith('file:') ? fileURLToPath(url) : '';
  return isOwnSource(currentPass(), path) ? path : undefined;
}

/** Text that differs from the file's is ours already, or was compiled from ours. */
function inPlaceOf(text: string, path: string): string {
  return text === readSaved(path) ? textToRun(currentPass(), path, text) : text;
}

function withOurText(url: string, loaded: LoadFnOutput): LoadFnOutput {
  const path = ownPathOf(url);
  if (!loaded.source || !path) return loaded;
  const text = typeof loaded.source === 'string' ? loaded.source : Buffer.from(loaded.source as Uint8Array).toString();
  return { ...loaded, source: inPlaceOf(text, path) };
}

export const load: LoadHook = async (url, context, next) => withOurText(url, await next(url, context));

export const resolve: ResolveHook = (specifier, context, next) => {
  if (specifier !== 'node:test' || currentPass().framework !== 'node') return next(specifier, context);
  return { url: pathToFileURL(join(scratch, 'node_modules', 'inquest', nodeTestStub)).href, shortCircuit: true };
};
