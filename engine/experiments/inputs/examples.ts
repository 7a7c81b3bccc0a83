import type { Slot } from '../../languages/running';
import type { PlainType, ValuePlan } from '../../languages/value-plans';
import type { ValueClass } from './prediction/value-classes';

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

const textsByName: [RegExp, string][] = [
  [/url|uri|link|href/i, 'https://example.com/page'],
  [/mail/i, 'ada@example.com'],
  [/encoding|charset/i, 'utf-8'],
  [/file|path/i, 'example.txt'],
  [/dir|folder/i, 'example'],
  [/version/i, '1.2.3'],
  [/date/i, '2024-01-15'],
  [/text|line|message|content|sentence/i, 'some example text'],
];

const numbersByName: [RegExp, number[]][] = [
  [/^status_?code$/i, [200, 404]],
  [/^port$/i, [8080]],
  [/^year$/i, [2024]],
  [/^age$/i, [30]],
];

/** Values of one type, in the order of `classesOfType`: the most ordinary first. Each entry lists its variants. */
export function examplesOf(type: PlainType, slot: Pick<Slot, 'name' | 'keys' | 'lengths'>): ValuePlan[][] {
  switch (type) {
    case 'none':
      return [[{ kind: type }]];
    case 'bool':
      return [[{ kind: type, value: true }], [{ kind: type, value: false }]];
    case 'int':
      return [[...numbersFor(slot.name), 2, 1, 3, 10, 100], [0], [-1, -5]].map((values) =>
        values.map((value) => ({ kind: type, value })),
      );
    case 'float':
      return [[2.5, 0.5], [0], [-1.5]].map((values) => values.map((value) => ({ kind: type, value })));
    case 'str':
    case 'bytes':
      return [[textFor(slot.name), 'Other Text', 'a'], ['']].map((values) =>
        values.map((value) => ({ kind: type, value })),
      );
    case 'dict':
      return [mappings(slot.keys), [{ kind: type, keys: [] }]];
    default: {
      const near = slot.lengths.flatMap((length) => [length + 1, length - 1]);
      const lengths = new Set([...slot.lengths, 2, 1, 3, ...near].filter((length) => length > 0));
      return [[...lengths].map((length) => ({ kind: type, length })), [{ kind: type, length: 0 }]];
    }
  }
}

const lastWord = (slot: string) => slot.match(/[A-Za-z]\w*/g)?.at(-1) ?? 'text';

const textFor = (slot: string) => textsByName.find(([pattern]) => pattern.test(lastWord(slot)))?.[1] ?? lastWord(slot);

const numbersFor = (slot: string) => numbersByName.find(([pattern]) => pattern.test(lastWord(slot)))?.[1] ?? [];

/** With every key that the code looks up, and then without each of them. */
function mappings(wanted: ValuePlan[]): ValuePlan[] {
  const keys = wanted.filter((key) => key.kind === 'str' || key.kind === 'int');
  if (keys.length === 0) return [1, 2].map((moreKeys) => ({ kind: 'dict', keys, moreKeys }));
  const lacking = keys.slice(0, 6).map((left) => keys.filter((key) => key !== left));
  return [keys, ...lacking].map((some) => ({ kind: 'dict', keys: some, ...(some.length === 0 && { moreKeys: 1 }) }));
}

/** A number that the code compares with matters on both sides. */
export const neighboursOf = (plan: ValuePlan): ValuePlan[] =>
  plan.kind === 'int' || plan.kind === 'float' ? [1, -1].map((step) => ({ ...plan, value: plan.value + step })) : [];
