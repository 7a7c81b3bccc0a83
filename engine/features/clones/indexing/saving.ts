import { countShared, mix } from '../comparing/measures';
import { classOf, symbolClass } from '../comparing/profile';
import type { Placed } from './clone-graph';

interface Ranked {
  members: Placed[];
  /** How many members would be left after a merge, if more than one. */
  staying?: number;
}

const longestTest = 200;
/** In symbols. Other logic takes a flag or a callback to tell the copies apart, where another name takes an argument. */
const cost = { call: 8, otherName: 3, otherLogic: 8 };

export function bySaving<Group extends Ranked>(groups: Group[]): Group[] {
  const ranked = groups.map((group) => ({ group, saving: savingOf(group) }));
  return ranked.sort((a, b) => b.saving - a.saving).map(({ group }) => group);
}

/**
 * The symbols that merging would save: what each copy shares with the first, less the call in its place, and less what
 * it takes to bridge each place where the two differ. A repeated test does less harm.
 */
function savingOf({ members: [first, ...others], staying = 1 }: Ranked): number {
  if (!first) return 0;
  const { length } = first.record.sequence;
  // A suite is a function too, and a very long one.
  const weight = [first, ...others].every(({ isTest }) => isTest) ? (0.2 * Math.min(length, longestTest)) / length : 1;
  const savings = others.map((other) => weight * worthOf(first.record.sequence, other.record.sequence) - cost.call);
  // A copy that is not worth merging can be left out.
  const total = savings.reduce((sum, saving) => sum + Math.max(saving, 0), 0) || Math.max(...savings);
  // Copies that have to stay are still worth knowing of.
  const going = (others.length + 1 - staying + 0.05 * (staying - 1)) / others.length;
  return (total > 0 ? going * total : total) - cost.call;
}

/** Every save ranks the groups again. */
const known = new WeakMap<Int32Array, WeakMap<Int32Array, number>>();

function worthOf(first: Int32Array, second: Int32Array): number {
  const withFirst = known.get(first) ?? new WeakMap<Int32Array, number>();
  let worth = withFirst.get(second);
  if (worth === undefined) {
    const all = gapsBetween(first, second);
    const inLogic = gapsBetween(first.filter(isSyntax), second.filter(isSyntax)).gaps;
    const unshared = first.length + second.length - 2 * all.shared;
    worth = all.shared - unshared / 2 - cost.otherName * Math.max(0, all.gaps - inLogic) - cost.otherLogic * inLogic;
  }
  known.set(first, withFirst.set(second, worth));
  return worth;
}

const isSyntax = (symbol: number): boolean => classOf(symbol) === symbolClass.syntax;

/** Shared symbols that lie in one run make one pair of neighbours fewer than they are, and each gap takes one more. */
function gapsBetween(first: Int32Array, second: Int32Array): { shared: number; gaps: number } {
  const pairsIn = (symbols: Int32Array) =>
    symbols
      .subarray(1)
      .map((next, at) => mix(symbols[at] ?? 0, next))
      .sort();
  const shared = countShared(first.slice().sort(), second.slice().sort());
  return { shared, gaps: Math.max(0, shared - 1 - countShared(pairsIn(first), pairsIn(second))) };
}
