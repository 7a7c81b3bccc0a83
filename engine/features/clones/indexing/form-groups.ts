import type { CloneUnit } from '../../../reports/clones';
import { looserType, type Tie } from '../comparing/relate';
import { byPlace, type CloneGraph, encloses, type Family, type Member, type Placed, tieOf } from './clone-graph';
import { bySaving } from './saving';

/** Its first member is the one that the others were compared with. */
export interface Group<Unit extends Placed = Member> extends Tie {
  unit: CloneUnit;
  members: Unit[];
  /** How many members would be left after a merge, if more than one. */
  staying?: number;
  /** Of classes: the groups of their methods and blocks. */
  parts?: Group<Placed>[];
  /** With a base: the members that are new. */
  gained?: ReadonlySet<Placed>;
}

/** A family whose members are in order. */
interface Centre {
  family: Family;
  members: Member[];
}

/**
 * Gathers families around the best connected ones. Every member is a clone of its group's first, so a chain of small
 * steps never joins unlike functions. Copies come first, and a function is in one group of them at most. Functions
 * that only do the same job make groups of their own, where one member stands for each group of copies.
 */
export function formGroups(graph: CloneGraph): Group[] {
  const centres = [...graph.cloned]
    .map((family) => ({ family, strength: strengthOf(family), members: [...family.members].sort(byPlace) }))
    .sort(
      (a, b) => b.strength - a.strength || byPlace(a.members[0] ?? a.family.sample, b.members[0] ?? b.family.sample),
    );
  const free = new Map<Family, Centre>(centres.map((centre) => [centre.family, centre]));
  const groups: Group[] = [];
  const leaders = new Map<Family, Centre>();
  for (const centre of free.values()) {
    groups.push(gather(centre, free, (tie) => !isSemantic(tie)));
    const { family, members } = centre;
    if ([...family.ties.values()].some(isSemantic)) leaders.set(family, { family, members: members.slice(0, 1) });
  }
  for (const centre of leaders.values()) groups.push(gather(centre, leaders, isSemantic));
  return withoutInner(bySaving(groups.filter(({ members }) => members.length > 1)));
}

const isSemantic = ({ type }: Tie): boolean => type === 'semantic';

function strengthOf({ members, ties }: Family): number {
  let total = members.size - 1;
  for (const [other, { type, score }] of ties) if (type !== 'semantic') total += score * other.members.size;
  return Math.round(total * 1e6);
}

/** Takes a centre out of `free`, and with it each family that is tied to it as `wanted`. */
function gather({ family, members }: Centre, free: Map<Family, Centre>, wanted: (tie: Tie) => boolean): Group {
  free.delete(family);
  const isExact = members.every(({ record }) => record.fingerprint === members[0]?.record.fingerprint);
  const group: Group = { unit: 'function', type: isExact ? 'exact' : 'renamed', score: 1, members };
  const others: Member[] = [];
  const seen = new Set([family]);
  const joined = [family];
  const nesting = new Nesting(family);
  for (const known of joined) {
    for (const other of known.ties.keys()) {
      const offered = free.get(other);
      if (!offered || seen.has(other)) continue;
      seen.add(other);
      const tie = tieOf(family, other);
      if (!tie || !wanted(tie) || nesting.clashesWith(other)) continue;
      nesting.add(other);
      free.delete(other);
      joined.push(other);
      for (const member of offered.members) others.push(member);
      group.type = looserType(group.type, tie.type);
      group.score = Math.min(group.score, tie.score);
    }
  }
  const all = members.concat(others.sort(byPlace));
  return { ...group, members: all, staying: new Set(all.map(({ record }) => record.primitives)).size };
}

/** A function that is little more than the one inside it looks like its clone. */
class Nesting {
  private readonly byPath = new Map<string, Member[]>();

  constructor(first: Family) {
    this.add(first);
  }

  add({ members }: Family): void {
    for (const member of members) {
      const inFile = this.byPath.get(member.path) ?? [];
      this.byPath.set(member.path, inFile);
      inFile.push(member);
    }
  }

  clashesWith({ members }: Family): boolean {
    return [...members].some((a) => this.byPath.get(a.path)?.some((b) => encloses(a, b) || encloses(b, a)));
  }
}

/** Leaves out a group whose members each lie in another member of one larger group. */
function withoutInner(groups: Group[]): Group[] {
  const byPath = new Map<string, { member: Member; group: Group }[]>();
  for (const group of groups.filter(({ type }) => type !== 'semantic')) {
    for (const member of group.members) {
      const inFile = byPath.get(member.path) ?? [];
      byPath.set(member.path, inFile);
      inFile.push({ member, group });
    }
  }
  const around = (inner: Member) =>
    (byPath.get(inner.path) ?? []).filter(({ member }) => member !== inner && encloses(member, inner));
  return groups.filter(({ members }) => {
    const liesIn = (outer: Group) => {
      const holders = members.map((inner) => around(inner).find(({ group }) => group === outer)?.member);
      return !holders.includes(undefined) && new Set(holders).size === members.length;
    };
    return !members
      .slice(0, 1)
      .flatMap(around)
      .some(({ group }) => liesIn(group));
  });
}
