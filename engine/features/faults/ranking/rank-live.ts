import { softmax } from '../../../learned/inference';
import { readScorer, scoreRows } from '../../../learned/linear-scorer';
import { parseWeightFile } from '../../../learned/weight-file';
import storedCause from '../../../learned/weights/faults-cause.json';
import storedClose from '../../../learned/weights/faults-close.json';
import stored from '../../../learned/weights/faults-live.json';
import { causeFeatures, describeCauses } from './cause-features';
import { closeFeatures, describeClosely } from './close-features';
import type { LiveCase } from './live-case';
import { describeLive, liveFeatures } from './live-features';
import { type RankedCandidate, rankCandidates } from './rank-candidates';
import { noSignals } from './signals';

export const liveWeightFile = parseWeightFile(stored);
export const closeWeightFile = parseWeightFile(storedClose);
export const causeWeightFile = parseWeightFile(storedCause);

/** The share of belief that goes to uncommitted code, whatever the other evidence, when the test reaches some. */
export const shareOfChangedCode = 0.6;

/** Corrects the ranker's scores by the later learned stages, then raises the functions that have changed. */
export function rankLive(live: LiveCase): RankedCandidate[] {
  if (live.observations.length === 0) return [];
  const ranking = withCauses(live, byRuns(live));
  const changedIds = new Set(
    live.caseFile.candidates.flatMap(({ id }, i) => (live.observations[i]?.changed ? id : [])),
  );
  const logits = ranking.map(({ logit }) => logit);
  const amongChanged = softmax(
    ranking.map(({ candidate, logit }) => (changedIds.has(candidate.id) ? logit : Number.NEGATIVE_INFINITY)),
  );
  const probabilities = softmax(logits).map((probability, i) =>
    changedIds.size > 0
      ? (1 - shareOfChangedCode) * probability + shareOfChangedCode * (amongChanged[i] ?? 0)
      : probability,
  );
  return withChances(ranking, probabilities);
}

function withChances(ranking: RankedCandidate[], probabilities: number[]): RankedCandidate[] {
  return ranking
    .map((ranked, i) => ({
      ...ranked,
      logit: Math.log(probabilities[i] || Number.MIN_VALUE),
      probability: probabilities[i] ?? 0,
    }))
    .sort((a, b) => b.logit - a.logit);
}

/** The functions, by what ran. */
export function byRuns(live: LiveCase): RankedCandidate[] {
  const described = describeLive(live, rankCandidates(live.caseFile));
  const rows = described.map(({ row }) => row);
  const corrections = scoreRows(readScorer(liveWeightFile, 'live'), liveFeatures, rows);
  const closer = closeCorrections(live);
  const ranking = described.map(({ ranked }) => ranked);
  const logits = ranking.map(
    ({ candidate, logit }, i) => logit + (corrections[i] ?? 0) + (closer.get(candidate.id) ?? 0),
  );
  return withChances(ranking, softmax(logits));
}

/** The values too, and all by what the failure depends on. */
function withCauses(live: LiveCase, ranking: RankedCandidate[]): RankedCandidate[] {
  if (!live.causeLook) return ranking;
  const described = describeCauses(live, live.causeLook, ranking);
  const rows = described.map(({ row }) => row);
  const corrections = scoreRows(readScorer(causeWeightFile, 'cause'), causeFeatures, rows);
  return described.map(({ candidate, ranked }, i) => ({
    ...ranked,
    candidate,
    signals: candidate === ranked.candidate ? ranked.signals : noSignals,
    logit: ranked.logit + (corrections[i] ?? 0),
  }));
}

function closeCorrections(live: LiveCase): Map<string, number | undefined> {
  const rows = live.closeLook ? describeClosely(live, live.closeLook) : [];
  const scores = scoreRows(readScorer(closeWeightFile, 'close'), closeFeatures, rows);
  return new Map(live.caseFile.candidates.map(({ id }, i) => [id, scores[i]]));
}
