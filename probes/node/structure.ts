// Walks a value for both probes: the one that runs code on invented inputs, and the one that records tests.
import { types } from 'node:util';
import type { Snapshot } from '../../engine/languages/observations';

type Take = (part: unknown) => Snapshot;

/** What the two probes see differently. */
export interface Sight {
  /** The name of a key in a `Map` or a member of a `Set`. */
  labelOf(key: unknown, at: number, isOfSet: boolean): string;
  /** Undefined for a value that has parts. */
  leafOf(value: unknown): string | undefined;
  /** Of anything but a plain list, a `Map` or a `Set`. */
  partsOf(value: object, take: Take): Snapshot;
  cycle(levelsUp: number): string;
  /** Stands for what is too deep, too much or cannot be read. */
  unseen: string;
}

const mostNodes = 2000;
const deepest = 14;

export function structureOf(root: unknown, sight: Sight): Snapshot {
  const open: unknown[] = [];
  let nodes = 0;
  const take: Take = (value) => {
    nodes++;
    const leaf = sight.leafOf(value);
    if (leaf !== undefined) return leaf;
    if (open.includes(value)) return sight.cycle(open.length - open.indexOf(value));
    if (open.length > deepest || nodes > mostNodes) return sight.unseen;
    open.push(value);
    const taken = collectionOf(value, take, sight) ?? sight.partsOf(value as object, take);
    open.pop();
    return taken;
  };
  try {
    return take(root);
  } catch {
    return sight.unseen;
  }
}

/** Of a long one, the first items and the last, whose label gives the length. */
export function sequenceOf(type: string, items: ArrayLike<unknown>, take: Take): Snapshot {
  const places = Array.from({ length: Math.min(items.length, mostNodes) }, (_, at) => at);
  if (items.length > mostNodes) places.push(items.length - 1);
  return { type, shape: 'sequence', entries: places.map((at) => [String(at), take(items[at])]) };
}

function collectionOf(value: unknown, take: Take, { labelOf }: Sight): Snapshot | undefined {
  if (Array.isArray(value) && !(Symbol.toStringTag in value)) return sequenceOf('[]', value, take);
  if (!types.isMap(value) && !types.isSet(value)) return undefined;
  const isSet = types.isSet(value);
  const entries = [...value.entries()]
    .slice(0, mostNodes)
    .map(([key, each], at): [string, Snapshot] => [labelOf(key, at, isSet), take(each)]);
  return isSet ? { type: 'Set', shape: 'set', entries } : { type: 'Map', shape: 'mapping', entries };
}
