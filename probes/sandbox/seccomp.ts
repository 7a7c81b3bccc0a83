// Has the kernel hold back the calls that Landlock cannot judge, and answers each by the rules.
// The layouts and constants are those of linux/seccomp.h, filter.h and audit.h.
import { constants } from 'node:os';
import { Caller } from './caller';
import { networkCalls, otherCalls, type Rules } from './rules';
import { addressOf, attempt, type CallName, call, numberOf } from './system-calls';

type Instruction = [code: number, ifTrue: number, ifFalse: number, operand: number];

const architecture = process.arch === 'x64' ? 0xc000003e : 0xc00000b7;
const action = { allow: 0x7fff0000, ask: 0x7fc00000, fail: 0x50000 };
const offset = { number: 0, architecture: 4, fifthArgument: 48 };
const request = { receive: 0xc0502100, send: 0xc0182101 };
const [setFilter, newListener, letThrough, readable] = [1, 8, 1, 1];
const { EACCES, EBUSY, EINTR, ENOSYS } = constants.errno;

const load = (at: number): Instruction => [0x20, 0, 0, at];
const give = (result: number): Instruction => [0x06, 0, 0, result];
const ifEqual = (value: number, then: Instruction[]): Instruction[] => [[0x15, 0, then.length, value], ...then];

/** Gives the loop that answers for a child until it ends. This thread must make none of those calls itself. */
export function interceptCalls(rules: Rules, allowNetwork: boolean): ((child: number) => void) | undefined {
  const network = allowNetwork ? [] : networkCalls;
  const asked = [...network, ...otherCalls];
  const listener = install(filterFor(asked, action.ask), newListener);
  if (listener >= 0) return (child) => supervise(listener, child, rules, asked);
  // A process has one supervisor at most, and WSL may have taken the place. Every connection is then refused.
  const connecting = network.filter((name) => name !== 'bind' && name !== 'listen');
  if (listener === -EBUSY && install(filterFor(connecting, action.fail | EACCES), 0) === 0) return undefined;
  throw new Error('The kernel would not take a seccomp filter');
}

function filterFor(names: CallName[], result: number): Instruction[] {
  // With no address, `sendto` is a plain write to a socket that has been connected.
  const hasNoAddress = [load(offset.fifthArgument + 4), ...ifEqual(0, [give(action.allow)])];
  const whenAddressed = [load(offset.fifthArgument), ...ifEqual(0, hasNoAddress), give(result)];
  const when = (name: CallName, then: Instruction[]) => {
    const number = numberOf(name);
    return number === undefined ? [] : ifEqual(number, then);
  };
  return [
    load(offset.architecture),
    [0x15, 1, 0, architecture],
    give(action.fail | ENOSYS),
    load(offset.number),
    // Work that is queued on a ring would pass unseen. Programs do without one where there is none.
    ...when('io_uring_setup', [give(action.fail | ENOSYS)]),
    ...names.flatMap((name) => when(name, name === 'sendto' ? whenAddressed : [give(result)])),
    give(action.allow),
  ];
}

function install(instructions: Instruction[], flags: number): number {
  const headerSize = 16;
  const program = Buffer.alloc(headerSize + 8 * instructions.length);
  program.writeUInt16LE(instructions.length);
  program.writeBigUInt64LE(addressOf(program) + BigInt(headerSize), 8);
  for (const [index, [code, ifTrue, ifFalse, operand]] of instructions.entries()) {
    program.set([code, 0, ifTrue, ifFalse], headerSize + 8 * index);
    program.writeUInt32LE(operand, headerSize + 8 * index + 4);
  }
  return attempt('seccomp', setFilter, flags, program);
}

function supervise(listener: number, child: number, rules: Rules, asked: CallName[]): void {
  const watched = Buffer.alloc(16);
  for (const [index, descriptor] of [listener, call('pidfd_open', child)].entries()) {
    watched.writeInt32LE(descriptor, 8 * index);
    watched.writeInt16LE(readable, 8 * index + 4);
  }
  for (;;) {
    if (attempt('ppoll', watched, 2) === -EINTR) continue;
    if (watched.readInt16LE(14) !== 0) return;
    const notice = Buffer.alloc(80);
    // A caller may be interrupted or ended at any time, and then needs no answer.
    if (attempt('ioctl', listener, request.receive, notice) < 0) continue;
    const name = asked.find((each) => numberOf(each) === notice.readInt32LE(16));
    const args = Array.from({ length: 6 }, (_, index) => notice.readBigUInt64LE(32 + 8 * index));
    const error = name ? rules.objection(name, new Caller(notice.readUInt32LE(8), args)) : EACCES;
    const answer = Buffer.alloc(24);
    notice.copy(answer, 0, 0, 8);
    answer.writeInt32LE(-(error ?? 0), 16);
    answer.writeUInt32LE(error ? 0 : letThrough, 20);
    attempt('ioctl', listener, request.send, answer);
  }
}
