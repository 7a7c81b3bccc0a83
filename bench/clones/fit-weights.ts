import { Random } from '../../engine/execution/random';
import type { CloneWeights } from '../../engine/features/clones/clone-weights';
import { describePair, pairFeatures } from '../../engine/features/clones/comparing/pair-features';
import { readProfile } from '../../engine/features/clones/detectors/built-in';
import type { CodeFunction, FunctionPair } from '../../engine/features/clones/detectors/detector';
import { studyPair } from '../../engine/features/clones/explaining/auto-segments';
import { inScope, mutatePair } from '../../engine/features/clones/explaining/mutate-pair';
import { overlaps } from '../../engine/features/clones/explaining/segment';
import { statementFeatures } from '../../engine/features/clones/explaining/statement-features';
import type { LabelledPair } from '../../engine/features/clones/labelled-pairs';
import { readerFor } from '../../engine/features/clones/readers';
import { type LinearScorer, linearScorer } from '../../engine/learned/linear-scorer';
import { fitLogistic } from '../common/fit-listwise';
import { mean } from '../common/statistics';

interface Example {
  row: number[];
  label: boolean;
  weight: number;
}

/** A labelled pair with the examples made from it alone, so that they stay on its side of any split. */
export interface PreparedPair extends LabelledPair {
  examples: Record<keyof typeof emphasis, Omit<Example, 'weight'>[]>;
}

/** How much each kind of example counts. */
export const emphasis = {
  /** The pair as people labelled it. */
  intact: 1,
  /** A clone without its similarities is none. */
  withoutSimilarities: 0.25,
  /** A clone without its differences still is one. */
  withoutDifferences: 0.25,
  /** A function, or a few statements of it, is a clone of itself less a statement or two. */
  editedCopy: 0.1,
};

export async function preparePair(pair: LabelledPair): Promise<PreparedPair> {
  const example = async ({ a, b }: FunctionPair, label: boolean) => {
    const [first, second] = [await readProfile(a), await readProfile(b)];
    return first?.sequence.length && second?.sequence.length ? [{ row: describePair(first, second), label }] : [];
  };
  const examples: PreparedPair['examples'] = {
    intact: [],
    withoutSimilarities: [],
    withoutDifferences: [],
    editedCopy: [],
  };
  if (pair.clone !== undefined) examples.intact = await example(pair, pair.clone);
  for (const scope of pair.clone && pair.segments.length > 0 ? (['core', 'all'] as const) : []) {
    const [similarities, differences] = [
      inScope(pair.segments, 'similarities', scope),
      inScope(pair.segments, 'differences', scope),
    ];
    examples.withoutSimilarities.push(...(await example(await mutatePair(pair, similarities), false)));
    examples.withoutDifferences.push(...(await example(await mutatePair(pair, differences), true)));
  }
  const random = new Random(pair.a.source.length);
  for (const original of [pair.a, await thinned(pair.b, 0.6, random)]) {
    examples.editedCopy.push(...(await example({ a: original, b: await thinned(original, 0.15, random) }, true)));
  }
  return { ...pair, examples };
}

async function thinned({ path, source }: CodeFunction, share: number, random: Random): Promise<CodeFunction> {
  const reader = await readerFor(path);
  const { statements = [], tokens = [] } = reader.analyse(source) ?? {};
  const marked = statements
    .filter(() => random.next() < share)
    .flatMap((each) => each.tokens.flatMap((index) => tokens[index] ?? []));
  return { path, source: reader.remove(source, marked).source };
}

export function fitPairScorer(pairs: readonly PreparedPair[], weights = emphasis): LinearScorer {
  const kinds = Object.keys(weights) as (keyof typeof emphasis)[];
  const clones = pairs.filter(({ clone }) => clone).length;
  // Clones and others count the same in all, however many there are of each.
  const balance = clones / Math.max(1, pairs.length - clones);
  const examples = pairs.flatMap(({ examples, clone }) =>
    kinds.flatMap((kind) =>
      examples[kind].map((each) => ({ ...each, weight: weights[kind] * (kind === 'intact' && !clone ? balance : 1) })),
    ),
  );
  const { weights: fitted, bias } = fitLogistic(examples, { l2: 0.3 });
  return linearScorer(pairFeatures, fitted, bias);
}

export async function fitWeights(pairs: readonly PreparedPair[]): Promise<CloneWeights> {
  const pair = fitPairScorer(pairs);
  const examples: Example[] = [];
  for (const each of pairs) {
    const studied = await studyPair(each, pair);
    for (const side of studied ? (['a', 'b'] as const) : []) {
      const labels = each.segments.filter((segment) => segment.side === side);
      for (const [index, { tokens }] of studied?.sides[side].statements.entries() ?? []) {
        const value = mean(tokens.flatMap((token) => labels.find((label) => overlaps(label, token))?.value ?? []));
        const row = studied?.sides[side].rows[index];
        if (row && value) examples.push({ row, label: value > 0, weight: Math.min(tokens.length, 20) / 20 });
      }
    }
  }
  const { weights, bias } = fitLogistic(examples, { l2: 2 });
  return { pair, statement: linearScorer(statementFeatures, weights, bias) };
}
