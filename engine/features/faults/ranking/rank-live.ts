import { softmax } from '../../../learned/inference';
import { type LinearScorer, readScorer, scoreRows } from '../../../learned/linear-scorer';
import { parseWeightFile } from '../../../learned/weight-file';
import storedClose from '../../../learned/weights/faults-close.json';
import stored from '../../../learned/weights/faults-live.json';
import { closeFeatures, describeClosely } from './close-features';
import type { LiveCase } from './live-case';
import { describeLive, liveFeatures } from './live-features';
import { type RankedCandidate, rankCandidates } from './rank-candidates';
import { sliceCorrection } from './slice-correction';

export const liveWeightFile = parseWeightFile(stored);
export const closeWeightFile = parseWeightFile(storedClose);

/** The share of belief that goes to uncommitted code, whatever the other evidence, when the test reaches some. */
const shareOfChangedCode = 0.6;

/** Corrects the ranker's scores by one or two more learned stages, then raises the functions that have changed. */
export function rankLive(live: LiveCase, scorer: LinearScorer = readScorer(liveWeightFile, 'live')): RankedCandidate[] {
  if (live.observations.length === 0) return [];
  const described = describeLive(live, rankCandidates(live.caseFile));
  const corrections = scoreRows(
    scorer,
    liveFeatures,
    described.map(({ row }) => row),
  );
  const closer = closeCorrections(live);
  const logits = described.map(
    ({ ranked, observation }, i) =>
      ranked.logit + sliceCorrection(observation) + (corrections[i] ?? 0) + (closer.get(ranked.candidate.id) ?? 0),
  );
  const changed = described.map(({ observation }) => observation.changed);
  const amongChanged = softmax(logits.map((logit, i) => (changed[i] ? logit : Number.NEGATIVE_INFINITY)));
  const probabilities = softmax(logits).map((probability, i) =>
    changed.includes(true)
      ? (1 - shareOfChangedCode) * probability + shareOfChangedCode * (amongChanged[i] ?? 0)
      : probability,
  );
  return described
    .map(({ ranked }, i) => ({
      ...ranked,
      logit: Math.log(probabilities[i] || Number.MIN_VALUE),
      probability: probabilities[i] ?? 0,
    }))
    .sort((a, b) => b.logit - a.logit);
}

function closeCorrections(live: LiveCase): Map<string, number | undefined> {
  const rows = live.closeLook ? describeClosely(live, live.closeLook) : [];
  const scores = scoreRows(readScorer(closeWeightFile, 'close'), closeFeatures, rows);
  return new Map(live.caseFile.candidates.map(({ id }, i) => [id, scores[i]]));
}
