import { softmax } from '../../../learned/inference';
import { scoreRows } from '../../../learned/linear-scorer';
import type { Candidate, CaseFile } from '../case-file';
import { type CaseDescription, describeCase } from './describe-case';
import { type FaultWeights, shippedWeights } from './fault-weights';
import type { Signals } from './signals';

export type { Signals };

export interface RankedCandidate {
  candidate: Candidate;
  /** Only differences within a case have a meaning. */
  logit: number;
  /** The softmax of the logits over the case. */
  probability: number;
  signals: Signals;
}

/** Ranks every candidate by the evidence alone, best first. */
export function rankCandidates(
  caseFile: CaseFile,
  weights: Pick<FaultWeights, 'ranker'> = shippedWeights,
): RankedCandidate[] {
  return rankDescribed(describeCase(caseFile), weights);
}

/** The second half of `rankCandidates`, for ranking one case under several sets of weights. */
export function rankDescribed(description: CaseDescription, weights: Pick<FaultWeights, 'ranker'>): RankedCandidate[] {
  const rows = description.candidates.map(({ row }) => row);
  const logits = scoreRows(weights.ranker, description.features, rows);
  const probabilities = softmax(logits);
  // The sort is stable, so ties stay in the description's order, which is by place in the source.
  return description.candidates
    .map(({ candidate, signals }, i) => ({
      candidate,
      logit: logits[i] ?? 0,
      probability: probabilities[i] ?? 0,
      signals,
    }))
    .sort((a, b) => b.logit - a.logit);
}
