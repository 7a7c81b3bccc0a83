import { looserType, type Tie } from '../comparing/relate';
import { byPlace, type CloneGraph, encloses, type Family, type Member, tieBetween } from './clone-graph';

/** Its first member is the one that the others were compared with. */
export interface Group extends Tie {
  members: Member[];
}

/**
 * Gathers families around the best connected ones. Every member is a clone of its group's first, so a chain of small
 * steps never joins unlike functions, and no function is in two groups.
 */
export function formGroups(graph: CloneGraph): Group[] {
  const placed = new Set<Family>();
  const strength = (family: Family) => {
    let total = family.members.size - 1;
    for (const [other, { score }] of family.ties) total += score * other.members.size;
    return Math.round(total * 1e6);
  };
  const centres = [...graph.cloned]
    .map((family) => ({ family, strength: strength(family), members: [...family.members].sort(byPlace) }))
    .sort(
      (a, b) => b.strength - a.strength || byPlace(a.members[0] ?? a.family.sample, b.members[0] ?? b.family.sample),
    );
  const groups: Group[] = [];
  for (const { family, members } of centres) {
    if (placed.has(family)) continue;
    placed.add(family);
    const isExact = members.every(({ record }) => record.fingerprint === members[0]?.record.fingerprint);
    const group: Group = { type: isExact ? 'exact' : 'renamed', score: 1, members };
    const others: Member[] = [];
    const seen = new Set([family]);
    const joined = [family];
    for (const known of joined) {
      for (const other of known.ties.keys()) {
        if (placed.has(other) || seen.has(other)) continue;
        seen.add(other);
        const tie = family.ties.get(other) ?? tieBetween(family.sample, other.sample);
        // A loose tie would drag down a group of true copies.
        if (!tie || (tie.type === 'semantic' && members.length > 1 && other.members.size > 1)) continue;
        if (areNested(family, other) || areNested(known, other)) continue;
        placed.add(other);
        joined.push(other);
        others.push(...other.members);
        group.type = looserType(group.type, tie.type);
        group.score = Math.min(group.score, tie.score);
      }
    }
    group.members = members.concat(others.sort(byPlace));
    if (group.members.length > 1) groups.push(group);
  }
  return withoutInner(groups.sort((a, b) => repeated(b) - repeated(a)));
}

const repeated = ({ members, score }: Group): number =>
  score * (members.length - 1) * (members[0]?.record.sequence.length ?? 0);

/** A function that is little more than the one inside it looks like its clone. */
function areNested(first: Family, second: Family): boolean {
  const few = ({ members }: Family) => [...members].slice(0, 50);
  return few(first).some((a) => few(second).some((b) => encloses(a, b) || encloses(b, a)));
}

/** Leaves out a group whose members each lie in another member of one larger group. */
function withoutInner(groups: Group[]): Group[] {
  const byPath = new Map<string, { member: Member; group: Group }[]>();
  for (const group of groups) {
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
