import { types } from 'node:util';
import type { Observation, RunEvent, Snapshot } from '../../../engine/languages/observations';
import { childrenOf, isElement } from '../elements';
import type { Mark } from './outside/decorate';
import type { Names } from './scope';
import { absent, standInOf } from './values/invented';
import { memberKey } from './values/paths';
import { snapshot, spell, viewpoint } from './values/snapshots';
import type { World } from './values/world';

type State = NonNullable<NonNullable<Observation['details']>['state']>;

const deepestFunction = 12;
const mostSearched = 300;
const mostShared = 20_000;

/** The inputs and the variables of the file, as they are now. */
export function leftBehind(world: World, names: Names): Pick<State, 'invented' | 'altered' | 'globals'> {
  return world.muted(() => {
    const [invented, altered]: [Record<string, Snapshot>, Record<string, Snapshot>] = [{}, {}];
    for (const [key, { value, first }] of [...world.supplied]) {
      const now = value instanceof Object ? snapshot(value) : (first ?? snapshot(value));
      invented[key] = now;
      if (first !== undefined && JSON.stringify(first) !== JSON.stringify(now)) altered[key] = first;
    }
    const outer = [...world.watched].flatMap(([name, { read, first }]) => {
      const now = snapshot(read());
      return JSON.stringify(now) === first ? [] : [[name, now] as const];
    });
    return { invented, altered, globals: Object.fromEntries([...names.changed(), ...outer]) };
  });
}

/** The decorators that only mark the target, its class or its fields. */
export function marksOn(name: string | undefined, marks: Mark[]): Snapshot {
  const own = marks.filter(({ place }) => place.key === name || place.key === undefined || place.kind === 'field');
  const spelt = own.map(({ place, name, given }) => {
    const subject = [place.key, place.index === undefined ? undefined : `parameter ${place.index + 1}`].filter(Boolean);
    return `@${name}(${given.map(spell).join(', ')}) on ${subject.join(', ') || 'the class'}`;
  });
  return spelt.sort().join(', ') || 'none';
}

/** What the run has changed outside the code so far, by place. */
export function changesOf(world: World, names: Names): Snapshot {
  const { invented, altered, globals } = leftBehind(world, names);
  const entries: [string, Snapshot][] = [
    ...Object.keys(altered).map((key): [string, Snapshot] => [key, invented[key] ?? '']),
    ...Object.entries(globals).filter(([name]) => !world.loaded.isOneSided(name)),
    ...assignments(world).map(({ target, arguments: [value] }): [string, Snapshot] => [
      target,
      value?.[1] ?? '(deleted)',
    ]),
  ];
  return { type: '{}', entries: entries.sort(([a], [b]) => (a < b ? -1 : 1)) };
}

/** What a compared function has given, and has left behind. */
export function stateOf(
  world: World,
  names: Names,
  given: Map<string, unknown>,
  result: unknown,
): Omit<State, 'awaited' | 'callbacks'> {
  const left = leftBehind(world, names);
  const isMutable = typeof result === 'object' && result !== null && !standInOf(result);
  const fields = [...world.supplied].filter(([key]) => key.startsWith('this.'));
  const held = [...given, ...fields.map(([key, { value }]) => [key, value] as const)];
  return {
    ...left,
    result: world.muted(() => snapshot(isUnused(result) ? undefined : result)),
    arguments: Object.fromEntries([...given.keys()].map((key) => [key, left.invented[key] ?? '(a promise)'])),
    returnedArgument: (isMutable && held.find(([, value]) => value === result)?.[0]) || null,
    sharedParts: { ...keptParts(world, given), ...(isMutable && sharedParts(world, given, result, 'result')) },
  };
}

/** The arguments, and the parts of them, that a method has stored in `this` and not copied. */
function keptParts(world: World, given: Map<string, unknown>): Record<string, string> {
  const invented = world.standIns.find(({ key, nature }) => key === 'this' && nature.prototype);
  const self = invented ? Object.fromEntries(invented.assigned) : world.supplied.get('this')?.value;
  if (!(self instanceof Object) || given.size === 0) return {};
  return Object.fromEntries(
    Object.entries(sharedParts(world, given, self, 'this')).filter(([key]) => !key.startsWith('this')),
  );
}

