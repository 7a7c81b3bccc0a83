import { getSystemErrorName } from 'node:util';
import koffi from 'koffi';

/** Each call's number on x64, then on arm64, which lacks the oldest. */
const numbers = {
  bind: [49, 200],
  chmod: [90],
  chown: [92],
  connect: [42, 203],
  fchmod: [91, 52],
  fchmodat: [268, 53],
  fchmodat2: [452, 452],
  fchown: [93, 55],
  fchownat: [260, 54],
  fremovexattr: [199, 16],
  fsetxattr: [190, 7],
  futimesat: [261],
  io_uring_setup: [425, 425],
  ioctl: [16, 29],
  kill: [62, 129],
  landlock_add_rule: [445, 445],
  landlock_create_ruleset: [444, 444],
  landlock_restrict_self: [446, 446],
  lchown: [94],
  listen: [50, 201],
  lremovexattr: [198, 15],
  lsetxattr: [189, 6],
  pidfd_open: [434, 434],
  ppoll: [271, 73],
  prctl: [157, 167],
  removexattr: [197, 14],
  removexattrat: [466, 466],
  seccomp: [317, 277],
  sendmmsg: [307, 269],
  sendmsg: [46, 211],
  sendto: [44, 206],
  setxattr: [188, 5],
  setxattrat: [463, 463],
  truncate: [76, 45],
  utime: [132],
  utimensat: [280, 88],
  utimes: [235],
} satisfies Record<string, number[]>;

export type CallName = keyof typeof numbers;

export const numberOf = (name: CallName): number | undefined => numbers[name][['x64', 'arm64'].indexOf(process.arch)];

export const addressOf = (buffer: Buffer): bigint => koffi.address(buffer);

let syscall: ((...words: (number | bigint)[]) => number) | undefined;

/** Gives the call's result, or its error's number, negated. */
export function attempt(name: CallName, ...args: (number | Buffer)[]): number {
  const number = numberOf(name);
  if (number === undefined) throw new Error(`The sandbox does not know the system calls of ${process.arch}`);
  syscall ??= koffi.load(null).func('long syscall(long, long, long, long, long, long)');
  const words = [...args, 0, 0, 0, 0, 0].slice(0, 5).map((each) => (Buffer.isBuffer(each) ? addressOf(each) : each));
  const result = syscall(number, ...words);
  return result < 0 ? -koffi.errno() : result;
}

export function call(name: CallName, ...args: (number | Buffer)[]): number {
  const result = attempt(name, ...args);
  if (result < 0) throw new Error(`The kernel answered ${name} with ${getSystemErrorName(result)}`);
  return result;
}
