import type { Outline, Runner } from '../../languages/running';
import { FreshValues } from '../inputs/fresh-values';
import { Random } from '../inputs/random';
import { replayOf } from '../plans';
import { tryPlans } from './explore';
import type { Explorer } from './explorer';

const batchSize = 50;

/** Tries values that no offer lists, near the runs that got somewhere new. It pays where runs are cheap. */
export async function wander(runner: Runner, explorer: Explorer, outline: Outline, mostRuns: number): Promise<void> {
  const random = new Random(explorer.trials[0]?.plan.seed ?? 0);
  const fresh = new FreshValues(outline.literals, random);
  const routes = new Map(explorer.trials.map((trial) => [trial.observation.completed.join(), trial]));
  for (let left = mostRuns; left > 0 && explorer.unreached.length > 0; ) {
    const leads = [...routes.values()].filter(
      ({ observation }) => observation.choices.length > 0 && observation.outcome !== 'timed-out',
    );
    const plans = Array.from({ length: batchSize }).flatMap(() => {
      const lead = random.pick(leads, ({ observation }) => 1 + observation.completed.length);
      if (!lead) return [];
      const plan = replayOf(lead);
      const share = random.pick([0.3, 0.6, 1]) ?? 1;
      fresh.restyle();
      for (const { key, value, options } of lead.observation.choices) {
        if (random.next() >= share) continue;
        plan.values[key] = (options && random.next() < 0.3 && random.pick(options)) || fresh.like(value);
      }
      return { ...plan, prefer: 'weighted' as const, seed: random.below(2 ** 31), detailed: false };
    });
    if (plans.length === 0) break;
    for (const trial of await tryPlans(runner, plans)) {
      const { completed, outcome } = trial.observation;
      explorer.learn(trial);
      routes.set(completed.join(), trial);
      left -= ['timed-out', 'out-of-memory', 'crashed', 'recursion'].includes(outcome) ? batchSize : 1;
    }
  }
}
