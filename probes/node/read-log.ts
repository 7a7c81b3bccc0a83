// Loading this starts the log that `engine/process/read-log.ts` reads. It comes first, so that no copy of `fs` escapes it.
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import paths from 'node:path';
import urls from 'node:url';
import { checkBefore } from './guarding';

// These are kept from the start, since a test may mock them and count their calls.
const { openSync, statSync, writeSync, constants } = fs;
const { dirname, resolve } = paths;
const { fileURLToPath } = urls;
const { cwd } = process;

const writeFlags = constants.O_WRONLY | constants.O_RDWR | constants.O_CREAT | constants.O_TRUNC;
const library = /[\\/]node_modules[\\/]/;
const logFile = process.env.INQUEST_READ_LOG;
const log = logFile && { descriptor: openSync(logFile, 'a'), scratch: dirname(logFile) };
const told = new Set<string>();

/** For a file whose text comes from an unsaved edit. */
export const noteRead = (path: string): void => tell('r', path);

function tell(kind: 'r' | 'w', given: unknown): void {
  if (!log || (typeof given !== 'object' && typeof given !== 'string')) return;
  try {
    // Under Jest, a URL is of the test's own realm.
    const name = String(given);
    const path = name.startsWith('file:') ? fileURLToPath(name) : resolve(cwd(), name);
    if (library.test(path) || path.startsWith(log.scratch)) return;
    const stats = kind === 'r' ? statSync(path, { throwIfNoEntry: false }) : undefined;
    const line = `${kind} ${Math.floor(stats?.mtimeMs ?? 0)} ${path}\n`;
    if (!told.has(line) && !stats?.isDirectory()) writeSync(log.descriptor, line);
    told.add(line);
  } catch {
    // The call itself says what is wrong with its path.
  }
}

function hookFiles(): void {
  const before = (name: string, check: (args: unknown[]) => void) => {
    checkBefore(fs, name, check);
    checkBefore(fs, `${name}Sync`, check);
    checkBefore(fs.promises, name, check);
  };
  const writes = (flags: unknown) => (typeof flags === 'string' ? /[wa+]/.test(flags) : Number(flags) & writeFlags);
  before('open', ([path, flags]) => tell(typeof flags !== 'function' && writes(flags) ? 'w' : 'r', path));
  for (const name of ['readFile', 'copyFile']) before(name, ([path]) => tell('r', path));
  for (const name of ['writeFile', 'appendFile', 'unlink', 'rm']) before(name, ([path]) => tell('w', path));
  for (const name of ['rename', 'copyFile']) before(name, ([, path]) => tell('w', path));
  syncBuiltinESMExports();
}

// A test runner may load the probe once more in the same process.
const isHooked = Symbol.for('inquest.readLog');
if (log && !(isHooked in fs)) {
  Object.defineProperty(fs, isHooked, { value: true });
  hookFiles();
}
