import type { Runner } from '../../languages/running';
import type { RunPlan } from '../../languages/value-plans';
import type { Trial } from '../plans';
import { patience } from '../thresholds';
import type { Explorer } from './explorer';

const batchSize = 6;

export async function tryPlans(runner: Runner, plans: RunPlan[]): Promise<Trial[]> {
  const observations = await runner.run(plans);
  return plans.flatMap((plan, index) => (observations[index] ? [{ plan, observation: observations[index] }] : []));
}

/** Runs what the explorer proposes. Returns false if its runs were so slow that it gave up. */
export async function explore(runner: Runner, explorer: Explorer, mostRuns: number): Promise<boolean> {
  const deadline = performance.now() + patience.searchSeconds * 1000;
  while (explorer.trials.length < mostRuns) {
    // Small batches waste fewer runs on statements that are easy to reach.
    const size = Math.min(batchSize, explorer.trials.length + 1, mostRuns - explorer.trials.length);
    const plans = explorer.propose(size);
    if (plans.length === 0) break;
    if (performance.now() > deadline) return false;
    for (const trial of await tryPlans(runner, plans)) explorer.learn(trial);
  }
  return true;
}
