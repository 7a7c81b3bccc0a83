import { readFileSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { findProgram } from './find-program';
import { runProgram } from './run-program';

export interface Sandbox {
  name: 'bubblewrap' | 'sandbox-exec';
  /** The command line that runs `command` with only `scratch` writable. */
  wrap(command: string[], limits: { scratch: string; allowNetwork: boolean }): string[];
}

let found: Promise<Sandbox | undefined> | undefined;

/** The OS sandbox, if there is one that works here. Inside many containers, bubblewrap is installed but cannot run. */
export function findSandbox(): Promise<Sandbox | undefined> {
  found ??= (async () => {
    const path = findProgram(process.platform === 'darwin' ? 'sandbox-exec' : 'bwrap');
    if (!path) return undefined;
    const sandbox = process.platform === 'darwin' ? seatbelt(path) : bubblewrap(path);
    const [command = '', ...args] = sandbox.wrap(['/bin/sh', '-c', ':'], { scratch: tmpdir(), allowNetwork: false });
    return (await runProgram({ command, args, cwd: tmpdir() })).status === 0 ? sandbox : undefined;
  })();
  return found;
}

function bubblewrap(path: string): Sandbox {
  return {
    name: 'bubblewrap',
    wrap: (command, { scratch, allowNetwork }) => [
      path,
      ...['--ro-bind', '/', '/', '--dev', '/dev', '--proc', '/proc', '--bind', scratch, scratch],
      ...['--unshare-pid', '--unshare-ipc', '--cap-drop', 'ALL', '--die-with-parent'],
      // A read-only mount does not stop a connection to a socket file, so each one is covered over.
      ...(allowNetwork ? [] : ['--unshare-net', ...socketFiles().flatMap((file) => ['--ro-bind', '/dev/null', file])]),
      '--',
      ...command,
    ],
  };
}

const wellKnownSockets = ['/run/docker.sock', '/run/mysqld/mysqld.sock', '/run/postgresql/.s.PGSQL.5432'];

function socketFiles(): string[] {
  const isSocket = (path: string) => {
    try {
      return statSync(path).isSocket();
    } catch {
      return false;
    }
  };
  let listed: string[] = [];
  try {
    listed = readFileSync('/proc/net/unix', 'utf8').match(/(?<= )\/.*$/gm) ?? [];
  } catch {
    // Without the list, the well-known ones are still covered. Those may belong to another container.
  }
  return [...new Set([...listed, ...wellKnownSockets])].filter(isSocket);
}

function seatbelt(path: string): Sandbox {
  const profile = (allowNetwork: boolean) =>
    [
      '(version 1) (allow default)',
      '(deny file-write*) (allow file-write* (subpath (param "SCRATCH")) (subpath "/dev"))',
      '(deny signal) (allow signal (target same-sandbox))',
      allowNetwork ? '' : '(deny network-outbound) (allow network-outbound (subpath (param "SCRATCH")))',
    ].join(' ');
  return {
    name: 'sandbox-exec',
    wrap: (command, { scratch, allowNetwork }) => [
      path,
      '-D',
      `SCRATCH=${scratch}`,
      '-p',
      profile(allowNetwork),
      ...command,
    ],
  };
}
