import { closeSync, openSync, readlinkSync, readSync, realpathSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';

const longestPath = 4096;
const workingFolder = -100;

/** A thread that waits in a system call, seen through /proc. */
export class Caller {
  constructor(
    private readonly thread: number,
    private readonly args: bigint[],
  ) {}

  pointer(position: number): bigint {
    return this.args[position] ?? 0n;
  }

  integer(position: number): number {
    return Number(BigInt.asIntN(32, this.pointer(position)));
  }

  /** Shorter than `length` where the caller's memory ends. */
  read(address: bigint, length: number): Buffer {
    const memory = openSync(`/proc/${this.thread}/mem`, 'r');
    try {
      const bytes = Buffer.alloc(length);
      return bytes.subarray(0, readSync(memory, bytes, 0, length, address));
    } finally {
      closeSync(memory);
    }
  }

  /** Empty for a null pointer. */
  text(position: number): string {
    const address = this.pointer(position);
    return address === 0n ? '' : untilZero(this.read(address, longestPath));
  }

  /** A file's real path, or a name such as `socket:[123]`. */
  opened(descriptor: number): string {
    return readlinkSync(`/proc/${this.thread}/${descriptor === workingFolder ? 'cwd' : `fd/${descriptor}`}`);
  }

  realPath(path: string, folder = workingFolder, followsLink = true): string {
    if (path === '') return this.opened(folder);
    const own = path.replace(/^\/proc\/(thread-)?self\//, `/proc/${this.thread}/`);
    const whole = own.startsWith('/') ? own : `${this.opened(folder)}/${own}`;
    return followsLink ? realpathSync.native(whole) : join(realpathSync.native(dirname(whole)), basename(whole));
  }
}

export const untilZero = (bytes: Buffer): string => bytes.toString().split('\0', 1)[0] ?? '';
