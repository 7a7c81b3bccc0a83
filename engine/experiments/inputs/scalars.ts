import type { ValuePlan } from '../../languages/value-plans';

/** The constants at which some code or condition may tip over. */
export interface Bounds {
  numbers: number[];
  texts: string[];
  lengths: number[];
}

const longestText = 300;
const longestSequence = 40;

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

/** Values that suit a place of this name, the most ordinary first. */
export function everydayScalars(kind: 'int' | 'float' | 'str' | 'bytes', name: string): ValuePlan[] {
  const word = name.match(/[A-Za-z]\w*/g)?.at(-1) ?? 'text';
  const suited = <T>(table: [RegExp, T][]) => table.find(([pattern]) => pattern.test(word))?.[1];
  if (kind === 'str' || kind === 'bytes')
    return distinct([suited(textsByName) ?? word, 'Other Text', 'a', '']).map((value) => ({ kind, value }));
  const values =
    kind === 'int' ? [...(suited(numbersByName) ?? []), 2, 1, 3, 10, 100, 0, -1, 4, 5, -5] : [2.5, 0.5, -1.5, 0];
  return distinct(values).map((value) => ({ kind, value }));
}

/** Values of the same kind as this one, on both sides of each bound. */
export function atBounds(value: ValuePlan, { numbers, texts, lengths }: Bounds): ValuePlan[] {
  switch (value.kind) {
    case 'int':
    case 'float': {
      const near = numbers.flatMap((each) =>
        value.kind === 'int' ? around(Math.round(each)) : [...around(each, 0.25), ...around(each)],
      );
      return distinct([1, 0, -1, 2, ...near, 3, 10, -5]).map((each) => ({ kind: value.kind, value: each }));
    }
    case 'str':
    case 'bytes': {
      const sized = lengthsNear(lengths, longestText).map((length) => 'a'.repeat(length));
      const holding = texts.slice(0, 3).flatMap((each) => [`${each}a`, `a${each}`, `a${each}b`]);
      const all = distinct(['', ' ', 'a', ...texts, ...sized, '12', 'Ab c', ...holding]);
      return all.map((each) => ({ kind: value.kind, value: each }));
    }
    case 'list':
    case 'tuple':
    case 'set':
      return distinct([0, 1, 2, 3, ...lengthsNear(lengths, longestSequence)]).map((length) => ({ ...value, length }));
    case 'dict':
      return [0, 1, 2].map((moreKeys) => ({ kind: 'dict', keys: [], moreKeys }));
    default:
      return [];
  }
}

/** A number that the code compares with matters on both sides. */
export const around = (centre: number, step = 1): number[] => [centre, centre + step, centre - step];

export const lengthsNear = (lengths: number[], longest: number): number[] =>
  distinct(lengths.flatMap((length) => around(length))).filter((length) => length <= longest);

const distinct = <T>(values: T[]): T[] => [...new Set(values)];
