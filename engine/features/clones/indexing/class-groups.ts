import { tieOfStretches } from '../blocks/block';
import type { ClassRecord } from '../blocks/outline';
import { identityBetween } from '../blocks/run';
import { looserType, type Tie } from '../comparing/relate';
import { byPlace, encloses, type Placed } from './clone-graph';
import type { Group } from './form-groups';
import type { IndexedFile } from './indexed-files';

/** Two classes are copies if this many of their methods are, and they are this alike as a whole. */
const least = { methods: 2, score: 0.7 };

/** Every save forms the groups again. */
const placed = new WeakMap<ClassRecord, Map<string, Placed>>();
const owners = new WeakMap<Placed, Placed | undefined>();
const ties = new WeakMap<Placed, WeakMap<Placed, Tie>>();

/** Replaces the groups that lie within copied classes with one group of those classes. */
export function foldClasses(groups: Group<Placed>[], files: ReadonlyMap<string, IndexedFile>): Group<Placed>[] {
  const shared = new Map<Placed, Map<Placed, number>>();
  for (const { unit, type, members } of groups) {
    if (unit !== 'function' || type === 'semantic') continue;
    const classes = [...new Set(members.flatMap((member) => classAround(member, files) ?? []))];
    // The first few stand for the rest, or a method that a thousand classes share would take quadratic time.
    for (const one of classes.slice(0, 8)) {
      const counts = shared.get(one) ?? new Map<Placed, number>();
      shared.set(one, counts);
      for (const other of classes) if (other !== one) counts.set(other, (counts.get(other) ?? 0) + 1);
    }
  }
  const copiesOf = (one: Placed) =>
    [...(shared.get(one) ?? [])]
      .filter(([other, count]) => count >= least.methods && !encloses(one, other) && !encloses(other, one))
      .map(([other]) => ({ other, tie: tieOf(one, other) }))
      .filter(({ tie }) => tie.score >= least.score);
  const centres = [...shared.keys()].map((one) => ({ one, copies: copiesOf(one) }));
  const groupOf = new Map<Placed, Group<Placed>>();
  for (const { one, copies } of centres.sort((a, b) => b.copies.length - a.copies.length || byPlace(a.one, b.one))) {
    const free = copies.filter(({ other }) => !groupOf.has(other));
    if (groupOf.has(one) || free.length === 0) continue;
    const group: Group<Placed> = {
      unit: 'class',
      type: free.map(({ tie }) => tie.type).reduce(looserType),
      score: Math.min(...free.map(({ tie }) => tie.score)),
      members: [one, ...free.map(({ other }) => other).sort(byPlace)],
      parts: [],
    };
    for (const member of group.members) groupOf.set(member, group);
  }
  const rest = groups.filter((group) => {
    const classes = group.members.map((member) => classAround(member, files));
    const [outer, ...others] = classes.map((each) => each && groupOf.get(each));
    if (!outer || others.some((each) => each !== outer) || new Set(classes).size < 2) return true;
    outer.parts?.push(group);
    // Classes for different primitive types have to stay, as their methods do.
    if (group.unit === 'function')
      outer.staying = Math.min(outer.members.length, Math.max(outer.staying ?? 1, group.staying ?? 1));
    return false;
  });
  return [...rest, ...new Set(groupOf.values())];
}

function classAround(member: Placed, files: ReadonlyMap<string, IndexedFile>): Placed | undefined {
  if (!owners.has(member)) owners.set(member, findClass(member, files));
  return owners.get(member);
}

function findClass({ path, isTest, record }: Placed, files: ReadonlyMap<string, IndexedFile>): Placed | undefined {
  const outline = files.get(path)?.record.outline;
  const found = outline?.classes.findLast(({ start, end }) => start <= record.start && record.end <= end);
  if (!outline || !found) return undefined;
  // Files with the same text share their records.
  const known = placed.get(found) ?? new Map<string, Placed>();
  const { from, to } = found;
  const own = known.get(path) ?? {
    path,
    isTest,
    record: { ...found, ...identityBetween(outline, from, to), sequence: outline.symbols.subarray(from, to) },
  };
  placed.set(found, known.set(path, own));
  return own;
}

function tieOf(a: Placed, b: Placed): Tie {
  const known = ties.get(a) ?? new WeakMap<Placed, Tie>();
  const lengths = [a.record.sequence.length, b.record.sequence.length];
  const isHopeless = Math.min(...lengths) < 0.5 * Math.max(...lengths);
  const tie = known.get(b) ?? ties.get(b)?.get(a) ?? tieOfStretches(a.record, b.record, isHopeless ? 0 : undefined);
  ties.set(a, known.set(b, tie));
  return tie;
}
