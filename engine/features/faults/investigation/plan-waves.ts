import { tallyVotes } from '../ranking/fuse-votes';

/**
 * How many runs to start together: the fewest that could settle the vote, or 0 once it is settled. Starting all
 * of them at once would leave nothing to save by stopping early.
 */
export function nextWave(culpritsByRun: string[][], runsLeft: number): number {
  const [first = 0, second = 0] = tallyVotes(culpritsByRun).shares.values();
  // Shares are sums of fractions, so a whole lead may come out a hair off.
  const lead = Math.round((first - second) * culpritsByRun.length * 1e6) / 1e6;
  const answers = new Set(culpritsByRun.map((culprits) => culprits.toSorted().join('\n')));
  const unanimous = first > 0 && answers.size === 1 && culpritsByRun.length > runsLeft;
  if (unanimous || lead > runsLeft) return 0;
  return Math.min(runsLeft, Math.floor((runsLeft - lead) / 2) + 1);
}
