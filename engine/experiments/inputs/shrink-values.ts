import type { Choice } from '../../languages/observations';
import type { RunPlan, ValuePlan } from '../../languages/value-plans';
import { type Contest, choicesOf, type Finding, isFailure, isFinding, settledPlan } from '../checks/contest';
import { offerOf } from './mutate';
import { isEnumerated } from './plausible-offers';
import { withoutConclusions } from './variations';

const mostRuns = 120;
/** A run that does not end takes as long as this many others. */
const costOfHanging = 8;

/** Simplifies one value at a time, for as long as the two versions still differ in the same way. */
export async function shrinkValues(contest: Contest, found: Finding): Promise<Finding> {
  let best = found;
  let budget = mostRuns;
  const tried = new Set<string>();
  const keepsItsPoint = ({ difference, old }: Finding) =>
    difference.aspect === found.difference.aspect && isFailure(old.observation) === isFailure(found.old.observation);
  while (budget > 0) {
    const plan = settledPlan(best);
    const choices = choicesOf(best);
    const next = choices
      .flatMap((choice) => simplifications(contest, choice, plan.values).map((change) => ({ choice, change })))
      .map(({ choice, change }) => ({ change, name: JSON.stringify([choice.value, change]) }))
      .find(({ name }) => !tried.has(name));
    if (!next) break;
    tried.add(next.name);
    const values = withoutConclusions({ ...plan.values, ...next.change }, choices);
    const [bout] = await contest.run([{ ...plan, values }]);
    budget -= found.difference.aspect === 'termination' ? costOfHanging : 1;
    if (bout && isFinding(bout) && keepsItsPoint(bout)) best = bout;
  }
  return best;
}

function simplifications(contest: Contest, choice: Choice, values: RunPlan['values']): RunPlan['values'][] {
  const { key, slot, value, options } = choice;
  if (options) return [];
  if (isEnumerated(contest.slot(slot)) || slot.endsWith('<derived>')) return [];
  const usual = offerOf(slot, contest.offers)?.likeliest;
  const simpler = value.kind === 'raise' && usual ? [usual] : [...plainerThan(contest, choice), ...smallerThan(value)];
  const changes = simpler.map((each) => ({ [key]: each }));
  if (!('length' in value) || value.kind === 'tuple') return changes;
  const positions = Array.from({ length: Math.min(8, Math.max(0, value.length - 1)) }, (_, at) => at);
  return [
    ...changes,
    ...positions.map((at) => ({ ...movedUp(values, key, at), [key]: { ...value, length: value.length - 1 } })),
  ];
}

/** Where no type is declared, 0 or empty text is the likelier way for a value to be falsy. */
function plainerThan(contest: Contest, { slot, value }: Choice): ValuePlan[] {
  const { declared = [], suggested = [] } = contest.slot(slot) ?? {};
  const isEmpty = 'length' in value && value.length === 0 && suggested.length === 0;
  const isBlank = isEmpty || value.kind === 'none' || (value.kind === 'bool' && !value.value);
  if (!isBlank || declared.length > 0) return [];
  const likelier = offerOf(slot, contest.offers)?.candidates.find(({ value }) => ['int', 'str'].includes(value.kind));
  if (!likelier) return [];
  return [likelier.value.kind === 'int' ? { kind: 'int', value: 0 } : { kind: 'str', value: '' }];
}

function smallerThan(value: ValuePlan): ValuePlan[] {
  // An everyday value makes a better witness than an odd one.
  if (value.kind === 'literal') return [value.text === 'null' ? { kind: 'none' } : { kind: 'int', value: 0 }];
  if (value.kind === 'int' || value.kind === 'float') {
    const { value: number } = value;
    const sign = Math.sign(number);
    const nearer = [0, 1, sign, Math.abs(number), Math.trunc(number / 2), Math.trunc(number), number - sign];
    const sizeOf = (each: number) => Math.abs(each) + (each < 0 ? 0.5 : 0);
    return [...new Set(nearer)]
      .filter((each) => sizeOf(each) < sizeOf(number))
      .map((each) => ({ ...value, value: each }));
  }
  if (value.kind === 'str' || value.kind === 'bytes') {
    const letters = [...value.value];
    if (letters.length <= 1) return [];
    const half = letters.length >> 1;
    const shorter = [['a'], letters.slice(0, half), letters.slice(half)];
    if (letters.length <= 12) shorter.push(...letters.map((_, at) => letters.toSpliced(at, 1)));
    return shorter.map((each) => ({ ...value, value: each.join('') }));
  }
  if (value.kind === 'dict') {
    const fewer = value.keys.map((_, at): ValuePlan => ({ ...value, keys: value.keys.toSpliced(at, 1) }));
    return value.moreKeys ? [{ ...value, moreKeys: value.moreKeys - 1 }, ...fewer] : fewer;
  }
  if (!('length' in value)) return [];
  const lengths = new Set([0, value.length >> 1, value.length - 1]);
  return [...lengths].filter((length) => length >= 0 && length < value.length).map((length) => ({ ...value, length }));
}

/** The values of a collection's elements, and of their parts, once the element at `removed` has gone. */
function movedUp(values: RunPlan['values'], key: string, removed: number): RunPlan['values'] {
  const moved = Object.entries(values).flatMap(([name, value]) => {
    const [, position, rest] = (name.startsWith(key) && /^\[(\d+)\](.*)$/s.exec(name.slice(key.length))) || [];
    return Number(position) > removed ? [[`${key}[${Number(position) - 1}]${rest}`, value]] : [];
  });
  return Object.fromEntries(moved);
}
