import { sigmoid, softmax } from '../../../learned/inference';
import { scoreRows } from '../../../learned/linear-scorer';
import { type FaultWeights, shippedWeights } from './fault-weights';

/** What `rankCandidates` or `fuseVotes` returns, best first. */
type Ranking = readonly { logit: number; share?: number }[];

/** The calibrated chance that the first suspect is at fault, given that one of the ranking is. */
export function confidenceOf(ranking: Ranking, weights: Pick<FaultWeights, 'confidence'> = shippedWeights): number {
  if (ranking.length === 0) return 0;
  return sigmoid(scoreRows(weights.confidence, confidenceFeatures, [describeLead(ranking)])[0] ?? 0);
}

export const confidenceFeatures = ['leadLogOdds', 'leadShare', 'dissent'];

/** The row of `confidenceFeatures` for a ranking. */
export function describeLead(ranking: Ranking): number[] {
  const [probability = 0] = softmax(ranking.map(({ logit }) => logit));
  const lead = Math.min(0.99, Math.max(0.01, probability));
  const share = ranking[0]?.share ?? 0;
  const dissent = ranking.slice(1).reduce((sum, other) => sum + (other.share ?? 0), 0);
  return [Math.log(lead / (1 - lead)), share, dissent];
}
