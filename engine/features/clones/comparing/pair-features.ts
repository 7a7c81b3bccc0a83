import { jaccard, likeness, mix, overlap, sortedSet } from './measures';
import type { WorkProfile } from './profile';

/** Each is the same whichever function comes first, and means the same in every language. */
export const pairFeatures = ['symbols', 'symbolPairs', 'constants', 'looped', 'copy', 'topic'] as const;
type Features = Record<(typeof pairFeatures)[number], number>;

const fullSize = 20;

export function describePair(a: WorkProfile, b: WorkProfile): number[] {
  const features: Features = {
    ...(a.work?.length === 0 || b.work?.length === 0 ? describeIdle(a, b) : describeWork(a, b)),
    // It levels off early: a common subject is needed, but more of it does not make two functions do the same job.
    topic: Math.min(1, jaccard(a.title, b.title) + 4 * overlap(a.vocabulary, b.vocabulary, 2)),
  };
  return pairFeatures.map((name) => features[name]);
}

function describeWork(a: WorkProfile, b: WorkProfile): Omit<Features, 'topic'> {
  const [first, second] = [a.work ?? a.sequence, b.work ?? b.sequence];
  return {
    symbols: overlap(sortedSet(first), sortedSet(second), 10),
    symbolPairs: overlap(pairsIn(first), pairsIn(second), 10),
    constants: overlap(a.constants, b.constants, 2),
    looped: overlap(a.looped, b.looped, 10),
    // The others are low for any short function.
    copy: closeness(first, second),
  };
}

/** A function with no result and no effect does no job, so only a copy of some length is its clone. */
function describeIdle({ sequence: first }: WorkProfile, { sequence: second }: WorkProfile): Omit<Features, 'topic'> {
  const size = Math.min(first.length, second.length, fullSize) / fullSize;
  return { symbols: 0, symbolPairs: 0, constants: 0, looped: 0, copy: size * closeness(first, second) };
}

/** Near 0 for all but a close copy. */
const closeness = (first: Int32Array, second: Int32Array): number => likeness(first, second) ** 4;

const pairsIn = (symbols: Int32Array): Int32Array =>
  sortedSet(symbols.subarray(1).map((next, i) => mix(symbols[i] ?? 0, next)));
