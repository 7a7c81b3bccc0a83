import type { Choice } from '../../languages/observations';
import { elementKey, type Step } from '../../languages/value-paths';
import type { RunPlan } from '../../languages/value-plans';

type Values = RunPlan['values'];

/** Whether a choice is one of the contents of a collection, all of which share a slot. */
export const isContent = ({ path }: Choice): boolean =>
  path?.step.kind === 'element' || path?.step.kind === 'entry' || path?.step.kind === 'key';

/** The slot of the stand-in that a question or an operator was about, or else the choice's own. */
export const subjectOf = ({ path, slot }: Choice): string => (path && 'slot' in path.step ? path.step.slot : slot);

export const isDerived = ({ path }: Choice): boolean => path?.step.kind === 'derived';

/** The values of one run, each under its owner. An owner that no plan decides, such as a module, has no node. */
export class ValueTree {
  private readonly byKey = new Map<string, Choice>();
  private readonly byOwner = new Map<string, Choice[]>();

  constructor(readonly choices: Choice[]) {
    for (const choice of choices) {
      this.byKey.set(choice.key, choice);
      if (!choice.path) continue;
      const siblings = this.byOwner.get(choice.path.owner) ?? [];
      this.byOwner.set(choice.path.owner, siblings);
      siblings.push(choice);
    }
  }

  at(key: string): Choice | undefined {
    return this.byKey.get(key);
  }

  ownerOf({ path }: Choice): Choice | undefined {
    return path && this.byKey.get(path.owner);
  }

  partsOf(key: string, kind?: Step['kind']): Choice[] {
    return (this.byOwner.get(key) ?? []).filter(({ path }) => !kind || path?.step.kind === kind);
  }

  /** Its parts, and theirs. */
  below(key: string): Choice[] {
    const found = new Set(this.partsOf(key));
    for (const each of found) for (const part of this.partsOf(each.key)) found.add(part);
    return [...found];
  }

  /** A value with all that it is made of, also the arguments and the calls that made an object of it. */
  within(key: string): Choice[] {
    return this.choices.filter((each) => each.key.startsWith(key) && !/^[\p{L}\d_$]/u.test(each.key.slice(key.length)));
  }

  /** The outermost collection that holds a value, or the stand-in that an answer is about. */
  wholeOf(choice: Choice): Choice {
    const owner = (isContent(choice) || choice.path?.step.kind === 'question') && this.ownerOf(choice);
    return owner ? this.wholeOf(owner) : choice;
  }

  /** What makes `to` hold copies of the elements of `from` at these places, with all that lies in them. */
  elementsAs(to: string, from: string, places: number[]): Values {
    const copies = places.flatMap((place, index) => {
      const [source, target] = [elementKey(from, place), elementKey(to, index)];
      const element = this.at(source);
      // What an operator made is not named after its owner, and is worked out again.
      const inside = element ? [element, ...this.below(source)].filter(({ key }) => key.startsWith(source)) : [];
      return inside.map(({ key, value }) => [target + key.slice(source.length), value]);
    });
    return Object.fromEntries(copies);
  }

  /** Once one answer about a stand-in has changed, the others may contradict it, so they are asked again. */
  withoutConclusions(values: Values): Values {
    const questions = this.choices.filter(({ options }) => options);
    const isKept = ({ key, value }: Choice) => JSON.stringify(values[key]) === JSON.stringify(value);
    const reopened = new Set(questions.flatMap((each) => (isKept(each) ? [] : (each.path?.owner ?? []))));
    const stale = questions.filter((each) => each.path && isKept(each) && reopened.has(each.path.owner));
    const keys = new Set(stale.map(({ key }) => key));
    return Object.fromEntries(Object.entries(values).filter(([key]) => !keys.has(key)));
  }
}
