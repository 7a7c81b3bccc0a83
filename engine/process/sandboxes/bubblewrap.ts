import { readFileSync, realpathSync, statSync } from 'node:fs';
import type { Sandbox } from '../containment';

const wellKnownSockets = ['/run/docker.sock', '/run/mysqld/mysqld.sock', '/run/postgresql/.s.PGSQL.5432'];

/**
 * Gives the code a read-only disk, and a network and processes of its own. A read-only mount does not stop a connection
 * to a socket file. The `inner` sandbox does; without one, each socket file that exists now is covered over.
 */
export function bubblewrap(path: string, inner?: Sandbox, layered?: string): Sandbox {
  return {
    name: 'bubblewrap',
    stopsNetwork: true,
    layered,
    withLayerOver: (folder) => bubblewrap(path, inner, folder),
    wrap(launch, limits) {
      const { command, args, env } = inner?.wrap(launch, { ...limits, layered }) ?? launch;
      const { writable, allowNetwork } = limits;
      const covered = allowNetwork || inner ? [] : socketFiles();
      const flags = [
        ['--ro-bind', '/', '/'],
        ['--dev', '/dev'],
        ['--proc', '/proc'],
        layered ? ['--overlay-src', layered, '--tmp-overlay', layered] : [],
        ['--bind', writable, writable],
        ['--unshare-pid', '--unshare-ipc', '--cap-drop', 'ALL', '--die-with-parent'],
        allowNetwork ? [] : ['--unshare-net'],
        ...covered.map((file) => ['--ro-bind', '/dev/null', file]),
      ];
      return { command: path, args: [...flags.flat(), '--', command, ...args], env };
    },
  };
}

/** By their real paths, as bubblewrap cannot mount beyond a link such as /var/run. */
function socketFiles(): string[] {
  const ifSocket = (path: string) => {
    try {
      return statSync(path).isSocket() ? [realpathSync.native(path)] : [];
    } catch {
      return [];
    }
  };
  let listed: string[] = [];
  try {
    listed = readFileSync('/proc/net/unix', 'utf8').match(/(?<= )\/.*$/gm) ?? [];
  } catch {
    // Without the list, the well-known ones are still covered. Those may belong to another container.
  }
  return [...new Set([...listed, ...wellKnownSockets].flatMap(ifSocket))];
}
