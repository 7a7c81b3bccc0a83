import type { RunPlan } from '../../languages/value-plans';
import { replayOf, type Trial } from '../plans';

/**
 * Puts the likeliest value back wherever the run does not need an odd one, so that what remains is what matters.
 * `holds` runs a plan and says whether it still shows what the trial did.
 */
export async function shrinkPlan(
  trial: Trial,
  holds: (plan: RunPlan) => Promise<boolean>,
  mostTries: number,
): Promise<RunPlan> {
  let plan: RunPlan = trial.plan.prefer === 'weighted' ? { ...replayOf(trial), prefer: 'likeliest' } : trial.plan;
  if (plan.calls.length > 0 && (await holds({ ...plan, calls: [] }))) plan = { ...plan, calls: [] };
  const changes = (['slots', 'values'] as const).flatMap((group) =>
    Object.keys(plan[group]).map((key) => ({ group, key })),
  );
  // A lone change is the reason for the run.
  if (changes.length < 2) return plan;
  for (const { group, key } of changes.slice(0, mostTries)) {
    const { [key]: _dropped, ...rest } = plan[group];
    const simpler = { ...plan, [group]: rest };
    if (await holds(simpler)) plan = simpler;
  }
  return plan;
}
