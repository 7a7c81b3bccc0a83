import type { Sandbox } from '../containment';
import { runProgram } from '../run-program';

/** macOS has one loopback for all. With `takenPorts` it is open, but for those, on which other programs listen. */
export function seatbelt(path: string, netstat = '/usr/sbin/netstat', takenPorts?: string[]): Sandbox {
  const onLoopback = (verb: string, port: string) => `(${verb} network-outbound (remote tcp "localhost:${port}"))`;
  // The last rule that matches decides.
  const network = [
    '(deny network-outbound) (allow network-outbound (subpath (param "SCRATCH")))',
    ...(takenPorts ? [onLoopback('allow', '*'), ...takenPorts.map((port) => onLoopback('deny', port))] : []),
  ];
  return {
    name: 'sandbox-exec',
    stopsNetwork: true,
    wrap({ command, args, env }, { writable, allowNetwork }) {
      const profile = [
        '(version 1) (allow default)',
        '(deny file-write*) (allow file-write* (subpath (param "SCRATCH")) (subpath "/dev"))',
        '(deny signal) (allow signal (target same-sandbox))',
        ...(allowNetwork ? [] : network),
      ];
      return { command: path, args: ['-D', `SCRATCH=${writable}`, '-p', profile.join(' '), command, ...args], env };
    },
    async admitOwnServers() {
      const { status, stdout } = await runProgram({ command: netstat, args: ['-an', '-p', 'tcp'], cwd: '/' });
      const table = stdout.toString();
      // Without the table, any port may be a database's.
      if (status !== 0 || !table.includes('Local Address')) return seatbelt(path, netstat);
      return seatbelt(path, netstat, [...new Set(table.match(/(?<=\.)\d+(?=\s+\S+\s+LISTEN\b)/g))]);
    },
  };
}
