import { accuracyOf } from '../../engine/features/clones/audit/measures';
import type { CloneWeights } from '../../engine/features/clones/clone-weights';
import { learnedDetector } from '../../engine/features/clones/detectors/built-in';
import type { Judgement } from '../../engine/features/clones/detectors/detector';
import { autoSegments } from '../../engine/features/clones/explaining/auto-segments';
import { inScope, mutatePair } from '../../engine/features/clones/explaining/mutate-pair';
import type { Segment } from '../../engine/features/clones/explaining/segment';
import type { LabelledPair, ValuedSpan } from '../../engine/features/clones/labelled-pairs';
import { mean } from '../common/statistics';

export interface Answer {
  pair: LabelledPair;
  judgement: Judgement | undefined;
  segments: Segment[];
  /** Whether the decision flips without the people's similarities, in core scope and in all. */
  flips: boolean[];
}

export async function answerPair(pair: LabelledPair, weights: CloneWeights): Promise<Answer> {
  const scopes = ['core', 'all'] as const;
  const mutants = await Promise.all(
    scopes.map((scope) => mutatePair(pair, inScope(pair.segments, 'similarities', scope))),
  );
  const [judgement, ...others] = await learnedDetector(weights.pair).judge([pair, ...mutants]);
  const flips = others.map((other) => other !== undefined && other.clone !== judgement?.clone);
  return { pair, judgement, segments: await autoSegments(pair, weights), flips };
}

export type Scores = Record<
  'mcc' | 'balancedAccuracy' | 'f1' | 'kappa' | 'fourClassKappa' | 'alignment',
  number | null
>;

export function scoreAnswers(answers: readonly Answer[]): Scores {
  const count = (truth: boolean, said: boolean) =>
    answers.filter(({ pair, judgement }) => pair.clone === truth && (judgement?.clone ?? false) === said).length;
  const [tp, fp, tn, fn] = [count(true, true), count(false, true), count(false, false), count(true, false)];
  const labels = answers.flatMap(tokenLabels);
  const found = answers.filter(({ pair, judgement }) => pair.clone && judgement?.clone && pair.segments.length > 0);
  return {
    ...accuracyOf({ tp, fp, tn, fn }),
    kappa: kappa(labels.map(([ours, theirs]) => [Math.sign(ours), Math.sign(theirs)])),
    fourClassKappa: kappa(labels),
    alignment: mean(found.flatMap(({ flips }) => flips.map(Number))),
  };
}

const tokenPattern = /"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\w+|\S/g;

/** Our label beside each person's, for every token that all of them labelled. One that we left out is a difference. */
function tokenLabels({ pair, segments }: Answer): [number, number][] {
  return (['a', 'b'] as const).flatMap((side) =>
    [...pair[side].source.matchAll(tokenPattern)].flatMap(({ index }) => {
      const valueIn = (spans: readonly ValuedSpan[]) =>
        spans
          .filter((span) => span.side === side && span.start <= index && index < span.end)
          .sort((first, second) => first.end - first.start - (second.end - second.start))[0]?.value;
      const theirs = (pair.people.length > 0 ? pair.people : [pair.segments]).map(valueIn);
      return theirs.includes(undefined)
        ? []
        : theirs.map((value): [number, number] => [valueIn(segments) ?? -1, value ?? 0]);
    }),
  );
}

/** Cohen's kappa. */
function kappa(labels: readonly (readonly [number, number])[]): number {
  const share = (holds: (label: readonly [number, number]) => boolean) => labels.filter(holds).length / labels.length;
  let chance = 0;
  for (const value of new Set(labels.flat())) chance += share(([x]) => x === value) * share(([, y]) => y === value);
  return (share(([x, y]) => x === y) - chance) / (1 - chance);
}
