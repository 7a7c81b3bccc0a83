import type { Choice } from '../../../../engine/languages/observations';
import type { RunPlan, ValuePlan } from '../../../../engine/languages/value-plans';
import type { Loaded } from '../load';
import type { Slot } from '../slots/slots';
import type { Program } from '../source/program';
import { type Drawer, draw } from './draw';
import { paths, questionKey } from './paths';

export const yes: ValuePlan = { kind: 'bool', value: true };
export const no: ValuePlan = { kind: 'bool', value: false };
const mostChoices = 3000;

interface Choosing extends Drawer {
  readonly plan: RunPlan;
  readonly program: Program;
  readonly loaded: Loaded;
  readonly choices: Map<string, Choice>;
  isUnsure: boolean;
  line(): number;
  stop(ending: { reason: string; limit: 'steps' }): never;
}

/** Settles each open value and question of a run, by its plan or else by a draw, and records the choice. */
export class Chooser {
  constructor(private readonly world: Choosing) {}

  choose(key: string, slot: Slot, usual?: ValuePlan): ValuePlan {
    const made = this.world.choices.get(key);
    if (made) return made.value;
    const planned = [own(this.world.plan.values, key), own(this.world.plan.slots, slot.name)].find(
      (each) => each && (slot.admits(each) || this.isLax(key)),
    );
    if (this.world.program.asserts && this.world.program.source.isTypeScript)
      this.world.isUnsure ||= slot.isUnsure(/^(?!this\b).*[.<]/.test(key));
    const value = planned ?? draw(this.world, key, slot, usual);
    // The part of a type that no code mentions only has to be there.
    if (!slot.variants || Object.hasOwn(this.world.loaded.offers, slot.name))
      this.record({ key, slot: slot.name, value, line: this.world.line(), isPromised: slot.isPromised || undefined });
    return value;
  }

  /** Settles a question about a value, for the rest of the run. The first option is the usual answer. */
  ask(subject: string, slot: Slot, question: string, options: ValuePlan[] = [yes, no]): unknown {
    const [key, name] = [questionKey(subject, question, slot.name), `${slot.name}?${question}`];
    const isOption = (plan: ValuePlan | undefined) =>
      plan && options.some((each) => JSON.stringify(each) === JSON.stringify(plan));
    const drawn =
      options[this.world.plan.prefer === 'weighted' ? Math.floor(this.world.chance(key) * options.length) : 0] ?? no;
    const value =
      this.world.choices.get(key)?.value ??
      [own(this.world.plan.values, key), own(this.world.plan.slots, name)].find(isOption) ??
      drawn;
    if (!this.world.choices.has(key)) this.record({ key, slot: name, value, line: this.world.line(), options });
    return 'value' in value ? value.value : undefined;
  }

  /** As `ask`, where each version may have other options. What the plan says holds even so. */
  decide(subject: string, options: ValuePlan[], usual?: ValuePlan): ValuePlan {
    const key = questionKey(subject, 'is', subject);
    const drawn = usual ?? options[Math.floor(this.world.chance(key) * options.length)] ?? no;
    const value = this.world.choices.get(key)?.value ?? own(this.world.plan.values, key) ?? drawn;
    if (!this.world.choices.has(key)) this.record({ key, slot: key, value, line: this.world.line(), options });
    return value;
  }

  pick(subject: string, slot: Slot, question: string, numbers: number[]): number {
    return Number(
      this.ask(
        subject,
        slot,
        question,
        [...new Set(numbers)].map((value) => ({ kind: 'int', value })),
      ),
    );
  }

  private isLax(key: string): boolean {
    return this.world.program.asserts?.lax.some((name) => key === name || key.startsWith(`${name}[`)) ?? false;
  }

  private record(choice: Choice): void {
    if (this.world.choices.size >= Math.min(this.world.plan.steps / 20, mostChoices))
      this.world.stop({ reason: 'it kept asking for invented values without ending', limit: 'steps' });
    this.world.choices.set(choice.key, { ...choice, path: paths.get(choice.key) });
  }
}

const own = <T>(table: Record<string, T>, key: string): T | undefined =>
  Object.hasOwn(table, key) ? table[key] : undefined;
