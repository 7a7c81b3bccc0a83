import { confidenceFeatures, describeLead } from '../../engine/features/faults/ranking/confidence';
import type { FaultWeights } from '../../engine/features/faults/ranking/fault-weights';
import { describeVotes, fuseVotes, type Scored, voteFeatures } from '../../engine/features/faults/ranking/fuse-votes';
import { rankDescribed } from '../../engine/features/faults/ranking/rank-candidates';
import { linearScorer } from '../../engine/learned/linear-scorer';
import { fitListwise, fitLogistic } from '../common/fit-listwise';
import type { PreparedBug } from './prepare-bugs';

const rankerPenalty = 40;
const smallPenalty = 1;
/** Together, the three useless voters count as much as one recorded one. */
const uselessWeight = 1 / 3;
/** Candidates further down hold almost no probability, so the later stages are fitted without those not voted for. */
const leadersKept = 50;

/** Fits the ranker, then the fusion on its logits, then the confidence on the fused rankings. */
export function fitWeights(bugs: readonly PreparedBug[]): FaultWeights {
  const examples = bugs.map(({ description, buggy }) => ({
    rows: description.candidates.map(({ row }) => row),
    labels: description.candidates.map(({ candidate }) => buggy.has(candidate.id)),
  }));
  const ranker = linearScorer(bugs[0]?.description.features ?? [], fitListwise(examples, { l2: rankerPenalty }));

  const trials = bugs.flatMap((bug) => trialsOf(bug, scoreBug(bug, { ranker })));
  const voteExamples = trials.map(({ ranked, ballot, buggy, weight }) => ({
    rows: describeVotes(ranked, ballot),
    labels: ranked.map(({ id }) => buggy.has(id)),
    offsets: ranked.map(({ logit }) => logit),
    weight,
  }));
  const fusion = linearScorer(voteFeatures, fitListwise(voteExamples, { l2: smallPenalty }));

  const leads = trials.map(({ ranked, ballot, buggy, weight }) => {
    const fused = fuseVotes(ranked, ballot, { fusion });
    return { row: describeLead(fused), label: buggy.has(fused[0]?.id ?? ''), weight };
  });
  const { weights, bias } = fitLogistic(leads, { l2: smallPenalty });
  return { ranker, fusion, confidence: linearScorer(confidenceFeatures, weights, bias) };
}

export function scoreBug({ description }: PreparedBug, weights: Pick<FaultWeights, 'ranker'>): Scored[] {
  return rankDescribed(description, weights).map(({ candidate, logit }) => ({ id: candidate.id, logit }));
}

/** The useless voters take part too, so that the weights do not assume that the model is good. */
function trialsOf({ ballots, buggy }: PreparedBug, scored: Scored[]) {
  return [...ballots].flatMap(([{ kind }, trials]) =>
    trials.map((ballot) => {
      const named = new Set(ballot.flat());
      const ranked = scored.filter(({ id }, i) => i < leadersKept || named.has(id) || buggy.has(id));
      return { ranked, ballot, buggy, weight: (kind === 'useless' ? uselessWeight : 1) / trials.length };
    }),
  );
}
