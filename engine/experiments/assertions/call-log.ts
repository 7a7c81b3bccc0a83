import { type Condition, isWritten } from '../../languages/oracle-tree';
import type { Loaded, Runner, Slot } from '../../languages/running';
import { questionKey } from '../../languages/value-paths';
import type { Offers, RunPlan } from '../../languages/value-plans';
import { offerOf } from '../inputs/mutate';
import { shrink, sizeOf } from '../inputs/shrink';
import { simplerValues } from '../inputs/simplify-plan';
import { ValueTree } from '../inputs/value-tree';
import { replayOf, type Trial } from '../plans';
import { tryPlans } from '../steering/explore';
import { patience, shrinkBudget } from '../thresholds';
import { placesIn } from './condition-clues';
import { type MadeCall, madeCall, spelt } from './made-call';
import type { Watch } from './watch';

/** By place: the key of each parameter's argument. One that is taken apart in its header has no name of its own. */
export function keysOf({ target }: Watch, { programs: [outline] }: Loaded): Map<string, string> {
  const keys = outline?.parameters ?? [];
  return new Map(target.parameters.map(({ name }, at) => [name, keys.includes(name) ? name : (keys[at] ?? name)]));
}

export const sizeOfCall = ({ inputs }: MadeCall): number =>
  [...inputs.values()].flat().reduce((sum, { value, options }) => sum + (options ? 1 : 2 + sizeOf(value)), 0);

/** Makes the calls of one loaded function, and keeps one of each. */
export class CallLog {
  readonly keys: Map<string, string>;
  /** The keys of the optional parameters that no condition names. Another value might turn the documented behaviour off. */
  readonly leftOut = new Set<string>();
  /** What holds in every call. */
  readonly fixed: RunPlan['values'] = {};
  private readonly made = new Map<string, MadeCall>();
  private readonly slots: Map<string, Slot>;

  constructor(
    readonly runner: Runner,
    readonly loaded: Loaded,
    readonly offers: Offers,
    readonly watch: Watch,
    private readonly signal?: AbortSignal,
  ) {
    this.keys = keysOf(watch, loaded);
    this.slots = new Map(loaded.slots.map((slot) => [slot.name, slot]));
    const named = placesIn(watch.conditions);
    // An assertion that someone wrote is about every call, and so is a search with none in view.
    const isAboutAll = watch.oracles.length === 0 || watch.oracles.some(isWritten);
    const known = [...this.keys.values()];
    for (const key of watch.isOverload ? (loaded.programs[0]?.parameters ?? []) : []) {
      if (known.includes(key)) continue;
      this.leftOut.add(key);
      this.fixed[key] = { kind: 'none' };
    }
    for (const { name, defaultValue, passing, mayBeLeftOut } of watch.target.parameters) {
      const key = this.keys.get(name) ?? name;
      if (isAboutAll && !named.has(name) && passing !== 'keyword-rest') continue;
      const isOptional = defaultValue !== undefined || mayBeLeftOut === true;
      if (isOptional) this.fixed[questionKey(key, 'omitted')] = { kind: 'bool', value: !named.has(name) };
      if (named.has(name) || !(isOptional || passing === 'keyword-rest')) continue;
      this.leftOut.add(key);
      this.fixed[key] = isOptional ? { kind: 'none' } : { kind: 'dict', keys: [] };
    }
  }

  get calls(): MadeCall[] {
    return [...this.made.values()];
  }

  slot(name: string): Slot | undefined {
    return this.slots.get(name);
  }

  async make(plans: RunPlan[]): Promise<MadeCall[]> {
    const calls = await this.run(plans.map((plan) => ({ ...plan, terse: true, batched: true })));
    for (const call of calls) {
      const key = [spelt(call), call.ending, call.isInvented && call.observation.completed].join();
      if (!this.made.has(key)) this.made.set(key, call);
    }
    return calls;
  }

  /** The simplest call that still shows the same. Only `places` change, and the steps that any input was taken through. */
  shrink(start: MadeCall, places: string[], shows: (made: MadeCall) => boolean): Promise<MadeCall> {
    const placeOf = (slot: string) => ({ slot: this.slot(slot), offer: offerOf(slot, this.offers) });
    return shrink(start, {
      simplify(best) {
        const named = places.flatMap((place) => best.inputs.get(place) ?? []);
        const open = best.observation.choices.filter((each) => each.options || named.includes(each));
        return simplerValues(replayOf(best), new ValueTree(open), placeOf);
      },
      attempt: async (candidates) => {
        const calls = await this.make(candidates.map((planned) => planned()));
        return calls.map((made) => (shows(made) ? made : undefined));
      },
      mostRuns: shrinkBudget.violation,
      batch: shrinkBudget.violationBatch,
    });
  }

  /** With nothing left over from other calls, on the module as its callers get it, and with its values in words. */
  async replay(made: MadeCall): Promise<MadeCall | undefined> {
    return (await this.replayAll([made]))[0];
  }

  replayAll(calls: Trial[], changes: Partial<RunPlan> = {}): Promise<MadeCall[]> {
    const how = { ...patience.replayedCall, terse: false, batched: false, asImported: true, ...changes };
    return this.run(calls.map((made) => ({ ...replayOf(made), ...how })));
  }

  /** Null if the condition could not be evaluated. */
  truthOf({ asserted }: MadeCall, condition: Condition, when: 'before' | 'after' | 'untouched'): boolean | null {
    return asserted[when][this.watch[when === 'before' ? when : 'after'].indexOf(condition)] ?? null;
  }

  protected async run(plans: RunPlan[]): Promise<MadeCall[]> {
    this.signal?.throwIfAborted();
    const whole = plans.map((plan) => ({
      ...plan,
      values: { ...plan.values, ...this.fixed },
      constructs: true,
      detailed: true,
      skipsLaterCalls: true,
    }));
    return (await tryPlans(this.runner, whole)).map((trial) => madeCall(trial, this.keys));
  }
}
