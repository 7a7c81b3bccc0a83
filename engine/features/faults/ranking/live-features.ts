import type { LiveCase, Observation } from './live-case';
import { ochiai } from './ochiai';
import type { RankedCandidate } from './rank-candidates';
import { calledName, isConstructor } from './words';

interface Context extends Observation {
  ranked: RankedCandidate;
  live: LiveCase;
  lineScore: number;
  bestLineScore: number;
}

const features: Record<string, (context: Context) => number | boolean | undefined> = {
  rankerLogit: ({ ranked }) => ranked.logit,
  ochiai: ({ ranked }) => ranked.candidate.ochiai,
  lineOchiai: ({ lineScore, bestLineScore }) => lineScore / (bestLineScore || 1),
  shareOfFailures: ({ failed, live }) => failed / live.failures,
  passingTests: ({ passed }) => Math.log1p(passed),
  neverPassed: ({ passed }) => passed === 0,
  linesNeverPassed: ({ lines, passed }) => passed > 0 && lines.some((line) => line.passed === 0),
  linesRun: ({ lines }) => Math.log1p(lines.length),
  duringFailure: ({ reach }) => reach?.duringFailure,
  hasNewLines: ({ reach }) => (reach?.newLines ?? 0) > 0,
  allNew: ({ reach }) => reach?.allNew,
  onlyInFixtures: ({ reach }) => reach?.onlyInFixtures,
  depth: ({ reach }) => Math.log(reach?.depth ?? 1),
  calls: ({ reach }) => Math.log(reach?.calls ?? 1),
  raisedHere: ({ ranked, live }) => !live.assertion && ranked.signals.stack?.position === 0,
  calledRaiser: ({ ranked, live }) => !live.assertion && ranked.signals.stack?.position === 1,
  refusedCall: ({ refusedCall }) => refusedCall,
  // An object that lacks a field was often built wrongly, well before the line that fails.
  builtNamedObject: ({ ranked: { candidate }, live }) =>
    !live.assertion &&
    isConstructor(candidate) &&
    live.caseFile.failingTests[0]?.message.split(/\W+/).includes(calledName(candidate)),
};

export const liveFeatures = Object.keys(features);

/** A row of `liveFeatures` for each of `ranking`. */
export function describeLive(live: LiveCase, ranking: RankedCandidate[]) {
  const byId = new Map(live.caseFile.candidates.map(({ id }, i) => [id, live.observations[i]]));
  const scored = ranking.flatMap((ranked) => {
    const observation = byId.get(ranked.candidate.id);
    const scores = observation?.lines.map(({ failed, passed }) => ochiai(failed, passed, live.failures)) ?? [];
    return observation ? [{ ranked, observation, lineScore: Math.max(0, ...scores) }] : [];
  });
  const bestLineScore = scored.reduce((best, { lineScore }) => Math.max(best, lineScore), 0);
  return scored.map(({ ranked, observation, lineScore }) => {
    const context = { ...observation, ranked, live, lineScore, bestLineScore };
    return { ranked, observation, row: Object.values(features).map((feature) => Number(feature(context) ?? 0)) };
  });
}
