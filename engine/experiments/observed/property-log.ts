import type { Snapshot } from '../../languages/observations';
import type { RunPlan, ValuePlan } from '../../languages/value-plans';
import { CallLog } from '../assertions/call-log';
import type { MadeCall } from '../assertions/made-call';
import { observingBudget } from '../thresholds';
import type { Candidate, Sort } from './properties';

export interface Held extends Candidate {
  /** Its place among the conditions that the probe was given. */
  at: number;
  calls: number;
}

const sortsOfPlans: Record<string, Sort[]> = {
  int: ['number'],
  float: ['number'],
  str: ['text'],
  tuple: ['sequence'],
  list: ['sequence', 'container'],
  dict: ['container'],
  set: ['container'],
};

/** Tries properties on every call of a search. One that a call has broken is no longer evaluated. */
export class PropertyLog extends CallLog {
  /** In the order of the watch's conditions. */
  candidates: Candidate[] = [];
  /** Whether a call is one that the function is meant for. */
  counts: (made: MadeCall) => boolean = () => true;
  private readonly verdicts = new Map<MadeCall, Map<number, boolean>>();

  /** Those that no call broke, and that enough different calls bore out. */
  held(): Held[] {
    const judged = this.calls.filter((made) => this.verdicts.has(made) && this.counts(made));
    const results = judged.map(resultOf);
    const isVaried = new Set(results.map((each) => JSON.stringify(each))).size >= observingBudget.distinctResults;
    const held = this.unbroken().flatMap((at): Held[] => {
      const candidate = this.candidates[at] as Candidate;
      const { limit, leastElements = 0, condition } = candidate;
      const telling = judged.filter((made) => {
        const result = resultOf(made);
        return (
          this.verdicts.get(made)?.get(at) && (typeof result === 'object' ? result.entries.length : 0) >= leastElements
        );
      });
      const isTight = limit === undefined || judged.filter((made) => this.liesOn(made, limit)).length > 1;
      const isBorneOut =
        telling.length >= observingBudget.callsOfProperty && (isVaried || condition.node === 'unchanged');
      return isTight && isBorneOut
        ? [{ ...candidate, at, calls: judged.filter((made) => this.verdicts.get(made)?.get(at)).length }]
        : [];
    });
    return held.filter(({ family }, at) => held.findIndex((each) => each.family === family) === at);
  }

  protected override async run(plans: RunPlan[]): Promise<MadeCall[]> {
    const asked = this.unbroken();
    const calls = await super.run(plans.map((plan) => (plan.surveys ? plan : { ...plan, asked })));
    for (const made of calls) {
      if (made.ending !== 'returned' || made.isInvented || made.plan.asked !== asked) continue;
      const holds = (at: number, place: number) => made.asserted.after[place] === true && this.suits(at, made);
      // A call that leaves an argument out says nothing of a property that names it.
      const isAbout = (at: number) =>
        Object.keys(this.candidates[at]?.needs ?? {}).every((name) => !name || !this.isLeftOut(made, name));
      this.verdicts.set(made, new Map(asked.flatMap((at, place) => (isAbout(at) ? [[at, holds(at, place)]] : []))));
    }
    return calls;
  }

  /** What counts is settled only as the search goes on, so it is asked anew each time. */
  private unbroken(): number[] {
    const open = new Set(this.candidates.keys());
    for (const [made, verdicts] of this.verdicts) {
      const broken = [...open].filter((at) => verdicts.get(at) === false);
      if (broken.length > 0 && this.counts(made)) for (const at of broken) open.delete(at);
    }
    return [...open];
  }

  /** Two empty things are alike by accident, so a parameter counts only where it is more. */
  private liesOn(made: MadeCall, limit: number | string): boolean {
    const result = resultOf(made);
    const measure =
      typeof result === 'object'
        ? result.entries.length
        : sortOf(result) === 'text'
          ? result.replace(/\\./g, '_').length - 2
          : Number(result);
    if (typeof limit === 'number') return sortOf(result) === 'number' && measure === limit;
    const plan = this.planOf(made, limit);
    const given =
      plan &&
      ('length' in plan
        ? plan.length
        : 'value' in plan && (typeof plan.value === 'string' ? plan.value.length : plan.value));
    return measure !== 0 && measure === given;
  }

  private isLeftOut(made: MadeCall, name: string): boolean {
    const hasDefault = this.watch.target.parameters.some(
      (each) => each.name === name && each.defaultValue !== undefined,
    );
    const plan = this.planOf(made, name);
    return hasDefault && (!plan || (plan.kind === 'none' && this.watch.hasUndefined));
  }

  private planOf({ inputs }: MadeCall, name: string): ValuePlan | undefined {
    return inputs.get(name)?.find(({ key }) => key === this.keys.get(name))?.value;
  }

  /** A language may well compare a text with a number, and that says nothing. */
  private suits(at: number, made: MadeCall): boolean {
    return Object.entries(this.candidates[at]?.needs ?? {}).every(([name, sort]) => {
      const plan = this.planOf(made, name);
      return name ? sortsOfPlans[plan?.kind ?? '']?.includes(sort) : sortOf(resultOf(made)) === sort;
    });
  }
}

const resultOf = ({ observation }: MadeCall): Snapshot => observation.details?.state?.result ?? '';

function sortOf(result: Snapshot): Sort | undefined {
  if (typeof result === 'object') return result.shape === 'sequence' ? 'sequence' : result.shape && 'container';
  return /^-?\d/.test(result) ? 'number' : /^["'`]/.test(result) ? 'text' : undefined;
}
