import type { Choice } from '../../languages/observations';
import type { Offers, RunPlan, ValuePlan } from '../../languages/value-plans';
import type { Trial } from '../plans';
import type { Obstacle } from '../steering/obstacles';
import { standIn } from './examples';
import type { Random } from './random';
import { subjectOf, ValueTree } from './value-tree';

/** Changes a few of the choices that bear on an obstacle. Undefined if none of the run's choices do. */
export function mutate(trial: Trial, obstacle: Obstacle, offers: Offers, random: Random): RunPlan | undefined {
  const { plan, observation } = trial;
  const advice = obstacle.kind === 'error' ? observation.advice : undefined;
  const tree = new ValueTree(observation.choices);
  const suspects = observation.choices
    .map((choice) => {
      const blame = advice?.blamed.includes(choice.value.kind) && !choice.options ? 4 : 1;
      return { choice, weight: blame * relevance(choice, tree, obstacle) * freedom(choice, obstacle, offers) };
    })
    .filter(({ weight }) => weight > 0);
  const changed = { ...plan, values: { ...plan.values }, slots: { ...plan.slots }, detailed: false };
  const count = random.pick([1, 2, 3], (each) => 1 / each ** 2) ?? 1;
  for (let turn = 0; turn < count; turn++) {
    const choice = random.pick(suspects, ({ weight }) => weight)?.choice;
    if (!choice) return undefined;
    const value = replacement(choice, obstacle, advice?.wanted ?? [], offers, random);
    if (!value) continue;
    // A change to the slot outlasts changes to the arguments in the key; one to the key lets two values differ.
    const sharers = observation.choices.filter(({ slot }) => slot === choice.slot);
    if (sharers.length > 1 && random.next() < 0.5) changed.values[choice.key] = value;
    else {
      changed.slots[choice.slot] = value;
      for (const { key } of sharers) delete changed.values[key];
    }
  }
  return changed;
}

/** Elements and questions count for the slot that they belong to. */
function relevance(choice: Choice, tree: ValueTree, { statements }: Obstacle): number {
  const { line, options } = choice;
  const [subject, whole] = [subjectOf(choice), subjectOf(tree.wholeOf(choice))];
  return statements.slice(0, 8).reduce((best, statement, rank) => {
    const direct = statement.slots.indexOf(subject);
    const bySlot = direct >= 0 ? 1 / (1 + direct / 3) : statement.slots.includes(whole) ? 0.3 : 0;
    const isHere = (options || !statement.condition) && statement.line <= line && line <= statement.endLine;
    const byLine = isHere ? (options ? 2 : 0.3) : 0;
    return Math.max(best, (bySlot + byLine) / (1 + rank) ** 2);
  }, 0);
}

/** A value that can only be a stand-in, such as one that is called, is rarely worth changing. */
function freedom({ slot, options, value }: Choice, { kind }: Obstacle, offers: Offers): number {
  if (options) return options.length > 1 ? 1 : 0;
  const candidates = offerOf(slot, offers)?.candidates ?? [];
  if (kind === 'handler' && candidates.some((each) => each.value.kind === 'raise')) return 4;
  return candidates.length > 1 || value.kind !== 'object' ? 1 : kind === 'error' ? 0.05 : 0;
}

function replacement(
  choice: Choice,
  { kind, statements }: Obstacle,
  wanted: ValuePlan[],
  offers: Offers,
  random: Random,
): ValuePlan | undefined {
  const current = JSON.stringify(choice.value);
  const isNew = (value: ValuePlan) => JSON.stringify(value) !== current;
  if (choice.options) return random.pick(choice.options.filter(isNew));
  const candidates = (offerOf(choice.slot, offers)?.candidates ?? []).filter(({ value }) => isNew(value));
  // An error's advice is followed only where the offer has something of that kind, so annotations still hold.
  const kinds = new Set([choice.value.kind, ...candidates.map(({ value }) => value.kind)]);
  const allowsAny = kinds.has('object');
  const repairs = [...(allowsAny ? [standIn] : []), ...wanted.filter((each) => allowsAny || kinds.has(each.kind))];
  const repair = random.pick(repairs.filter(isNew), (value) => (value === standIn ? 2 : 1));
  if (repair && random.next() < (kind === 'error' ? 0.65 : 0.2)) return repair;
  const raising = kind === 'handler' ? 20 : kind === 'error' ? 0 : 1;
  // The root evens the weights out, since the usual values have been tried already.
  const appealOf = (value: ValuePlan) =>
    value.kind === 'raise' ? raising : isNamedIn(statements[0]?.condition, value) ? 12 : 1;
  return random.pick(candidates, ({ value, weight }) => Math.sqrt(weight) * appealOf(value))?.value;
}

/** Whether a condition spells the value out, or a number next to it. */
function isNamedIn(condition: string | undefined, value: ValuePlan): boolean {
  if (!condition) return false;
  if (value.kind === 'none') return /\b(None|undefined|null)\b/.test(condition);
  if (value.kind === 'reference' || value.kind === 'instance')
    return condition.includes('name' in value ? value.name : value.type);
  if (value.kind === 'str')
    return [...condition.matchAll(/(['"`])(.+?)\1/g)].some(([, , text = '']) => value.value.includes(text));
  const size =
    'length' in value
      ? value.length
      : value.kind === 'int' || value.kind === 'float'
        ? Math.abs(value.value)
        : undefined;
  return (
    size !== undefined && (condition.match(/\b\d+(\.\d+)?/g) ?? []).some((each) => Math.abs(Number(each) - size) <= 1)
  );
}

/** As the probe finds it. */
export const offerOf = (slot: string, offers: Offers) =>
  [slot, `*${slot.slice(slot.lastIndexOf('<'))}`, '*']
    .map((name) => (Object.hasOwn(offers, name) ? offers[name] : undefined))
    .find(Boolean);