/** Elements are left out, since nothing writes to their props. A large result is passed over, alike on both sides. */
function sharedParts(world: World, given: Map<string, unknown>, result: object, name: string): Record<string, string> {
  const { signatures, fields } = world.loaded;
  // A call makes its own list of the remaining arguments.
  const rests = signatures.flat().flatMap(({ key, isRest }) => (isRest ? [key] : []));
  const isInput = (key: string) =>
    ((name === 'result' && key.startsWith('this.')) || given.has(key.split(/[.[<]/)[0] ?? '')) &&
    !key.includes('(') &&
    !rests.includes(key);
  const inputs = [...world.values].filter(([key, value]) => typeof value === 'object' && isInput(key));
  const keys = new Map(inputs.sort(([a], [b]) => (a < b ? 1 : -1)).map(([key, value]) => [value, key]));
  const shared: Record<string, string> = {};
  const paths = new Map<unknown, string>([[result, name]]);
  for (const [value, path] of paths) {
    if (paths.size > mostShared) return {};
    if (typeof value !== 'object' || !value || standInOf(value) || isElement(value) || types.isRegExp(value)) continue;
    const key = keys.get(value);
    if (key !== undefined) shared[key] = path;
    // As `fill` leaves a list.
    const [first, second] = key === undefined && Array.isArray(value) ? value : [];
    if (
      typeof first === 'object' &&
      first &&
      first === second &&
      !keys.has(first) &&
      !standInOf(first) &&
      !isElement(first)
    )
      shared[`${path}[0]`] = `${path}[1]`;
    for (const [name, part] of partsOf(value))
      if (
        typeof part === 'object' &&
        !paths.has(part) &&
        !fields.isOneSided(name) &&
        !viewpoint.view?.hides(value, name)
      )
        paths.set(part, memberKey(path, name));
  }
  return shared;
}

function partsOf(value: object): [string, unknown][] {
  if (types.isMap(value) || types.isSet(value)) return [...value.values()].map((each, at) => [String(at), each]);
  if (ArrayBuffer.isView(value)) return [];
  return Object.keys(value).map((name) => [name, Object.getOwnPropertyDescriptor(value, name)?.value]);
}

/** What a thrown error carries beside its class and its message, such as a `status` or a `cause`. */
export function carriedBy(error: unknown): object | undefined {
  if (!(error instanceof Error) || standInOf(error)) return undefined;
  const fields = Object.entries(Object.getOwnPropertyDescriptors(error))
    .filter(([name, { value }]) => value !== undefined && !/^(name|message|stack)$/.test(name))
    .map(([name, { value }]) => [name, value]);
  return Object.fromEntries(fields);
}

/** The answer to a call that every version makes only for its effect. */
function isUnused(value: unknown): boolean {
  const sites = standInOf(value)?.slot.hints.sites ?? [];
  return sites.length > 0 && sites.every(({ discarded }) => discarded);
}

/** The members that were assigned to stand-ins, with what they hold at the end. */
export function assignments(world: World): RunEvent[] {
  const { fields } = world.loaded;
  const target = 'process.exitCode';
  const status: RunEvent[] =
    process.exitCode === undefined || world.ending
      ? []
      : [{ kind: 'set', target, arguments: [['0', snapshot(process.exitCode)]], text: target, line: 0 }];
  const members = world.standIns.flatMap((standIn) =>
    [...standIn.assigned]
      .filter(([name]) => !standIn.nature.prototype || !fields.isOneSided(name))
      .map(([name, value]): RunEvent => {
        const target = standIn.keyOf(name);
        const entries: RunEvent['arguments'] = value === absent ? [] : [['0', world.muted(() => snapshot(value))]];
        return { kind: value === absent ? 'unset' : 'set', target, arguments: entries, text: target, line: 0 };
      }),
  );
  return [...members, ...status];
}

/** The functions in a value, by where they lie in it. */
export function functionsIn(root: unknown, name: string): [string, unknown][] {
  const found: [string, unknown][] = [];
  const seen = new Set<unknown>();
  const search = (value: unknown, path: string, depth: number): void => {
    if (!(value instanceof Object) || standInOf(value) || seen.size > mostSearched || depth > deepestFunction) return;
    if (typeof value === 'function') return void found.push([path, value]);
    if (seen.has(value) || ArrayBuffer.isView(value)) return;
    seen.add(value);
    const holder = isElement(value) ? { ...value.props, children: childrenOf(value) } : value;
    for (const key of Object.keys(holder).slice(0, mostSearched).sort())
      search(Object.getOwnPropertyDescriptor(holder, key)?.value, memberKey(path, key), depth + 1);
  };
  search(root, name, 0);
  return found;
}
