import crypto from 'node:crypto';
import timers from 'node:timers';
import timerPromises from 'node:timers/promises';
import { promisify } from 'node:util';
import { currentWorld, World } from '../values/world';

type Callable = (...given: never[]) => unknown;

/** During a run, `virtual` answers in the place of a real function. */
export function divert<T extends object>(owner: T, name: keyof T, virtual: Callable): void {
  const real = owner[name] as Callable | undefined;
  function diverted(this: unknown, ...given: never[]): unknown {
    return World.current ? virtual(...given) : real?.apply(this, given);
  }
  Object.defineProperty(owner, name, { value: Object.assign(diverted, real), writable: true, configurable: true });
}

/** Clearing one of these once it has fired does nothing. */
const handles = new WeakSet<object>();

function schedule(name: string, delay: unknown, action: unknown, given: unknown[]): object {
  const world = currentWorld();
  const milliseconds = name === 'setImmediate' ? 0 : Math.max(1, Number(delay) || 1);
  // Where subscriptions are compared as a state, so are timers.
  if (name !== 'setImmediate' && !world.subscriptions) world.event('sleep', name, [Number(delay) || 0]);
  const perform = () => {
    if (name === 'setTimeout') world.waits.noteTiming('(a timer fires)');
    Reflect.apply(action as Callable, undefined, given);
  };
  // Only a module's top-level `await` ever lets these fire.
  if (world.isLoading && name !== 'setInterval') world.loadingClock.after(milliseconds, perform);
  const id = world.isLoading
    ? 0
    : world.clock.after(milliseconds, perform, name === 'setInterval', `${name} of ${milliseconds} ms`);
  if (name === 'setTimeout') world.timers.add(id);
  const itself = () => handle;
  const handle: object = Object.create({ ref: itself, unref: itself, refresh: itself, [Symbol.toPrimitive]: () => id });
  if (!world.isLoading) handles.add(handle);
  return handle;
}

const sleep = (delay: unknown, value: unknown) =>
  new Promise((resolve) => schedule('setTimeout', delay, resolve, [value]));
const nextTurn = (value: unknown) => new Promise((resolve) => schedule('setImmediate', 0, resolve, [value]));

function cancel(name: string, handle: unknown): void {
  if (handle === undefined || handle === null) return;
  if (handles.has(handle) && !currentWorld().clock.isWaiting(Number(handle))) return;
  if (!currentWorld().subscriptions) currentWorld().event('call', name === 'clearInterval' ? 'clearTimeout' : name, []);
  currentWorld().clock.cancel(Number(handle));
}

/** What a module draws as it loads must not move the run's own sequence on. */
const random = () => (currentWorld().isLoading ? currentWorld().loadingClock : currentWorld().clock).random();
const randomBytes = (count: number) => Buffer.from(Array.from({ length: count }, () => Math.floor(random() * 256)));
const randomId = () =>
  randomBytes(15)
    .toString('hex')
    .replace(/^(.{8})(.{4})(.{3})(.{3})/, '$1-$2-4$3-a$4-');

function fillRandomly(view: ArrayBufferView): ArrayBufferView {
  randomBytes(view.byteLength).copy(new Uint8Array(view.buffer, view.byteOffset, view.byteLength));
  return view;
}

/** Makes timers, the clock and randomness follow the current run's plan, for imported modules too. */
export function makeTimeVirtual(): void {
  for (const owner of [globalThis, timers] as (typeof timers)[]) {
    for (const name of ['setTimeout', 'setInterval'] as const)
      divert(owner, name, (action: unknown, delay: unknown, ...given: unknown[]) =>
        schedule(name, delay, action, given),
      );
    divert(owner, 'setImmediate', (action: unknown, ...given: unknown[]) => schedule('setImmediate', 0, action, given));
    for (const name of ['clearTimeout', 'clearInterval', 'clearImmediate'] as const)
      divert(owner, name, (handle: unknown) => cancel(name, handle));
    Object.assign(owner.setTimeout, { [promisify.custom]: sleep });
  }
  divert(timerPromises, 'setTimeout', sleep);
  divert(timerPromises, 'setImmediate', nextTurn);
  divert(AbortSignal, 'timeout', () => new AbortController().signal);

  const elapsed = () => currentWorld().clock.read();
  divert(Date, 'now', () => currentWorld().clock.now());
  globalThis.Date = new Proxy(Date, {
    apply: (real) => new real(real.now()).toString(),
    construct: (real, given, maker) => Reflect.construct(real, given.length > 0 ? given : [real.now()], maker),
  });
  Date.prototype.constructor = Date;
  divert(performance, 'now', elapsed);
  divert(process, 'uptime', () => elapsed() / 1000);
  divert(process, 'hrtime', ([seconds = 0, nanoseconds = 0]: number[] = []) => {
    const total = Math.round(elapsed() * 1e6) - seconds * 1e9 - nanoseconds;
    return [Math.floor(total / 1e9), total % 1e9];
  });
  divert(process.hrtime, 'bigint', () => BigInt(Math.round(elapsed() * 1e6)));

  divert(Math, 'random', random);
  divert(crypto, 'randomBytes', (count: number, callback?: (error: null, bytes: Buffer) => void) =>
    callback ? queueMicrotask(() => callback(null, randomBytes(count))) : randomBytes(count),
  );
  divert(crypto, 'randomInt', (first: number, second?: number) =>
    second === undefined ? Math.floor(random() * first) : first + Math.floor(random() * (second - first)),
  );
  divert(crypto, 'randomFillSync', fillRandomly);
  divert(crypto, 'randomUUID', randomId);
  divert(crypto.webcrypto, 'randomUUID', randomId);
  divert(crypto.webcrypto, 'getRandomValues', fillRandomly);
}
