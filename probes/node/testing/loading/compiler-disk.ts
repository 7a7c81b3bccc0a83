// Any compiler may keep a cache, anywhere, and know a file by its text or by its time. So while one is at work, the
// disk that it sees is a private one: the source file really holds our text and is newer than any cache of it, and
// whatever it writes lands in the scratch folder. It finds no stale entry, and leaves none for the user's next run.
import { AsyncLocalStorage } from 'node:async_hooks';
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { devNull } from 'node:os';
import { join, resolve, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { threadId } from 'node:worker_threads';
import { type Pass, scratch } from '../channel';
import { isOwnSource, textToRun } from './sources';

/** With no `file`, the compiler may be at work on any of the project's. */
interface Job {
  pass(): Pass;
  file?: string;
}
type Use = 'read' | 'write' | 'change' | 'open' | 'folder';

/** What each function of `fs` does with its leading paths. To `change` a file is to need what it held. */
const uses: Record<string, Use[]> = {
  readFile: ['read'],
  stat: ['read'],
  lstat: ['read'],
  access: ['read'],
  exists: ['read'],
  open: ['open'],
  mkdir: ['folder'],
  writeFile: ['write'],
  rm: ['change'],
  unlink: ['change'],
  appendFile: ['change'],
  truncate: ['change'],
  chmod: ['change'],
  chown: ['change'],
  utimes: ['change'],
  rename: ['change', 'write'],
  link: ['change', 'write'],
  copyFile: ['read', 'write'],
};

const { constants, copyFileSync, existsSync, mkdirSync, readFileSync, renameSync, statSync, writeFileSync } = fs;
const writeFlags = constants.O_WRONLY | constants.O_RDWR | constants.O_CREAT | constants.O_TRUNC;
const wrappers = new WeakSet<object>();
/** A compiler may finish a file later, as by renaming it once it is written. */
const jobsByWrittenPath = new Map<unknown, Job>();
const asyncJob = new AsyncLocalStorage<Job>();
let syncJob: Job | undefined;
let threadJob: Job | undefined;
/** The functions of `fs` call each other, and so does the work of finding a copy. */
let isBusy = false;

/** With no job, this steps out of the compiler, as when the code that it made starts to run. */
export function whileCompiling<Result>(job: Job | undefined, work: () => Result): Result {
  const outer = syncJob;
  syncJob = job;
  try {
    return work();
  } finally {
    syncJob = outer;
  }
}

/** Apart from `whileCompiling`, since Node 20 marks every later promise, which a test could see. */
export const whileCompilingAsync = <Result>(job: Job, work: () => Result): Result => asyncJob.run(job, work);

export function dedicateThread(job: Job): void {
  threadJob = job;
}

/** Comes before any compiler loads, and again after whatever else wraps `fs` and should see the private paths. */
export function mountCompilerDisk(): void {
  for (const [name, pathUses] of Object.entries(uses)) {
    wrap(fs, name, pathUses);
    wrap(fs, `${name}Sync`, pathUses);
    wrap(fs.promises, name, pathUses);
  }
  syncBuiltinESMExports();
}

function wrap(owner: object, name: string, pathUses: Use[]): void {
  const original: unknown = Reflect.get(owner, name);
  if (typeof original !== 'function' || wrappers.has(original)) return;
  const wrapper = new Proxy(original, {
    apply(target, self, args: unknown[]) {
      const job = isBusy ? undefined : (syncJob ?? asyncJob.getStore() ?? threadJob ?? jobsByWrittenPath.get(args[0]));
      if (!job) return Reflect.apply(target, self, args);
      isBusy = true;
      try {
        for (const [index, usual] of pathUses.entries()) {
          const path = pathIn(args[index]);
          const use = usual === 'open' ? useOfFlags(args[1]) : usual;
          const copy = path && privatePath(job, path, use);
          if (!copy) continue;
          if (use === 'write' || use === 'change') jobsByWrittenPath.set(args[index], job);
          args[index] = copy;
        }
      } finally {
        isBusy = false;
      }
      return Reflect.apply(target, self, args);
    },
  });
  wrappers.add(wrapper);
  Reflect.set(owner, name, wrapper);
}

function pathIn(argument: unknown): string | undefined {
  if (argument instanceof URL) return argument.protocol === 'file:' ? fileURLToPath(argument) : undefined;
  return typeof argument === 'string' || Buffer.isBuffer(argument) ? resolve(String(argument)) : undefined;
}

function useOfFlags(flags: unknown): Use {
  return (typeof flags === 'number' ? flags & writeFlags : typeof flags === 'string' && /[wa+]/.test(flags))
    ? 'change'
    : 'read';
}

function privatePath({ pass: passOf, file }: Job, path: string, use: Use): string | undefined {
  const pass = passOf();
  if (path === devNull || [scratch, pass.cache].some((own) => `${path}${sep}`.startsWith(own + sep))) return undefined;
  if (use === 'folder' && existsSync(path)) return undefined;
  const folder = join(scratch, 'compiler-disk');
  const copy = join(folder, createHash('sha256').update(path).digest('hex'));
  const isSource = (file === undefined || file === path) && isOwnSource(pass, path) && isFile(path);
  if (use === 'read' && !isSource) return existsSync(copy) ? copy : undefined;
  mkdirSync(folder, { recursive: true });
  if (use === 'read') save(copy, textToRun(pass, path, readFileSync(path, 'utf8')));
  else if (use === 'change' && !existsSync(copy) && isFile(path)) copyFileSync(path, copy);
  return copy;
}

const isFile = (path: string) => existsSync(path) && statSync(path).isFile();

/** The copy's time moves only when its text does. */
function save(copy: string, text: string): void {
  if (existsSync(copy) && readFileSync(copy, 'utf8') === text) return;
  // Another thread may be about to read it.
  const draft = `${copy}-${process.pid}-${threadId}`;
  writeFileSync(draft, text);
  renameSync(draft, copy);
}

/** A file as it is on the real disk. Undefined for a module that a loader made up. */
export function readSaved(path: string): string | undefined {
  isBusy = true;
  try {
    return isFile(path) ? readFileSync(path, 'utf8') : undefined;
  } finally {
    isBusy = false;
  }
}
