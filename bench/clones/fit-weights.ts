import type { CloneWeights } from '../../engine/features/clones/clone-weights';
import { pairFeatures } from '../../engine/features/clones/comparing/pair-features';
import { beliefOf } from '../../engine/features/clones/detectors/built-in';
import { statementFeatures } from '../../engine/features/clones/explaining/statement-features';
import { sigmoid } from '../../engine/learned/inference';
import { type LinearScorer, linearScorer, scoreRows } from '../../engine/learned/linear-scorer';
import { fitLogistic } from '../common/fit-listwise';
import { mean, sum } from '../common/statistics';
import { type Example, type PreparedPair, strangersAmong } from './training-examples';

const softness = 0.2;

export function fitPairScorer(pairs: readonly PreparedPair[]): LinearScorer {
  const intact = pairs.flatMap((pair) => pair.intact);
  const examples = [...intact, ...pairs.flatMap(({ contrasts }) => contrasts), ...strangersAmong(pairs)];
  const { weights, bias } = fitLogistic(examples, { l2: 0.2 });
  const logits = scoreRows(
    linearScorer(pairFeatures, weights, bias),
    pairFeatures,
    intact.map(({ row }) => row),
  );
  return linearScorer(pairFeatures, weights, bias - bestCut(logits, intact));
}

/**
 * The made examples shift the balance of the classes, so the cut is set on the intact pairs alone: where their MCC is
 * highest. A pair near the cut counts for both sides, which keeps a few lucky ones from deciding.
 */
function bestCut(logits: readonly number[], examples: readonly Example[]): number {
  const mccAt = (cut: number) => {
    const said = logits.map((logit) => sigmoid((logit - cut) / softness));
    const [calls, clones] = [mean(said), mean(examples.map(({ label }) => Number(label)))];
    const both = sum(said.filter((_, index) => examples[index]?.label)) / said.length;
    return (both - calls * clones) / Math.sqrt(calls * (1 - calls) * clones * (1 - clones));
  };
  const cuts = Array.from({ length: 41 }, (_, step) => step / 20 - 1);
  return cuts.reduce((best, cut) => (mccAt(cut) > mccAt(best) ? cut : best), 0);
}

export function fitWeights(pairs: readonly PreparedPair[]): CloneWeights {
  const pair = fitPairScorer(pairs);
  const examples = pairs.flatMap(({ profiles: { a, b }, statements }) => {
    const belief = a && b ? beliefOf(a, b, pair) : 0;
    return statements.map((each) => ({ ...each, row: each.row.with(statementFeatures.indexOf('belief'), belief) }));
  });
  const { weights, bias } = fitLogistic(examples, { l2: 2 });
  return { pair, statement: linearScorer(statementFeatures, weights, bias) };
}
