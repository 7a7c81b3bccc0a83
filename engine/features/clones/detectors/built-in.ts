import { sigmoid } from '../../../learned/inference';
import { type LinearScorer, scoreRows } from '../../../learned/linear-scorer';
import { shippedWeights } from '../clone-weights';
import { describePair, pairFeatures } from '../comparing/pair-features';
import { type WorkProfile, workProfileOf } from '../comparing/profile';
import { readerFor } from '../readers';
import type { CodeFunction, Detector, Judgement } from './detector';

/** The belief that two functions are clones. An empty function is a clone of nothing. */
export function beliefOf(a: WorkProfile, b: WorkProfile, scorer = shippedWeights.pair): number {
  if (a.sequence.length === 0 || b.sequence.length === 0) return 0;
  return sigmoid(scoreRows(scorer, pairFeatures, [describePair(a, b)])[0] ?? 0);
}

/** Undefined for source that does not parse. */
export async function readProfile({ path, source }: CodeFunction): Promise<WorkProfile | undefined> {
  const structure = (await readerFor(path)).analyse(source);
  return structure && workProfileOf(structure);
}

export function learnedDetector(scorer: LinearScorer): Detector {
  return {
    name: 'built-in',
    origin: 'predicted',
    budget: 1200,
    async judge(pairs, signal) {
      const judgements: (Judgement | undefined)[] = [];
      // Mutants that follow each other often differ in one function only.
      const profiles = new Map<string, WorkProfile | undefined>();
      const profileOf = async (code: CodeFunction) => {
        const key = `${code.path}\0${code.source}`;
        if (!profiles.has(key)) profiles.set(key, await readProfile(code));
        return profiles.get(key);
      };
      for (const pair of pairs) {
        signal?.throwIfAborted();
        const [a, b] = [await profileOf(pair.a), await profileOf(pair.b)];
        const score = a && b && beliefOf(a, b, scorer);
        judgements.push(score === undefined ? undefined : { clone: score >= 0.5, score });
      }
      return judgements;
    },
  };
}

export const builtInDetector: Detector = learnedDetector(shippedWeights.pair);
