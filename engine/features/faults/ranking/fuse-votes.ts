import { softmax } from '../../../learned/inference';
import { scoreRows } from '../../../learned/linear-scorer';
import { type FaultWeights, shippedWeights } from './fault-weights';

export interface Scored {
  id: string;
  logit: number;
}

export interface Fused extends Scored {
  probability: number;
  /** Its share of the votes. */
  share: number;
}

export interface Tally {
  /** By id, the largest first. A run that named nobody abstains, so the shares may sum to less than 1. */
  shares: Map<string, number>;
  topShare: number;
}

/** Each run splits one vote among its culprits. */
export function tallyVotes(culpritsByRun: readonly (readonly string[])[]): Tally {
  const votes = new Map<string, number>();
  for (const run of culpritsByRun) {
    const culprits = new Set(run);
    for (const id of culprits) votes.set(id, (votes.get(id) ?? 0) + 1 / culprits.size);
  }
  const shares = [...votes].map(([id, sum]) => [id, sum / culpritsByRun.length] as const).sort((a, b) => b[1] - a[1]);
  return { shares: new Map(shares), topShare: shares[0]?.[1] ?? 0 };
}

/**
 * Reorders a ranking by a model's votes, best first. Votes add a bounded amount to a logit, so they settle what the
 * evidence leaves open and cannot lift a candidate that it rules out. With no votes, the logits stay as they are.
 */
export function fuseVotes(
  ranked: readonly Scored[],
  culpritsByRun: readonly (readonly string[])[],
  weights: Pick<FaultWeights, 'fusion'> = shippedWeights,
): Fused[] {
  const { shares } = tallyVotes(culpritsByRun);
  const gains = scoreRows(weights.fusion, voteFeatures, describeVotes(ranked, culpritsByRun));
  const logits = ranked.map(({ logit }, i) => logit + (gains[i] ?? 0));
  const probabilities = softmax(logits);
  return ranked
    .map(({ id }, i) => ({ id, logit: logits[i] ?? 0, probability: probabilities[i] ?? 0, share: shares.get(id) ?? 0 }))
    .sort((a, b) => b.logit - a.logit);
}

export const voteFeatures = ['unexpectedShare'];

/**
 * A row of `voteFeatures` for each of `ranked`. The model read the same stack and names as the ranker, so a vote
 * counts only as far as the evidence did not already expect it.
 */
export function describeVotes(ranked: readonly Scored[], culpritsByRun: readonly (readonly string[])[]): number[][] {
  const { shares } = tallyVotes(culpritsByRun);
  const probabilities = softmax(ranked.map(({ logit }) => logit));
  return ranked.map(({ id }, i) => [(shares.get(id) ?? 0) * (1 - (probabilities[i] ?? 0))]);
}
