import { shippedPath } from '../../workspace/paths';
import type { Launch, Sandbox } from '../containment';

/** The program's variables travel under other names, or its NODE_OPTIONS would run in the launcher, uncontained. */
const prefix = 'INQUEST_HELD_';

/** Runs a script with the Node that runs Inquest, which may be the editor's own program. */
export function ownNode(args: string[], variables: NodeJS.ProcessEnv = {}): Launch {
  const { SystemRoot, LD_LIBRARY_PATH } = process.env;
  const env = { SystemRoot, LD_LIBRARY_PATH, ELECTRON_RUN_AS_NODE: '1', ...variables };
  return { command: process.execPath, args, env };
}

/** Needs nothing installed: probes/sandbox confines itself with what the kernel has, and then starts the program. */
function launcher(name: Sandbox['name'], stopsNetwork: boolean): Sandbox {
  return {
    name,
    stopsNetwork,
    wrap: ({ command, args, env }, { writable, layered = '', allowNetwork }) =>
      ownNode(
        [
          shippedPath('dist', 'sandbox.js'),
          prefix,
          writable,
          layered,
          allowNetwork ? 'network' : 'no-network',
          command,
          ...args,
        ],
        Object.fromEntries(Object.entries(env).map(([variable, value]) => [prefix + variable, value])),
      ),
  };
}

export const landlock = launcher('landlock', true);
export const lowIntegrity = launcher('low-integrity', false);
