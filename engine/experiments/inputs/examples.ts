import type { Slot } from '../../languages/running';
import type { PlainType, ValuePlan } from '../../languages/value-plans';
import type { ValueClass } from './prediction/value-classes';
import { around, everydayScalars, lengthsNear } from './scalars';

export const standIn: ValuePlan = { kind: 'object' };

export const classesOfType: Record<PlainType, ValueClass[]> = {
  none: ['none'],
  bool: ['true', 'false'],
  int: ['int-positive', 'int-zero', 'int-negative'],
  float: ['float-positive', 'float-zero', 'float-negative'],
  str: ['str-nonempty', 'str-empty'],
  bytes: [],
  list: ['list-nonempty', 'list-empty'],
  tuple: ['tuple-nonempty', 'tuple-empty'],
  set: ['set-nonempty', 'set-empty'],
  dict: ['dict-nonempty', 'dict-empty'],
};

/** Values of one type, in the order of `classesOfType`: the most ordinary first. Each entry lists its variants. */
export function examplesOf(type: PlainType, slot: Pick<Slot, 'name' | 'keys' | 'lengths'>): ValuePlan[][] {
  switch (type) {
    case 'none':
      return [[{ kind: type }]];
    case 'bool':
      return [[{ kind: type, value: true }], [{ kind: type, value: false }]];
    case 'int':
    case 'float': {
      const all = everydayScalars(type, slot.name);
      const signed = (sign: number) => all.filter((each) => 'value' in each && Math.sign(Number(each.value)) === sign);
      return type === 'int'
        ? [signed(1).slice(0, 6), signed(0), signed(-1)]
        : [signed(1).slice(0, 2), signed(0), signed(-1).slice(0, 1)];
    }
    case 'str':
    case 'bytes':
      return [everydayScalars(type, slot.name).slice(0, 3), [{ kind: type, value: '' }]];
    case 'dict':
      return [mappings(slot.keys), [{ kind: type, keys: [] }]];
    default: {
      const near = lengthsNear(slot.lengths, Infinity);
      const lengths = new Set([...slot.lengths, 2, 1, 3, ...near].filter((length) => length > 0));
      return [[...lengths].map((length) => ({ kind: type, length })), [{ kind: type, length: 0 }]];
    }
  }
}

/** With every key that the code looks up, and then without each of them. */
function mappings(wanted: ValuePlan[]): ValuePlan[] {
  const keys = wanted.filter((key) => key.kind === 'str' || key.kind === 'int');
  if (keys.length === 0) return [1, 2].map((moreKeys) => ({ kind: 'dict', keys, moreKeys }));
  const lacking = keys.slice(0, 6).map((left) => keys.filter((key) => key !== left));
  return [keys, ...lacking].map((some) => ({ kind: 'dict', keys: some, ...(some.length === 0 && { moreKeys: 1 }) }));
}

export const neighboursOf = (plan: ValuePlan): ValuePlan[] =>
  plan.kind === 'int' || plan.kind === 'float'
    ? around(plan.value)
        .slice(1)
        .map((value) => ({ ...plan, value }))
    : [];
