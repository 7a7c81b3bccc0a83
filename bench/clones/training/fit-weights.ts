import type { CloneWeights } from '../../../engine/features/clones/clone-weights';
import { describePair, pairFeatures } from '../../../engine/features/clones/comparing/pair-features';
import { readProfile } from '../../../engine/features/clones/detectors/built-in';
import { statementFeatures } from '../../../engine/features/clones/explaining/statement-features';
import { sigmoid } from '../../../engine/learned/inference';
import { type LinearScorer, linearScorer, scoreRows } from '../../../engine/learned/linear-scorer';
import { fitLogistic } from '../../common/fit-listwise';
import { mean } from '../../common/statistics';
import { type Example, pairExamples, solutionExamples, statementExamples } from './examples';
import type { ReadPair } from './left-out';
import type { MinedPair } from './mine-pairs';

const softness = 0.2;

/** The labels of `taught` are noisy and its classes are made to measure, so `solutions` and `read` set the cut. */
export async function fitWeights(
  taught: readonly MinedPair[],
  solutions: readonly ReadPair[],
  read: readonly ReadPair[],
): Promise<CloneWeights> {
  const examples: Example[] = [];
  for (const each of taught) examples.push(...(await pairExamples(each)));
  for (const each of solutions) examples.push(...(await solutionExamples(each)));
  const fitted = fitLogistic(examples, { l2: 1 });
  const cut = await bestCut(linearScorer(pairFeatures, fitted.weights, fitted.bias), [...solutions, ...read]);
  const pair = linearScorer(pairFeatures, fitted.weights, fitted.bias - cut);

  const statements: Example[] = [];
  // Copies are labelled by their edits, so the labeller learns from pairs that were written apart.
  // Look-alikes teach it that a belief just under the cut does not make statements similar.
  const apart = taught.filter(({ origin }) => origin !== 'releases' && origin !== 'strangers');
  for (const [at, each] of apart.entries()) {
    const donor = apart[at + 1]?.a;
    if (donor?.language === each.a.language) statements.push(...(await statementExamples(each, donor, pair)));
  }
  const { weights, bias } = fitLogistic(statements, { l2: 2 });
  return { pair, statement: linearScorer(statementFeatures, weights, bias) };
}

/**
 * Where the balanced accuracy is highest, which the made-up shares of the classes do not sway. A pair near the cut
 * counts for both sides, which keeps a few lucky ones from deciding.
 */
async function bestCut(scorer: LinearScorer, pairs: readonly ReadPair[]): Promise<number> {
  const scored: { logit: number; clone: boolean }[] = [];
  for (const { a, b, clone } of pairs) {
    const [first, second] = [await readProfile(a), await readProfile(b)];
    if (first && second)
      scored.push({ logit: scoreRows(scorer, pairFeatures, [describePair(first, second)])[0] ?? 0, clone });
  }
  const shareCalled = (cut: number, clone: boolean) =>
    mean(scored.filter((each) => each.clone === clone).map(({ logit }) => sigmoid((logit - cut) / softness)));
  const meritOf = (cut: number) => shareCalled(cut, true) - shareCalled(cut, false);
  const cuts = Array.from({ length: 81 }, (_, step) => step / 20 - 2);
  return cuts.reduce((best, cut) => (meritOf(cut) > meritOf(best) ? cut : best), 0);
}
