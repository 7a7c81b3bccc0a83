import { countShared, likeness, mix, overlap, sortedSet } from './measures';
import { type Profile, symbolClass, type WorkProfile } from './profile';

/** Each is the same whichever function comes first, and means the same in every language. */
export const pairFeatures = ['words', 'symbols', 'symbolPairs', 'copy', 'otherResult'] as const;
type Features = Record<(typeof pairFeatures)[number], number>;
type Work = Pick<Profile, 'sequence' | 'words'>;

const fullSize = 20;
/** Two short functions share an idiom by chance. */
const spare = 4;

export function describePair(a: WorkProfile, b: WorkProfile): number[] {
  const isIdle = a.work?.sequence.length === 0 || b.work?.sequence.length === 0;
  const features: Features = {
    ...(isIdle ? describeIdle(a, b) : describeWork(a.work ?? a, b.work ?? b)),
    otherResult: Number(lacksResultOf(a, b) || lacksResultOf(b, a)),
  };
  return pairFeatures.map((name) => features[name]);
}

/** To print an answer is one way of giving it. */
const lacksResultOf = ({ work: own }: WorkProfile, { work: other }: WorkProfile): boolean =>
  other?.givesValue === true && !own?.givesValue && !own?.prints;

function describeWork(a: Work, b: Work): Omit<Features, 'otherResult'> {
  const [first, second] = [bagOf(a.sequence), bagOf(b.sequence)];
  return {
    words: overlap(a.words, b.words, spare),
    symbols: (2 * countShared(first, second)) / (first.length + second.length + spare),
    symbolPairs: overlap(pairsIn(a.sequence), pairsIn(b.sequence), spare),
    // The others are low for any short function.
    copy: closeness(a.sequence, b.sequence),
  };
}

/** A function with no result and no effect does no job, so only a copy of some length is its clone. */
function describeIdle({ sequence: first }: Work, { sequence: second }: Work): Omit<Features, 'otherResult'> {
  const size = Math.min(first.length, second.length, fullSize) / fullSize;
  return { words: 0, symbols: 0, symbolPairs: 0, copy: size * closeness(first, second) };
}

/** Near 0 for all but a close copy. */
const closeness = (first: Int32Array, second: Int32Array): number => likeness(first, second) ** 4;

/** Every function has local names, so sharing them says nothing. */
const bagOf = (symbols: Int32Array): Int32Array => symbols.filter((symbol) => symbol !== symbolClass.local).sort();

const pairsIn = (symbols: Int32Array): Int32Array =>
  sortedSet(symbols.subarray(1).map((next, i) => mix(symbols[i] ?? 0, next)));
