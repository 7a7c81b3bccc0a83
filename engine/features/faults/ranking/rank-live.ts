import { softmax } from '../../../learned/inference';
import { type LinearScorer, readScorer, scoreRows } from '../../../learned/linear-scorer';
import { parseWeightFile } from '../../../learned/weight-file';
import stored from '../../../learned/weights/faults-live.json';
import type { CaseFile } from '../case-file';
import { describeLive, liveFeatures, type Observation } from './live-features';
import { type RankedCandidate, rankCandidates } from './rank-candidates';

/** A case with what only a live run can tell: lines, calls, and uncommitted changes. */
export interface LiveCase {
  caseFile: CaseFile;
  /** How many tests failed, neighbours included. */
  failures: number;
  /** Whether an assertion failed, as against an exception or a hang. */
  assertion: boolean;
  /** One for each candidate, in their order. */
  observations: Observation[];
}

export const liveWeightFile = parseWeightFile(stored);

/** The odds, before any other evidence, that a test fails because of uncommitted code when it reaches some. */
const oddsOnChangedCode = 4;

/** Corrects the ranker's scores by a second learned stage, then raises the functions that have been changed. */
export function rankLive(live: LiveCase, scorer: LinearScorer = readScorer(liveWeightFile, 'live')): RankedCandidate[] {
  if (live.observations.length === 0) return [];
  const described = describeLive(live, rankCandidates(live.caseFile));
  const corrections = scoreRows(
    scorer,
    liveFeatures,
    described.map(({ row }) => row),
  );
  const changed = live.observations.filter((observation) => observation.changed).length;
  const raise = Math.log(oddsOnChangedCode * Math.max(1, (described.length - changed) / Math.max(1, changed)));
  const logits = described.map(
    ({ ranked, observation }, i) => ranked.logit + (corrections[i] ?? 0) + (observation.changed ? raise : 0),
  );
  const probabilities = softmax(logits);
  return described
    .map(({ ranked }, i) => ({ ...ranked, logit: logits[i] ?? 0, probability: probabilities[i] ?? 0 }))
    .sort((a, b) => b.logit - a.logit);
}
