import type { Runner } from '../../languages/running';
import type { RunPlan } from '../../languages/value-plans';
import { replayOf, type Trial } from '../plans';
import { tryPlans } from '../steering/explore';

/**
 * Runs each plan on two of the loaded programs. The second side is given every value and answer that the first
 * settled on, so the two agree even where they ask their questions in another order or in other words.
 * `calls` are by program, since each numbers its own functions.
 */
export async function tryPairs(
  runner: Runner,
  plans: RunPlan[],
  [first, second] = [0, 1],
  calls: number[][] = [],
): Promise<[Trial, Trial][]> {
  const leading = await tryPlans(
    runner,
    plans.map((plan) => ({ ...plan, program: first, calls: calls[first] ?? [], detailed: true, clockStep: 0 })),
  );
  const following = await tryPlans(
    runner,
    leading.map((trial) => ({ ...replayOf(trial), program: second, calls: calls[second] ?? [] })),
  );
  return leading.flatMap((trial, index) => (following[index] ? [[trial, following[index]]] : []));
}
