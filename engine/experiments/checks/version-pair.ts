import type { Choice, Observation } from '../../languages/observations';
import type { Loaded, Runner, Slot } from '../../languages/running';
import type { Offers, RunPlan } from '../../languages/value-plans';
import type { Difference } from '../../reports/check';
import { typesPointedTo } from '../inputs/plausible-offers';
import { isDerived, subjectOf, ValueTree } from '../inputs/value-tree';
import type { Trial } from '../plans';
import { patience } from '../thresholds';
import { finished, firstDifference } from './differences';
import { mayEndApart, startsApart } from './inner-state';
import { tryPairs } from './pairs';

export type Side = 0 | 1;

/** One plan on both versions. */
export interface PairedRun {
  old: Trial;
  new: Trial;
  /** Whether the inputs are ones that the code is meant for. Only then does a `difference` count. */
  fits: boolean;
  difference: Difference | undefined;
}

/** Two loaded versions of a function, the old one first, and the rules by which their runs are judged. */
export class VersionPair {
  private readonly slots: Map<string, Slot>;
  /** Later calls are dear, and show nothing for as long as the versions leave the same private state. */
  private hasEndedApart = false;

  constructor(
    readonly runner: Runner,
    readonly loaded: Loaded,
    readonly offers: Offers,
    private readonly isSharedGlobal: (name: string) => boolean,
    /** On each side, the functions to call in turn. With none, its target. */
    readonly calls: [number[], number[]] = [[], []],
  ) {
    this.slots = new Map(loaded.slots.map((slot) => [slot.name, slot]));
  }

  slot(name: string): Slot | undefined {
    return this.slots.get(name);
  }

  /** The stand-ins of a paired run whose uses point to a plain type. A difference that rests on one may be unreal. */
  doubtfulStandIns(pairedRun: PairedRun): Choice[] {
    return choicesOf(pairedRun).filter(
      ({ slot, value }) => value.kind === 'object' && typesPointedTo(this.slot(slot)).length > 0,
    );
  }

  /** The leader settles the values that the plans leave open. */
  async run(plans: RunPlan[], leader: Side = 0): Promise<PairedRun[]> {
    // Each side's batch starts clean and makes the same runs, so whatever lingers is alike on both.
    const batch = plans.map((plan) => ({ ...plan, batched: true, skipsLaterCalls: !this.hasEndedApart }));
    const pairs = await tryPairs(this.runner, batch, [leader, 1 - leader], this.calls);
    if (!this.hasEndedApart && pairs.some(([first, second]) => mayEndApart(first.observation, second.observation))) {
      this.hasEndedApart = true;
      return this.run(plans, leader);
    }
    return pairs.map(([first, second]) => (leader === 0 ? this.judge(first, second) : this.judge(second, first)));
  }

  /** Whether each version does just the same when it is run again. */
  async isRepeatable(pairedRun: PairedRun): Promise<boolean> {
    const again = await this.runner.run(
      [pairedRun.old, pairedRun.new].map(({ plan }) => ({ ...plan, batched: false })),
    );
    return [pairedRun.old, pairedRun.new].every(({ observation }, side) => {
      const repeat = again[side];
      return repeat && (finished(repeat) || finished(observation) ? !this.difference(observation, repeat) : true);
    });
  }

  private difference(old: Observation, now: Observation): Difference | undefined {
    return firstDifference(old, now, this.isSharedGlobal);
  }

  private judge(old: Trial, now: Trial): PairedRun {
    const [before, after] = [old.observation, now.observation];
    const difference = finished(before) || finished(after) ? this.difference(before, after) : undefined;
    const fits = this.fits(before, after) && !(difference && this.isUnreal(difference, before, after));
    return { old, new: now, fits, difference };
  }

  private isUnreal({ aspect }: Difference, old: Observation, now: Observation): boolean {
    // A loop that counts up to a huge number is long, not endless.
    const isHuge = ({ value }: Choice) =>
      (value.kind === 'int' || value.kind === 'float') && Math.abs(value.value) > patience.longRun.steps;
    if ((aspect === 'termination' && old.choices.some(isHuge)) || startsApart(old, now)) return true;
    return this.isSymbolic(old, now);
  }

  private fits(old: Observation, now: Observation): boolean {
    if ((isFailure(old) && isFailure(now)) || old.outcome === 'completed' || now.outcome === 'completed') return false;
    if (now.exception?.origin === 'stand-in' || old.exception?.origin === 'stand-in') return false;
    if (old.exception?.origin !== 'misfit') return true;
    // The old code could not take a value of this type. That is a finding only if some version expects the type.
    return old.choices.some(({ slot, value: { kind } }) => {
      const { tested = [], values = [], declared = [] } = this.slot(slot) ?? {};
      const expectsNone = values.some((each) => each.kind === 'none') || declared.some(isNoneType);
      const isExpected = kind === 'none' ? expectsNone : tested.some((type) => type === kind);
      return isExpected && old.advice?.blamed.includes(kind);
    });
  }

  /** Arithmetic on a stand-in only spells out the formula, and two formulas may be equal. Real values must decide. */
  private isSymbolic(old: Observation, now: Observation): boolean {
    const [before = [], after = []] = [old, now].map(({ choices }) => {
      const tree = choices.some(isDerived) ? new ValueTree(choices) : undefined;
      const ofPlainValues = choices.filter((each) => isDerived(each) && this.slot(subjectOf(each))?.fits.length);
      // A formula may go into another, and be asked about.
      return ofPlainValues.flatMap((each) => [each, ...(tree?.below(each.key) ?? [])]);
    });
    const keys = (choices: Observation['choices']) => choices.map(({ key }) => key).sort();
    return JSON.stringify(keys(before)) !== JSON.stringify(keys(after));
  }
}

const isNoneType = (each: Slot['declared'][number]) => 'type' in each && each.type === 'none';

/** The run ended in a way that its code did not ask for. */
export const isFailure = (observation: Observation): boolean =>
  !finished(observation) ||
  (observation.exception !== undefined &&
    !observation.exception.deliberate &&
    observation.exception.origin !== 'intended');

export const isFinding = (pairedRun: PairedRun): pairedRun is Finding =>
  pairedRun.fits && pairedRun.difference !== undefined;
export type Finding = PairedRun & { difference: Difference };

/** A plan that holds every value and answer that either side had. */
export function settledPlan({ old, new: now }: PairedRun): RunPlan {
  const choices = [...now.observation.choices, ...old.observation.choices];
  return { ...old.plan, values: Object.fromEntries(choices.map(({ key, value }) => [key, value])) };
}

/** The choices of both sides, each once. */
export const choicesOf = ({ old, new: now }: PairedRun): Observation['choices'] => [
  ...new Map([...old.observation.choices, ...now.observation.choices].map((each) => [each.key, each])).values(),
];
