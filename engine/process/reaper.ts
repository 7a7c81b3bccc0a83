import { type ChildProcess, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { Socket } from 'node:net';

/** Every process that we start has it in its environment, and hands it on even to a daemon. */
export const treeVariable = 'INQUEST_PROCESS_TREE';
/** How that variable's value starts. */
export const treePrefix = randomUUID();

// It reads lists of process groups and folders, each after an empty line, and acts on the last one when its input
// closes, which happens however we die. The entries are data, never part of the script.
const script = `
  mark=$1; set --
  while IFS= read -r line; do if [ -z "$line" ]; then set --; else set -- "$@" "$line"; fi; done
  [ $# -gt 0 ] || exit
  for each; do case $each in -*) kill -s KILL -- "$each";; esac; done
  for each in $(grep -lsF "$mark" /proc/[0-9]*/environ); do each=\${each#/proc/}; kill -s KILL "\${each%/*}"; done
  sleep 1
  for each; do case $each in /*) rm -rf -- "$each";; esac; done`;

const entries = new Set<string>();
let reaper: ChildProcess | undefined;

type Leftover = { group: number } | { folder: string };
const entryOf = (leftover: Leftover) => ('group' in leftover ? `-${leftover.group}` : leftover.folder);

/** Has a process group ended, or a folder removed, should Inquest be killed first. Windows has no reaper. */
export function entrust(leftover: Leftover): void {
  // Half of a path must never be removed.
  if (process.platform === 'win32' || entryOf(leftover).includes('\n')) return;
  entries.add(entryOf(leftover));
  reaper ??= startReaper();
  tell();
}

export function release(leftover: Leftover): void {
  if (entries.delete(entryOf(leftover))) tell();
}

const tell = () => reaper?.stdin?.write(['', ...entries].map((entry) => `${entry}\n`).join(''));

function startReaper(): ChildProcess {
  const child = spawn('/bin/sh', ['-c', script, 'inquest-reaper', `${treeVariable}=${treePrefix}`], {
    cwd: '/',
    env: { PATH: `/usr/bin:/bin:${process.env.PATH ?? '/sbin'}` },
    stdio: ['pipe', 'ignore', 'ignore'],
    detached: true,
  });
  const replaceLater = () => {
    if (reaper === child) reaper = undefined;
  };
  child.on('error', replaceLater).on('exit', replaceLater).unref();
  if (child.stdin instanceof Socket) child.stdin.on('error', () => {}).unref();
  return child;
}
