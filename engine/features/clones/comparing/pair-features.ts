import { commonLength, countShared, jaccard, mix, sortedSet } from './measures';
import { classOf, type Profile, symbolClass } from './profile';

/** Each is the same whichever function comes first, and means the same in every language. */
export const pairFeatures = [
  'likeness',
  'symbolPairs',
  'syntax',
  'names',
  'literals',
  'words',
  'vocabularyWithin',
  'sizeRatio',
  'sharedSize',
  'sharedNames',
  'title',
  'header',
] as const;

export function describePair(a: Profile, b: Profile): number[] {
  const both = (measure: typeof jaccard, part: (profile: Profile) => Int32Array) => measure(part(a), part(b));
  const only = (wanted: number) => (profile: Profile) =>
    profile.sequence.filter((symbol) => classOf(symbol) === wanted);
  const setOf = (wanted: number) => (profile: Profile) => sortedSet(only(wanted)(profile));
  const common = commonLength(a.sequence, b.sequence);
  const sizes = [a.sequence.length, b.sequence.length];
  const sharedNames = countShared(a.vocabulary, b.vocabulary);
  const features: Record<(typeof pairFeatures)[number], number> = {
    likeness: (2 * common) / Math.max(1, a.sequence.length + b.sequence.length),
    symbolPairs: both(jaccard, ({ sequence }) =>
      sortedSet(sequence.slice(1).map((next, i) => mix(sequence[i] ?? 0, next))),
    ),
    syntax: both(jaccard, setOf(symbolClass.syntax)),
    names: both(jaccard, setOf(symbolClass.name)),
    literals: both(jaccard, setOf(symbolClass.literal)),
    words: jaccard(a.words, b.words),
    vocabularyWithin: sharedNames / (1 + Math.min(a.vocabulary.length, b.vocabulary.length)),
    sizeRatio: Math.min(...sizes) / Math.max(1, ...sizes),
    sharedSize: saturate(common, 20),
    sharedNames: saturate(sharedNames, 5),
    title: jaccard(a.title, b.title),
    header: jaccard(a.header, b.header),
  };
  return pairFeatures.map((name) => features[name]);
}

/** Levels off, so that two long functions are not clones for being long. */
const saturate = (count: number, half: number): number => Math.min(count / (count + half), 2 / 3) * 1.5;
