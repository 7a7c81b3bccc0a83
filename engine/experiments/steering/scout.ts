import type { RunPlan } from '../../languages/value-plans';
import { isFailure, type Side, type VersionPair } from '../checks/version-pair';
import type { Trial } from '../plans';
import { searchBudget } from '../thresholds';
import type { ConditionGoals } from './conditions';
import { tryPlans } from './explore';
import { Explorer } from './explorer';

interface Scouting {
  targets: number[];
  base: RunPlan;
  known: Trial[];
  /** Given where the targets are ways of conditions. */
  conditions?: ConditionGoals;
  deadline: number;
}

const batchSize = 12;
const mostFound = 10;

/**
 * Looks for plans that get one version through statements which no sound run has reached. One side with no details is
 * far cheaper than a pair, so many more can be tried. `base` and `known` are that side's.
 */
export async function scout(
  versionPair: VersionPair,
  side: Side,
  { targets, base, known, conditions, deadline }: Scouting,
): Promise<RunPlan[]> {
  const outline = conditions?.outlineOf(side) ?? versionPair.loaded.programs[side];
  if (!outline) return [];
  const explorer = new Explorer({ outline, offers: versionPair.offers, targets, base, callsFunctions: false });
  // A run that fails afterwards shows nothing about a statement, so the search goes on to mend that failure.
  const discounted = ({ plan, observation }: Trial): Trial => ({
    plan,
    observation: isFailure(observation) ? { ...observation, failed: [...observation.failed, ...targets] } : observation,
  });
  for (const trial of known) explorer.learn(discounted(trial));
  const found: RunPlan[] = [];
  for (
    let runs = 0;
    runs < searchBudget.scoutingRuns && found.length < mostFound && performance.now() < deadline;
    runs += batchSize
  ) {
    const plans = explorer.propose(batchSize);
    if (plans.length === 0) break;
    for (const trial of await tryPlans(versionPair.runner, plans)) {
      const before = explorer.unreached.length;
      trial.observation.completed.push(...(conditions?.waysIn(side, trial.observation) ?? []));
      explorer.learn(discounted(trial));
      if (explorer.unreached.length < before) found.push(trial.plan);
    }
  }
  return found;
}
