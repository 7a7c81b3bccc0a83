import type { Observation, RunEvent, Snapshot } from '../../../engine/languages/observations';
import { childrenOf, isElement } from './outside/elements';
import type { Names } from './scope';
import { memberKey } from './values/keys';
import { snapshot } from './values/snapshots';
import { absent, standInOf } from './values/stand-in';
import type { World } from './values/world';

type State = NonNullable<NonNullable<Observation['details']>['state']>;

const deepestFunction = 12;
const mostSearched = 300;

/** What a compared function has left behind. */
export function stateOf(
  world: World,
  names: Names,
  given: Map<string, unknown>,
  result: unknown,
): Omit<State, 'awaited' | 'callbacks'> {
  return world.muted(() => {
    const [invented, altered]: [Record<string, Snapshot>, Record<string, Snapshot>] = [{}, {}];
    for (const [key, { value, first }] of [...world.supplied]) {
      const now = value instanceof Object ? snapshot(value) : (first ?? snapshot(value));
      invented[key] = now;
      if (first !== undefined && JSON.stringify(first) !== JSON.stringify(now)) altered[key] = first;
    }
    const isMutable = typeof result === 'object' && result !== null && !standInOf(result);
    const fields = [...world.supplied].filter(([key]) => key.startsWith('this.'));
    const held = [...given, ...fields.map(([key, { value }]) => [key, value] as const)];
    return {
      ...{
        invented,
        altered,
        result: snapshot(isUnused(result) ? undefined : result),
        globals: Object.fromEntries(names.changed()),
      },
      arguments: Object.fromEntries([...given.keys()].map((key) => [key, invented[key] ?? '(a promise)'])),
      returnedArgument: (isMutable && held.find(([, value]) => value === result)?.[0]) || null,
    };
  });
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
  return world.standIns.flatMap((standIn) =>
    [...standIn.assigned]
      .filter(([name]) => !standIn.nature.prototype || !fields.isOneSided(name))
      .map(([name, value]): RunEvent => {
        const target = standIn.keyOf(name);
        const entries: RunEvent['arguments'] = value === absent ? [] : [['0', world.muted(() => snapshot(value))]];
        return { kind: value === absent ? 'unset' : 'set', target, arguments: entries, text: target, line: 0 };
      }),
  );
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
