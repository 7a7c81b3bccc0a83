import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import Module, { type LoadHook } from 'node:module';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { isMainThread } from 'node:worker_threads';
import type { Reached } from '../../../../engine/languages/testing';
import { probeImport, probeInCommonJs, scratch, stubModule } from '../channel';
import { hooksName, instrument } from '../loading/instrument';
import { isOwnSource } from '../loading/sources';
import { Coverage, joined } from './coverage';

interface Orders {
  root: string;
  folder: string;
  loader: string;
}

// Tests replace these.
const [list, read, remove, rename, write] = [readdirSync, readFileSync, rmSync, renameSync, writeFileSync];
const ordersName = 'INQUEST_CHILDREN';

/** Follows a test into the Node processes that it starts. Each leaves what it reached in a file as it ends. */
export class Children {
  private readonly folder = join(scratch, 'children');
  private readonly option: string;
  private readonly orders: string;

  constructor(root: string) {
    mkdirSync(this.folder, { recursive: true });
    const loader = stubModule('child-loader.mjs', `${probeImport}\nexport const load = probe.loadInChild;`);
    this.option = ` --require ${JSON.stringify(stubModule('child.cjs', `${probeInCommonJs}.traceThisChild();`))}`;
    this.orders = JSON.stringify({ root, folder: this.folder, loader } satisfies Orders);
  }

  /** Jest gives the tests a copy of the environment, so there may be two. */
  follow(environments: NodeJS.ProcessEnv[]): void {
    this.collect();
    for (const env of environments) {
      if (!env.NODE_OPTIONS?.includes(this.option)) env.NODE_OPTIONS = (env.NODE_OPTIONS ?? '') + this.option;
      env[ordersName] = this.orders;
    }
  }

  /** It is not known which line of the test a child ran for, so `header` stands for them all. */
  take(environments: NodeJS.ProcessEnv[], header: number): Reached[] {
    for (const env of environments) {
      if (env.NODE_OPTIONS) env.NODE_OPTIONS = env.NODE_OPTIONS.replace(this.option, '');
      Reflect.deleteProperty(env, ordersName);
    }
    return this.collect().map((piece) => ({
      ...piece,
      depth: piece.depth + 1,
      firstFrom: piece.lines.map(() => header),
      testLines: [header],
    }));
  }

  private collect(): Reached[] {
    const files = list(this.folder).flatMap((name) => (name.endsWith('.json') ? join(this.folder, name) : []));
    const records = files.sort().map((file): Reached[] => JSON.parse(read(file, 'utf8')));
    for (const file of files) remove(file);
    return records.reduce(joined, []);
  }
}

const ordersOf = (): Orders | undefined => JSON.parse(process.env[ordersName] ?? 'null') ?? undefined;

/** Text that differs from the file's has been compiled, and its lines are not the source's. */
function counted(text: string, path: string, orders: Orders | undefined): string {
  const isOwn = orders && isOwnSource(orders, path) && text === read(path, 'utf8');
  return (isOwn && instrument(text, path, [])) || text;
}

export function traceThisChild(): void {
  const orders = ordersOf();
  if (!orders || !isMainThread) return;
  const coverage = new Coverage('', () => {});
  Object.defineProperty(globalThis, hooksName, { value: { enter: coverage.enter.bind(coverage) }, configurable: true });
  const prototype = Module.prototype as unknown as {
    _compile(text: string, path: string, ...rest: unknown[]): unknown;
  };
  const { _compile } = prototype;
  prototype._compile = function (text, path, ...rest) {
    return _compile.call(this, counted(text, path, orders), path, ...rest);
  };
  const load = (url: string, context: object, next: (url: string, context: object) => Loaded) =>
    withCounters(url, next(url, context));
  const { registerHooks } = Module as { registerHooks?(hooks: object): unknown };
  if (registerHooks) registerHooks({ load });
  else Module.register?.(pathToFileURL(orders.loader));
  process.on('exit', () => {
    const draft = join(orders.folder, String(process.pid));
    try {
      write(draft, JSON.stringify(coverage.outside.reached()));
      rename(draft, `${draft}.json`);
    } catch {
      // A child may outlive the session and its folder.
    }
  });
}

type Loaded = Awaited<ReturnType<LoadHook>>;

function withCounters(url: string, loaded: Loaded): Loaded {
  if (!url.startsWith('file:') || !loaded.source || !loaded.format?.startsWith('module')) return loaded;
  const text = typeof loaded.source === 'string' ? loaded.source : Buffer.from(loaded.source as Uint8Array).toString();
  return { ...loaded, source: counted(text, fileURLToPath(url), ordersOf()) };
}

export const loadInChild: LoadHook = async (url, context, next) => withCounters(url, await next(url, context));
