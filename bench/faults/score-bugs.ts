import { confidenceOf } from '../../engine/features/faults/ranking/confidence';
import type { FaultWeights } from '../../engine/features/faults/ranking/fault-weights';
import { fuseVotes } from '../../engine/features/faults/ranking/fuse-votes';
import { fitWeights, scoreBug } from './fit-weights';
import type { PreparedBug } from './prepare-bugs';
import type { Voter } from './voters';

/** How one bug fared with one ballot of one voter. */
export interface Result {
  bug: PreparedBug;
  voter: Voter;
  /** The place of the first faulty candidate, from 1. */
  rank: number;
  confidence: number;
  /** A voter's trials on a bug share a weight of 1. */
  weight: number;
}

/** Scores each project with weights that were all fitted to the other projects. */
export function crossValidate(bugs: readonly PreparedBug[], onFold: (project: string) => void): Result[] {
  return [...new Set(bugs.map(({ project }) => project))].flatMap((heldOut) => {
    onFold(heldOut);
    const weights = fitWeights(bugs.filter(({ project }) => project !== heldOut));
    return scoreBugs(
      bugs.filter(({ project }) => project === heldOut),
      weights,
    );
  });
}

export function scoreBugs(bugs: readonly PreparedBug[], weights: FaultWeights): Result[] {
  return bugs.flatMap((bug) => {
    const ranked = scoreBug(bug, weights);
    return [...bug.ballots].flatMap(([voter, ballots]) =>
      ballots.map((ballot) => {
        const fused = fuseVotes(ranked, ballot, weights);
        const rank = fused.findIndex(({ id }) => bug.buggy.has(id)) + 1;
        return { bug, voter, rank, confidence: confidenceOf(fused, weights), weight: 1 / ballots.length };
      }),
    );
  });
}

/** The chance that Ochiai alone puts a faulty candidate in the first `top`, with ties broken at random. */
export function ochiaiChance({ caseFile, buggy }: Pick<PreparedBug, 'caseFile' | 'buggy'>, top: number): number {
  const { candidates } = caseFile;
  const best = Math.max(...candidates.filter(({ id }) => buggy.has(id)).map(({ ochiai }) => ochiai));
  const tied = candidates.filter(({ ochiai }) => ochiai === best);
  const innocent = tied.filter(({ id }) => !buggy.has(id)).length;
  const draws = Math.min(tied.length, top - candidates.filter(({ ochiai }) => ochiai > best).length);
  let missed = 1;
  for (let draw = 0; draw < draws; draw++) missed *= Math.max(0, innocent - draw) / (tied.length - draw);
  return 1 - missed;
}
