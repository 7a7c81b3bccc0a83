import type { FunctionTokens } from '../../../languages/structure';
import { type CloneType, cloneTypeSchema } from '../../../reports/clones';
import { beliefOf } from '../detectors/built-in';
import { type Identity, identityOf } from './identity';
import { countShared, jaccard, likeness } from './measures';
import { blanked, classOf, type Profile, profileOf, symbolClass } from './profile';

interface Comparable extends Identity, Profile {}

export interface Tie {
  type: CloneType;
  score: number;
}

/** How much evidence a tie needs. */
interface Bar {
  likeness: number;
  vocabulary: number;
  /** What the detector must believe of two that do the same job, and of two that are to pass for loose copies. */
  belief: number;
  beliefInCopy: number;
  /** What two functions that do the same job must share of their names, constants and words. */
  topic: number;
}

/** A scan compares millions of pairs, so its bar is high. One who asks about a single function wants more leads. */
export const bars = {
  scan: { likeness: 0.8, vocabulary: 0.5, belief: 0.94, beliefInCopy: 0.96, topic: 0.7 },
  /** Tests repeat their set-up by design. */
  tests: { likeness: 0.97, vocabulary: 0.9, belief: 2, beliefInCopy: 2, topic: 1 },
  search: { likeness: 0.7, vocabulary: 0.35, belief: 0.83, beliefInCopy: 0.83, topic: 0.45 },
} satisfies Record<string, Bar>;

/** A statement that changed blocks, or two locals that changed places, must not read as 100% alike. */
const closestMiss = 0.99;
const shortLength = 35;
const shortLikeness = 0.85;
/** A longer function does many jobs, and shares its words with any other on the subject. */
const longestJob = 200;

export const comparableOf = (tokens: FunctionTokens): Comparable => ({ ...identityOf(tokens), ...profileOf(tokens) });

export const looserType = (first: CloneType, second: CloneType): CloneType =>
  cloneTypeSchema.options.indexOf(first) > cloneTypeSchema.options.indexOf(second) ? first : second;

/** Undefined unless one reads as a copy of the other. */
export function copyType(a: Comparable, b: Comparable): CloneType | undefined {
  const type = relate(a, b, bars.search)?.type;
  return type === 'semantic' ? undefined : type;
}

export function relate(a: Comparable, b: Comparable, bar: Bar): Tie | undefined {
  if (a.form === b.form) return { type: a.fingerprint === b.fingerprint ? 'exact' : 'renamed', score: 1 };
  const sizeRatio = Math.min(a.sequence.length, b.sequence.length) / Math.max(a.sequence.length, b.sequence.length);
  if (!(sizeRatio >= 0.4)) return undefined;
  const shared = countShared(a.vocabulary, b.vocabulary);
  // The two spare names let code that is nearly all locals and operators be judged by its order alone.
  const vocabulary = (shared + 2) / (a.vocabulary.length + b.vocabulary.length - shared + 2);
  const topic = topicOf(a, b, vocabulary);
  const isRenamed = a.shape === b.shape || differInNamesAlone(a, b);
  const isSameShape = isRenamed && bar !== bars.tests;
  if (vocabulary < bar.vocabulary && topic < bar.topic && !isSameShape) return undefined;

  const score = likeness(a.sequence, b.sequence);
  // Two short functions share an idiom by chance.
  const isRelaxed = a.sequence.length + b.sequence.length >= 2 * shortLength || bar === bars.search;
  if (isSameShape && score >= (isRelaxed ? bars.search.likeness : bar.likeness)) return { type: 'renamed', score };
  const needed = isRelaxed ? bar.likeness : Math.max(bar.likeness, shortLikeness);
  const nearMiss: Tie = { type: 'near-miss', score: Math.min(score, closestMiss) };
  if (score >= needed && vocabulary >= bar.vocabulary) return isRenamed ? { type: 'renamed', score } : nearMiss;
  const isLooseCopy = score >= bars.search.likeness;
  if (topic < bar.topic || beliefOf(a, b) < (isLooseCopy ? bar.beliefInCopy : bar.belief)) return undefined;
  if (isLooseCopy) {
    const isNamesake = jaccard(a.title, b.title) >= 0.5;
    return isRelaxed || isNamesake || score >= bar.likeness ? nearMiss : undefined;
  }
  const isOneJob = Math.max(a.sequence.length, b.sequence.length) <= longestJob;
  return isOneJob || bar === bars.search ? { type: 'semantic', score } : undefined;
}

/** A like name counts for something, but only beside like content. */
function topicOf(a: Profile, b: Profile, vocabulary: number): number {
  const content = (vocabulary + jaccard(a.words, b.words)) / 2;
  return content + 0.15 * jaccard(a.title, b.title);
}

function differInNamesAlone({ sequence: first }: Profile, { sequence: second }: Profile): boolean {
  const isAlike =
    first.length === second.length && first.every((symbol, i) => blanked(symbol) === blanked(second[i] ?? 0));
  // With no name changed either, the locals are used differently, or the brackets stand elsewhere.
  return isAlike && first.some((symbol, i) => classOf(symbol) === symbolClass.name && symbol !== second[i]);
}
