import type { Choice } from '../../languages/observations';
import type { Slot } from '../../languages/running';
import type { Offer, RunPlan, ValuePlan } from '../../languages/value-plans';
import { isEnumerated } from './plausible-offers';
import { fewerThan, type Simplification, simplerThan } from './shrink';
import { isDerived, type ValueTree } from './value-tree';

type Values = RunPlan['values'];

/** Plans with one of a run's values simpler. The likeliest value of a slot is as simple as any. */
export function simplerValues(
  plan: RunPlan,
  tree: ValueTree,
  placeOf: (slot: string) => { slot?: Slot; offer?: Offer },
): Simplification<() => RunPlan>[] {
  return tree.choices.flatMap((choice) => {
    const { slot, offer } = placeOf(choice.slot);
    // A step of a scenario may be left out, and an object may be made in the usual way.
    const [first] = choice.options ?? [];
    if (
      (first?.kind === 'none' || first?.kind === 'instance') &&
      JSON.stringify(first) !== JSON.stringify(choice.value)
    )
      return [{ name: choice.key, to: () => ({ ...plan, values: { ...plan.values, [choice.key]: first } }) }];
    if (choice.options || isDerived(choice) || isEnumerated(slot)) return [];
    const whole = [...everydayFor(choice, slot, offer), ...(isUsual(choice, offer) ? [] : simplerThan(choice.value))];
    const changes = [...whole.map((value): Values => ({ [choice.key]: value })), ...withFewerParts(choice, tree)];
    return changes.map((change) => ({
      name: JSON.stringify([choice.value, change]),
      to: () => ({ ...plan, values: tree.withoutConclusions({ ...plan.values, ...change }) }),
    }));
  });
}

/** Plans with one thing fewer decided, which leaves it to the likeliest value. */
export function lessDecided(plan: RunPlan): Simplification<RunPlan>[] {
  const dropped = (['slots', 'values'] as const).flatMap((group) =>
    Object.keys(plan[group]).map((key) => {
      const { [key]: _dropped, ...rest } = plan[group];
      return { name: `${group} ${key}`, to: { ...plan, [group]: rest } };
    }),
  );
  const withoutCalls = plan.calls.length > 0 ? [{ name: 'calls', to: { ...plan, calls: [] } }] : [];
  // A lone change is the reason for the run.
  return [...withoutCalls, ...(dropped.length > 1 ? dropped : [])];
}

const isUsual = ({ value }: Choice, offer: Offer | undefined) =>
  JSON.stringify(value) === JSON.stringify(offer?.likeliest);

function everydayFor(choice: Choice, slot: Slot | undefined, offer: Offer | undefined): ValuePlan[] {
  const { value } = choice;
  const usual = offer && !isUsual(choice, offer) ? [offer.likeliest] : [];
  if (value.kind === 'raise') return usual;
  if (value.kind === 'literal')
    return value.text === 'null' ? [{ kind: 'none' }] : [1, 0].map((each) => ({ kind: 'int', value: each }));
  if (['int', 'float', 'str', 'bytes'].includes(value.kind)) return usual.filter(({ kind }) => kind === value.kind);
  // Where no type is declared, 0 or empty text is the likelier way for a value to be falsy.
  const isEmpty = 'length' in value && value.length === 0 && !slot?.suggested.length;
  const isBlank = isEmpty || value.kind === 'none' || (value.kind === 'bool' && !value.value);
  const likelier = offer?.candidates.find((each) => ['int', 'str'].includes(each.value.kind))?.value;
  if (!isBlank || slot?.declared.length || !likelier) return [];
  return [likelier.kind === 'int' ? { kind: 'int', value: 0 } : { kind: 'str', value: '' }];
}

/** The parts themselves are simplified in turns of their own. */
function withFewerParts({ key, value }: Choice, tree: ValueTree): Values[] {
  const named = value.kind === 'dict' ? value.keys : [];
  const count = 'length' in value ? value.length : value.kind === 'dict' ? named.length + (value.moreKeys ?? 0) : 0;
  return fewerThan(count).map((places) => {
    if ('length' in value) {
      const moved = value.kind === 'tuple' ? {} : tree.elementsAs(key, key, places);
      return { ...moved, [key]: { ...value, length: places.length } };
    }
    const keys = places.flatMap((place) => named[place] ?? []);
    return { [key]: { kind: 'dict', keys, moreKeys: places.length - keys.length } };
  });
}
