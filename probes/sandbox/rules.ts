import { existsSync, readFileSync, readlinkSync } from 'node:fs';
import { constants } from 'node:os';
import { type Caller, untilZero } from './caller';
import type { CallName } from './system-calls';

const { EACCES, ECONNREFUSED, EPERM } = constants.errno;
const family = { unspecified: 0, local: 1, ipv4: 2, ipv6: 10, kernel: 16 };
const noFollow = 0x100;
const messageSize = 64;
const longestAddress = 128;
const listening = '0A';

const byPath = (caller: Caller) => caller.realPath(caller.text(0));
const byLink = (caller: Caller) => caller.realPath(caller.text(0), undefined, false);
const byDescriptor = (caller: Caller) => caller.opened(caller.integer(0));
const inFolder = (flagsAt?: number) => (caller: Caller) =>
  caller.realPath(caller.text(1), caller.integer(0), !(flagsAt && caller.integer(flagsAt) & noFollow));

/** The changes to a file that Landlock does not see, at least in its first versions, and which file each means. */
const changedFiles: Partial<Record<CallName, (caller: Caller) => string>> = {
  chmod: byPath,
  chown: byPath,
  removexattr: byPath,
  setxattr: byPath,
  truncate: byPath,
  utime: byPath,
  utimes: byPath,
  lchown: byLink,
  lremovexattr: byLink,
  lsetxattr: byLink,
  fchmod: byDescriptor,
  fchown: byDescriptor,
  fremovexattr: byDescriptor,
  fsetxattr: byDescriptor,
  fchmodat: inFolder(),
  fchmodat2: inFolder(3),
  fchownat: inFolder(4),
  futimesat: inFolder(),
  removexattrat: inFolder(2),
  setxattrat: inFolder(2),
  utimensat: inFolder(3),
};

export const networkCalls: CallName[] = ['bind', 'listen', 'connect', 'sendto', 'sendmsg', 'sendmmsg'];
export const otherCalls = ['kill', ...Object.keys(changedFiles)] as CallName[];

/**
 * Contained code may touch its own folder, its own servers and its own processes. These rules stop accidents: code
 * that sets out to escape could change a call's arguments after they were read.
 */
export class Rules {
  private readonly ownSockets = new Set<string>();
  private readonly ownAbstractNames = new Set<string>();

  constructor(
    private readonly scratch: string,
    private readonly writable: string[],
  ) {}

  /** The error that the call is to fail with, if it may not be made. */
  objection(name: CallName, caller: Caller): number | undefined {
    try {
      const file = changedFiles[name]?.(caller);
      if (file !== undefined) return this.writable.some((folder) => isOwnFile(file, folder)) ? undefined : EPERM;
      if (name === 'kill') return caller.integer(1) === 0 || isOwnProcess(caller.integer(0)) ? undefined : EPERM;
      if (name === 'bind' || name === 'listen') return this.noteServer(name, caller);
      return destinations(name, caller)
        .map((address) => this.objectionTo(address, caller))
        .find(Boolean);
    } catch (error) {
      // What cannot be looked up fails as it would have for the caller, such as a path that does not exist.
      return -((error as NodeJS.ErrnoException).errno ?? -EACCES);
    }
  }

  private noteServer(name: 'bind' | 'listen', caller: Caller): number | undefined {
    this.ownSockets.add(caller.opened(caller.integer(0)));
    if (name === 'listen') return undefined;
    const address = addressAt(caller, caller.pointer(1), caller.integer(2));
    if (address.readUInt16LE() === family.local) this.ownAbstractNames.add(address.toString('hex'));
    return Object.values(family).includes(address.readUInt16LE()) ? undefined : EACCES;
  }

  private objectionTo(address: Buffer, caller: Caller): number | undefined {
    const kind = address.readUInt16LE();
    if (kind === family.unspecified || kind === family.kernel) return undefined;
    if (kind === family.local) {
      const path = untilZero(address.subarray(2));
      const isOwn = path
        ? isOwnFile(caller.realPath(path), this.scratch)
        : this.ownAbstractNames.has(address.toString('hex'));
      return isOwn ? undefined : ECONNREFUSED;
    }
    if (!isThisMachine(address)) return EACCES;
    const servers = socketsOnPort(address.readUInt16BE(2));
    return servers.length > 0 && servers.every((each) => this.ownSockets.has(each)) ? undefined : ECONNREFUSED;
  }
}

const isOwnFile = (path: string, folder: string) => !path.startsWith('/') || `${path}/`.startsWith(`${folder}/`);

const addressAt = (caller: Caller, pointer: bigint, length: number) =>
  caller.read(pointer, Math.min(length, longestAddress));

function destinations(name: CallName, caller: Caller): Buffer[] {
  if (name === 'connect') return [addressAt(caller, caller.pointer(1), caller.integer(2))];
  if (name === 'sendto') return [addressAt(caller, caller.pointer(4), caller.integer(5))];
  return Array.from({ length: name === 'sendmmsg' ? caller.integer(2) : 1 }).flatMap((_, index) => {
    const header = caller.read(caller.pointer(1) + BigInt(index * messageSize), 12);
    const [pointer, length] = [header.readBigUInt64LE(), header.readUInt32LE(8)];
    return pointer === 0n || length === 0 ? [] : [addressAt(caller, pointer, length)];
  });
}

function isThisMachine(address: Buffer): boolean {
  const kind = address.readUInt16LE();
  if (kind === family.ipv4) return /^(7f|0{8})/.test(address.toString('hex', 4, 8));
  return kind === family.ipv6 && /^(0{31}[01]|0{20}ffff(7f|0{8}))/.test(address.toString('hex', 8, 24));
}

function socketsOnPort(port: number): string[] {
  return ['tcp', 'tcp6', 'udp', 'udp6'].flatMap((table) => {
    const path = `/proc/net/${table}`;
    const rows = existsSync(path) ? readFileSync(path, 'latin1').split('\n').slice(1) : [];
    return rows.flatMap((row) => {
      const [, local = '', , state, , , , , , inode] = row.trim().split(/\s+/);
      const receives = table.startsWith('udp') || state === listening;
      return receives && Number.parseInt(local.split(':')[1] ?? '', 16) === port ? [`socket:[${inode}]`] : [];
    });
  });
}

/** Landlock keeps a confined process from looking into any that is not. A negative id means that leader's group. */
function isOwnProcess(id: number): boolean {
  if (id === 0 || id === -1 || Math.abs(id) === process.pid) return false;
  try {
    readlinkSync(`/proc/${Math.abs(id)}/exe`);
    return true;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'ENOENT';
  }
}
