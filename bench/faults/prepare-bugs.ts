import { type CaseDescription, describeCase } from '../../engine/features/faults/ranking/describe-case';
import type { Bug } from './read-bugs';
import { type Ballot, type Voter, voters } from './voters';

/** A bug with all that no weights affect worked out once, as every fold needs it. */
export interface PreparedBug extends Bug {
  description: CaseDescription;
  ballots: Map<Voter, Ballot[]>;
}

export function prepareBug(bug: Bug): PreparedBug {
  const description = describeCase(bug.caseFile);
  return { ...bug, description, ballots: new Map(voters.map((voter) => [voter, voter.ballots(bug, description)])) };
}
