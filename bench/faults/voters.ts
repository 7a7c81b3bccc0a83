import { createHash } from 'node:crypto';
import type { CaseDescription } from '../../engine/features/faults/ranking/describe-case';
import { matchName } from '../../engine/features/faults/ranking/match-name';
import type { Bug } from './read-bugs';

/** For each run, the ids that it blames. */
export type Ballot = string[][];

export interface Voter {
  label: string;
  /** A useless voter is made up, to show how much harm a bad model can do. */
  kind: 'none' | 'recorded' | 'useless';
  /** Several ballots are separate trials, whose scores are averaged. */
  ballots(bug: Bug, description: CaseDescription): Ballot[];
}

const noModel: Voter = { label: 'No model', kind: 'none', ballots: () => [[]] };

export const voters: Voter[] = [
  noModel,
  { label: 'GPT-4, 2 runs', kind: 'recorded', ballots: (bug) => together(recordedRuns(bug, 'gpt-4')) },
  { label: 'GPT-4, 1 run', kind: 'recorded', ballots: (bug) => apart(recordedRuns(bug, 'gpt-4')) },
  { label: 'GPT-3.5, 5 runs', kind: 'recorded', ballots: (bug) => together(recordedRuns(bug, 'gpt-3.5')) },
  { label: 'GPT-3.5, 1 run', kind: 'recorded', ballots: (bug) => apart(recordedRuns(bug, 'gpt-3.5')) },
  {
    label: 'Random voter, 5 runs',
    kind: 'useless',
    ballots: (bug) => [fiveRuns((run) => pick(bug, `${run}`))],
  },
  {
    label: 'One random name, 5 runs',
    kind: 'useless',
    ballots: (bug) => [fiveRuns(() => pick(bug, 'always'))],
  },
  {
    label: 'Top stack frame, 5 runs',
    kind: 'useless',
    ballots: (_, { candidates }) => {
      const top = candidates.find(({ signals }) => signals.stack?.position === 0);
      return [fiveRuns(() => (top ? [top.candidate.id] : []))];
    },
  },
];

const together = (runs: Ballot): Ballot[] => (runs.length > 0 ? [runs] : []);
const apart = (runs: Ballot): Ballot[] => runs.map((run) => [run]);
const fiveRuns = (culprits: (run: number) => string[]): Ballot => Array.from({ length: 5 }, (_, run) => culprits(run));

function recordedRuns({ recorded, caseFile }: Bug, model: string): Ballot {
  return (recorded[model] ?? []).map((lines) =>
    lines.flatMap((line) => {
      const match = matchName(line, caseFile.candidates);
      return 'candidate' in match ? [match.candidate.id] : [];
    }),
  );
}

function pick({ id, caseFile: { candidates } }: Bug, seed: string): string[] {
  const random = createHash('sha256').update(`${id} ${seed}`).digest().readUInt32BE();
  const candidate = candidates[random % candidates.length];
  return candidate ? [candidate.id] : [];
}
