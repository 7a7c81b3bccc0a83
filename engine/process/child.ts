import { type ChildProcessWithoutNullStreams, spawn, spawnSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { commandLine, windowsProgram } from './command-line';
import type { Containment, Launch } from './containment';
import { entrust, release, treePrefix, treeVariable } from './reaper';
import { removeScratch } from './scratch';

export interface ChildOptions {
  command: string;
  args: string[];
  cwd: string;
  env?: NodeJS.ProcessEnv;
  /** Aborting ends the process and all that it started. */
  signal?: AbortSignal;
  /** A folder that goes when the process does. */
  scratch?: string;
  containment?: Containment;
  /** The one folder in which a contained process may write. Default: `scratch`. */
  writable?: string;
}

export interface Ending {
  status: number | null;
  signal: NodeJS.Signals | null;
  /** Set when the program could not be started. */
  error?: Error;
  /** Set when we ended it for passing a limit, as in `a message of over 64 MB`. */
  excess?: string;
}

/** Completes "it ended with". */
export const endedWith = ({ excess, signal, status }: Ending): string => excess ?? signal ?? `status ${status}`;

/** Why a program did not do its job, from how it ended and what it printed. No ending means that it fell silent. */
export function whyItFailed(ending: Ending | undefined, output: string): string {
  const lastWords = output.trim().split('\n').slice(-5).join('\n');
  if (!ending) return lastWords || 'it gave no answer';
  return ending.error?.message ?? ((!ending.excess && lastWords) || `it ended with ${endedWith(ending)}`);
}

export interface Child {
  process: ChildProcessWithoutNullStreams;
  /** Resolves once the whole tree has been ended, its output read and its scratch folder removed. */
  ended: Promise<Ending>;
  kill(): void;
}

const posix = process.platform !== 'win32';

/** The one place that starts processes. Nothing that the child starts outlives it, or us. */
export function startChild(options: ChildOptions): Child {
  const { cwd, signal, scratch } = options;
  const tree = `${treePrefix}.${randomUUID()}`;
  const { command, args, env } = launchOf(options, { [treeVariable]: tree });
  // On Windows, Node itself ends the children that are not detached when it dies.
  const child = spawn(command, args, { cwd, env, detached: posix, windowsHide: true });
  const { pid } = child;
  if (pid !== undefined) entrust({ group: pid });
  // A write to a process that has just died is no error of ours; its ending is reported instead.
  child.stdin.on('error', () => {});

  let over = false;
  const kill = () => {
    if (pid !== undefined && !over) killTree(pid, scratch ? tree : undefined);
  };
  signal?.addEventListener('abort', kill);
  if (signal?.aborted) kill();

  const ended = new Promise<Ending>((resolve) => {
    child.once('error', (error) => resolve({ status: null, signal: null, error }));
    child.once('close', (status, signal) => resolve({ status, signal }));
    child.once('exit', (status, signal) => {
      if (posix) kill();
      over = true;
      if (pid !== undefined) release({ group: pid });
      // A process that got away may hold the pipes open for ever.
      setTimeout(() => resolve({ status, signal }), 1000).unref();
    });
  }).finally(async () => {
    signal?.removeEventListener('abort', kill);
    for (const stream of [child.stdin, child.stdout, child.stderr]) stream.destroy();
    if (scratch) await removeScratch(scratch);
  });
  return { process: child, ended, kill };
}

function launchOf(options: ChildOptions, mark: NodeJS.ProcessEnv): Launch {
  const { cwd, env = process.env, containment, writable = options.scratch } = options;
  const { command, args, variables } = commandLine(options.command, options.args, { variables: env, cwd });
  const plain = { command, args, env: { ...env, ...variables, ...mark } };
  if (!containment?.sandbox) return plain;
  if (!writable) throw new Error('A contained process needs a folder to write in.');
  const wrapped = containment.sandbox.wrap(plain, { writable, allowNetwork: containment.allowNetwork });
  return { ...wrapped, env: { ...wrapped.env, ...mark } };
}

function killTree(pid: number, tree: string | undefined): void {
  if (!posix) {
    spawnSync(windowsProgram('taskkill.exe'), ['/pid', String(pid), '/t', '/f'], { windowsHide: true });
    return;
  }
  for (const target of [-pid, ...(tree ? strays(tree) : [])]) {
    try {
      process.kill(target, 'SIGKILL');
    } catch {
      // It has ended already.
    }
  }
}

/** Descendants that left the process group, as a daemon does. They still carry the tree's id in their environment. */
function strays(tree: string): number[] {
  if (process.platform !== 'linux') return [];
  const carriesId = (pid: string) => {
    try {
      return readFileSync(`/proc/${pid}/environ`).includes(`${treeVariable}=${tree}`);
    } catch {
      return false;
    }
  };
  return readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name) && carriesId(name))
    .map(Number);
}
