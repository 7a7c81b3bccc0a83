import { Readable } from 'node:stream';
import { format, inspect } from 'node:util';
import { environmentSlot } from '../../../../engine/languages/typescript/uses/known-members';
import { nameOf, standInOf } from '../values/invented';
import { withoutInternals, withoutWording } from '../values/keys';
import { currentWorld, Exit, World } from '../values/world';
import { finishBackgroundWork } from './background-work';
import { watchBinding } from './bound-functions';
import { fetchStandIn, refuseOtherWays } from './effects';
import { hideInstrumentation } from './function-texts';
import { divert, makeTimeVirtual } from './virtual-time';

const toOutput = ['log', 'info', 'debug', 'table', 'group'] as const;
const toErrors = ['warn', 'error', 'trace'] as const;
const shared: object[] = [globalThis, Object, Array, Math, JSON, Promise, console, process];
const prototypes = [Object, Array, String, Number, Function, Date, RegExp, Map, Set, Promise].map(
  (each) => each.prototype,
);

/** Takes the process over for the code that is to run in it. The probe keeps what it needs for itself beforehand. */
export function encloseProcess(): void {
  makeTimeVirtual();
  finishBackgroundWork();
  refuseOtherWays();
  watchBinding();
  hideInstrumentation();
  for (const name of ['freeze', 'seal'] as const) {
    const real: (value: unknown) => unknown = Object[name];
    // A stand-in has to go on inventing its members.
    divert(Object, name, (value: unknown) =>
      standInOf(value)
        ? value
        : name === 'freeze' && privateKeysOf(value).length > 0
          ? frozen(value as object)
          : real(value),
    );
  }
  divert(globalThis, 'fetch', fetchStandIn);
  const print = (text: string, isError: boolean) => {
    const plain = currentWorld().isCompared ? withoutWording(text) : text.replace(/\n\s+at .*/g, '');
    return currentWorld().print(withoutInternals(plain), isError);
  };
  for (const name of toOutput) divert(console, name, (...given: unknown[]) => print(`${format(...given)}\n`, false));
  for (const name of toErrors) divert(console, name, (...given: unknown[]) => print(`${format(...given)}\n`, true));
  divert(console, 'dir', (value: unknown) => print(`${inspect(value)}\n`, false));
  for (const name of ['time', 'timeEnd', 'timeLog', 'groupEnd'] as const) divert(console, name, () => {});
  for (const stream of [process.stdout, process.stderr]) {
    divert(stream, 'write', (text: unknown) => print(String(text), stream === process.stderr) ?? true);
    divert(stream, 'end', () => stream);
  }
  for (const name of ['exit', 'abort'] as const) {
    divert(process, name, (code: unknown = process.exitCode ?? 0) => {
      currentWorld().ending ??= new Exit(code);
      throw currentWorld().ending;
    });
  }
  for (const name of ['kill', 'chdir', 'emitWarning', 'on', 'once', 'addListener', 'removeAllListeners'] as const) {
    divert(process, name, (...given: unknown[]) => {
      currentWorld().event(name === 'kill' ? 'process' : 'other', `process.${name}`, given);
      if (typeof given[1] === 'function') currentWorld().handOn(given[1], `process.${name}(${given[0]})<callback>`);
      return process;
    });
  }
  Object.defineProperty(process, 'stdin', { get: input, configurable: true });
  process.env = environment(process.env);
  restorer = remember([...shared, ...prototypes]);
}

const privateKeysOf = (value: unknown): symbol[] =>
  value instanceof Object ? Object.getOwnPropertySymbols(value).filter((key) => nameOf(key)) : [];

/** A frozen object can still change its private fields, which are symbols here. */
function frozen(value: object): object {
  const open: (string | symbol)[] = privateKeysOf(value);
  for (const key of Reflect.ownKeys(Object.seal(value)))
    if (!open.includes(key) && 'value' in (Object.getOwnPropertyDescriptor(value, key) ?? {}))
      Object.defineProperty(value, key, { writable: false });
  return value;
}

function input(): Readable {
  currentWorld().event('input', 'process.stdin');
  return Readable.from(['first line\nsecond line\n']);
}

/** A variable that is not set is invented, if the code names it. What a run sets is gone after it. */
function environment(real: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const read = (name: string): unknown => {
    const world = World.current;
    if (world?.environment.has(name)) return world.environment.get(name);
    const slot = world?.slots.all.get(environmentSlot(name));
    return real[name] ?? (slot && world?.plan.inject && !world.isLoading ? world.supply(slot.name, slot) : undefined);
  };
  const write = (name: string, value: string | undefined) => {
    World.current?.environment.set(name, value);
    World.current?.event('set', environmentSlot(name), [value]);
    return true;
  };
  return new Proxy(
    { ...real },
    {
      get: (_, name) => (typeof name === 'string' ? read(name) : undefined),
      set: (_, name, value) => write(String(name), String(value)),
      deleteProperty: (_, name) => write(String(name), undefined),
    },
  );
}

let restorer = () => {};

/** Takes back what a run added to the language's own objects, or replaced in them. */
export const restoreBuiltIns = (): void => restorer();

function remember(owners: object[]): () => void {
  const { ownKeys, deleteProperty, defineProperty } = Reflect;
  const states = owners.map((owner) => {
    const properties = Object.entries(Object.getOwnPropertyDescriptors(owner));
    const values = properties.filter(([, { writable, value }]) => writable && value instanceof Object);
    return { owner: owner as Record<string, unknown>, keys: new Set(ownKeys(owner)), values };
  });
  return () => {
    for (const { owner, keys, values } of states) {
      for (const [name, property] of values) if (owner[name] !== property.value) defineProperty(owner, name, property);
      const present = ownKeys(owner);
      if (present.length === keys.size) continue;
      // Node itself keeps things under symbols, once it has need of them.
      for (const key of present) if (typeof key === 'string' && !keys.has(key)) deleteProperty(owner, key);
    }
  };
}
