import { questionKey } from '../../languages/value-paths';
import type { ValuePlan } from '../../languages/value-plans';
import { offerOf } from '../inputs/mutate';
import { typesPointedTo } from '../inputs/plausible-offers';
import { shrink } from '../inputs/shrink';
import { simplerValues } from '../inputs/simplify-plan';
import { ValueTree } from '../inputs/value-tree';
import { patience, shrinkBudget } from '../thresholds';
import {
  choicesOf,
  type Finding,
  isFailure,
  isFinding,
  type PairedRun,
  settledPlan,
  type VersionPair,
} from './version-pair';

type Confirmation =
  | { kind: 'witness'; witness: Finding }
  /** The difference came of how values are invented, or of a limit that a longer run, `instead`, did not meet. */
  | { kind: 'dismissed'; instead?: PairedRun }
  /** A version differs from itself. */
  | { kind: 'unstable' };

const mostReplacements = 8;

/** Turns a difference into a witness: plausible, shrunk, replayed, and absent when a version runs against itself. */
export async function confirm(versionPair: VersionPair, found: Finding): Promise<Confirmation> {
  // The side that ran first did not know what the second would settle.
  const [settled] = await versionPair.run([settledPlan(found)]);
  const plain = settled && isFinding(settled) && (await withPlainValues(versionPair, settled));
  if (!plain) return { kind: 'dismissed' };
  if (!(await versionPair.isRepeatable(plain))) return { kind: 'unstable' };
  const small = await shrinkValues(versionPair, plain);
  const isHanging = small.difference.aspect === 'termination';
  const [witness] = await versionPair.run([
    { ...settledPlan(small), terse: false, ...(isHanging && patience.longRun) },
  ]);
  if (!witness || !isFinding(witness)) return { kind: 'dismissed', instead: witness };
  return isHanging || (await versionPair.isRepeatable(witness)) ? { kind: 'witness', witness } : { kind: 'unstable' };
}

/** Simplifies one value at a time, for as long as the two versions still differ in the same way. */
function shrinkValues(versionPair: VersionPair, found: Finding): Promise<Finding> {
  const keepsItsPoint = ({ difference, old }: Finding) =>
    difference.aspect === found.difference.aspect && isFailure(old.observation) === isFailure(found.old.observation);
  const placeOf = (slot: string) => ({ slot: versionPair.slot(slot), offer: offerOf(slot, versionPair.offers) });
  return shrink(found, {
    simplify: (best) => simplerValues(settledPlan(best), new ValueTree(choicesOf(best)), placeOf),
    async attempt(candidates) {
      const pairedRuns = await versionPair.run(candidates.map((planned) => planned()));
      return pairedRuns.map((pairedRun) => (isFinding(pairedRun) && keepsItsPoint(pairedRun) ? pairedRun : undefined));
    },
    mostRuns: found.difference.aspect === 'termination' ? shrinkBudget.hangingWitness : shrinkBudget.witness,
  });
}

/**
 * A stand-in that is used as a list does not know that `append` and `+=` agree. So wherever the uses point to a plain
 * type, that type decides. The stand-in stays only if no plain value will run.
 */
async function withPlainValues(versionPair: VersionPair, found: Finding): Promise<Finding | undefined> {
  let best = found;
  const seen = new Set<string>();
  for (let turn = 0; turn < mostReplacements; turn++) {
    const choice = versionPair.doubtfulStandIns(best).find(({ key }) => !seen.has(key));
    if (!choice) break;
    seen.add(choice.key);
    const types = typesPointedTo(versionPair.slot(choice.slot));
    const plan = settledPlan(best);
    const offered = offerOf(choice.slot, versionPair.offers)?.candidates.map(({ value }) => value) ?? [];
    // A list of the stand-in's own length gets its elements too, and so takes its path.
    const length = plan.values[questionKey(choice.key, 'length')];
    const twin: ValuePlan[] = length?.kind === 'int' ? [{ kind: 'list', length: length.value }] : [];
    const plans = [...twin, ...offered]
      .filter((value) => types.some((type) => type === value.kind))
      .slice(0, 5 + twin.length)
      .map((value) => ({ ...plan, values: { ...plan.values, [choice.key]: value } }));
    const sound = (await versionPair.run(plans)).filter(({ fits, old }) => fits && !isFailure(old.observation));
    const kept = sound.find(isFinding);
    // A plain value that merely takes another path, as an empty one may, says nothing.
    const samePath = ({ old }: PairedRun) =>
      best.old.observation.completed.every((at) => old.observation.completed.includes(at));
    if (!kept && sound.some(samePath)) return undefined;
    best = kept ?? best;
    // Those that no plain value would run in place of may have failed only beside this one.
    if (kept) seen.clear();
  }
  return best;
}
