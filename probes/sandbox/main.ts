// Confines itself with what the kernel has, then starts a program, which inherits that. It ends as the program does.
import { spawn } from 'node:child_process';
import { writeSync } from 'node:fs';
import { constants } from 'node:os';
import { restrictWrites } from './landlock';
import { lowerIntegrity } from './low-integrity';
import { Rules } from './rules';
import { interceptCalls } from './seccomp';

const [prefix = '', writable = '', layered, network, command = '', ...args] = process.argv.slice(2);
const cannotStart = 126;

function fail(error: unknown): never {
  writeSync(2, `${error instanceof Error ? error.message : error}\n`);
  process.exit(cannotStart);
}

/** Gives what has to be done while the program runs. */
function confine(): ((child: number) => void) | undefined {
  if (process.platform === 'win32') return void lowerIntegrity(writable);
  const folders = layered ? [writable, layered] : [writable];
  restrictWrites(folders);
  return interceptCalls(new Rules(writable, folders), network === 'network');
}

try {
  const supervise = confine();
  const env = Object.fromEntries(
    Object.entries(process.env).flatMap(([name, value]) =>
      name.startsWith(prefix) ? [[name.slice(prefix.length), value]] : [],
    ),
  );
  const child = spawn(command, args, { env, stdio: 'inherit', windowsHide: true });
  child.on('error', fail);
  child.on('exit', (status, signal) => process.exit(signal ? 128 + constants.signals[signal] : status));
  if (child.pid !== undefined) supervise?.(child.pid);
} catch (error) {
  fail(error);
}
