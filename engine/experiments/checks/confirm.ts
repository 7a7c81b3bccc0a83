import type { ValuePlan } from '../../languages/value-plans';
import { offerOf } from '../inputs/mutate';
import { typesPointedTo } from '../inputs/plausible-offers';
import { shrinkValues } from '../inputs/shrink-values';
import { type Bout, type Contest, type Finding, isFailure, isFinding, settledPlan } from './contest';

export type Confirmation =
  | { kind: 'witness'; witness: Finding }
  /** The difference came of how values are invented, or of a limit that a longer run, `instead`, did not meet. */
  | { kind: 'dismissed'; instead?: Bout }
  /** A version differs from itself. */
  | { kind: 'unstable' };

const patience = { steps: 1_000_000, seconds: 2 };
const mostReplacements = 8;

/** Turns a difference into a witness: plausible, shrunk, replayed, and absent when a version runs against itself. */
export async function confirm(contest: Contest, found: Finding): Promise<Confirmation> {
  // The side that ran first did not know what the second would settle.
  const [settled] = await contest.run([settledPlan(found)]);
  const plain = settled && isFinding(settled) && (await withPlainValues(contest, settled));
  if (!plain) return { kind: 'dismissed' };
  if (!(await contest.isRepeatable(plain))) return { kind: 'unstable' };
  const small = await shrinkValues(contest, plain);
  const isHanging = small.difference.aspect === 'termination';
  const [witness] = await contest.run([{ ...settledPlan(small), terse: false, ...(isHanging && patience) }]);
  if (!witness || !isFinding(witness)) return { kind: 'dismissed', instead: witness };
  return isHanging || (await contest.isRepeatable(witness)) ? { kind: 'witness', witness } : { kind: 'unstable' };
}

/**
 * A stand-in that is used as a list does not know that `append` and `+=` agree. So wherever the uses point to a plain
 * type, that type decides. The stand-in stays only if no plain value will run.
 */
async function withPlainValues(contest: Contest, found: Finding): Promise<Finding | undefined> {
  let best = found;
  const seen = new Set<string>();
  for (let turn = 0; turn < mostReplacements; turn++) {
    const choice = contest.doubtfulStandIns(best).find(({ key }) => !seen.has(key));
    if (!choice) break;
    seen.add(choice.key);
    const types = typesPointedTo(contest.slot(choice.slot));
    const plan = settledPlan(best);
    const offered = offerOf(choice.slot, contest.offers)?.candidates.map(({ value }) => value) ?? [];
    // A list of the stand-in's own length gets its elements too, and so takes its path.
    const length = plan.values[`${choice.key}?length`];
    const twin: ValuePlan[] = length?.kind === 'int' ? [{ kind: 'list', length: length.value }] : [];
    const plans = [...twin, ...offered]
      .filter((value) => types.some((type) => type === value.kind))
      .slice(0, 5 + twin.length)
      .map((value) => ({ ...plan, values: { ...plan.values, [choice.key]: value } }));
    const sound = (await contest.run(plans)).filter(({ fits, old }) => fits && !isFailure(old.observation));
    const kept = sound.find(isFinding);
    // A plain value that merely takes another path, as an empty one may, says nothing.
    const samePath = ({ old }: Bout) =>
      best.old.observation.completed.every((at) => old.observation.completed.includes(at));
    if (!kept && sound.some(samePath)) return undefined;
    best = kept ?? best;
    // Those that no plain value would run in place of may have failed only beside this one.
    if (kept) seen.clear();
  }
  return best;
}
