import { setImmediate } from 'node:timers/promises';
import type { Detector, FunctionPair, Judgement } from '../detectors/detector';
import { type Mutant, mutatePair, type SidedSpan } from './mutate-pair';

interface Outcome extends Mutant, Judgement {}

const batchSize = 8;

/** Removes code from a pair and asks the detector again. It never asks twice about the same two texts. */
export class Experiments {
  private readonly answers = new Map<string, Judgement | undefined>();

  constructor(
    private readonly pair: FunctionPair,
    private readonly detector: Detector,
    private readonly signal?: AbortSignal,
  ) {}

  /** How many more pairs the detector's budget allows. */
  get left(): number {
    return Math.max(0, this.detector.budget - this.answers.size);
  }

  /** An outcome for each removal; undefined where the detector gave no answer. */
  async run(removals: readonly (readonly SidedSpan[])[]): Promise<(Outcome | undefined)[]> {
    const outcomes: (Outcome | undefined)[] = [];
    const keyOf = ({ a, b }: FunctionPair) => `${a.source}\0${b.source}`;
    // Small batches find their mutants still parsed, and let a request to cancel through.
    for (let from = 0; from < removals.length; from += batchSize) {
      await setImmediate(undefined, { signal: this.signal });
      const mutants: Mutant[] = [];
      for (const spans of removals.slice(from, from + batchSize)) mutants.push(await mutatePair(this.pair, spans));
      const unasked = new Map(mutants.map(({ a, b }) => [keyOf({ a, b }), { a, b }]));
      for (const key of unasked.keys()) if (this.answers.has(key)) unasked.delete(key);
      const judgements = unasked.size > 0 ? await this.detector.judge([...unasked.values()], this.signal) : [];
      for (const [index, key] of [...unasked.keys()].entries()) this.answers.set(key, judgements[index]);
      for (const mutant of mutants) {
        const judgement = this.answers.get(keyOf(mutant));
        outcomes.push(judgement && { ...mutant, clone: judgement.clone, score: judgement.score });
      }
    }
    return outcomes;
  }
}
