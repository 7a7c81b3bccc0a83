import { closeSync, existsSync, fstatSync, openSync } from 'node:fs';
import { call } from './system-calls';

// From linux/landlock.h, fcntl.h and prctl.h.
const writeFile = 0x2n;
const removeAndMake = 0x1ff0n;
const moveBetweenFolders = 0x2000n;
const truncate = 0x4000n;
const askVersion = 1;
const pathBeneath = 1;
const pathOnly = 0o10000000;
const noNewPrivileges = 38;

/** What is written to these is no one's data. Locks between processes are files in /dev/shm. */
const devices = ['/dev/null', '/dev/zero', '/dev/full', '/dev/ptmx', '/dev/pts', '/dev/shm'];

/** From now on, this thread and all that it starts can make, change and remove files only in these folders. */
export function restrictWrites(writable: string[]): void {
  const version = call('landlock_create_ruleset', 0, 0, askVersion);
  const changes = writeFile | removeAndMake | (version >= 2 ? moveBetweenFolders : 0n) | (version >= 3 ? truncate : 0n);
  const handled = Buffer.alloc(8);
  handled.writeBigUInt64LE(changes);
  const ruleset = call('landlock_create_ruleset', handled, handled.length);
  const holdsProject = (folder: string) => [process.cwd(), ...writable].some((each) => each.startsWith(`${folder}/`));
  for (const path of [...writable, ...devices.filter((each) => existsSync(each) && !holdsProject(each))]) {
    const descriptor = openSync(path, pathOnly);
    const rule = Buffer.alloc(12);
    rule.writeBigUInt64LE(fstatSync(descriptor).isDirectory() ? changes : changes & (writeFile | truncate));
    rule.writeInt32LE(descriptor, 8);
    call('landlock_add_rule', ruleset, pathBeneath, rule);
    closeSync(descriptor);
  }
  call('prctl', noNewPrivileges, 1);
  call('landlock_restrict_self', ruleset);
  closeSync(ruleset);
}
