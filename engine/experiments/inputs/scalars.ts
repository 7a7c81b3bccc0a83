import type { Input, InputType } from '../../languages/call-inputs';
import type { ValuePlan } from '../../languages/value-plans';

/** What the code says of the values that matter in one place. */
export interface ScalarClues {
  /** What the place is called, if its ordinary value should suit that. Otherwise that is the plainest. */
  name?: string;
  numbers: number[];
  texts: string[];
  lengths: number[];
}

const widths: Record<string, number> = { byte: 8, short: 16, int: 32 };
const longestText = 300;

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

/** Values of a type with no parts: the ordinary one first, then those on both sides of each boundary. */
export function scalarsOf(type: InputType, { name, numbers, texts, lengths }: ScalarClues): Input[] {
  const word = name === undefined ? undefined : (name.match(/[A-Za-z]\w*/g)?.at(-1) ?? 'text');
  const suited = <T>(table: [RegExp, T][]) => table.find(([pattern]) => pattern.test(word ?? ''))?.[1];
  switch (type.kind) {
    case 'null':
      return [type];
    case 'boolean':
      return [true, false].map((value) => ({ kind: 'boolean', value }));
    case 'constant':
      return [constantInput(type.value)];
    case 'integer': {
      const named = word ? [...(suited(numbersByName) ?? []), 2, 1, 3, 10, 100] : [];
      const near = numbers.flatMap((value) => around(Math.round(value)));
      const limit = 2 ** ((widths[type.form.toLowerCase().replace('integer', 'int')] ?? 53) - 1);
      const values = distinct([...named, 1, 0, -1, 2, ...near, 3, 4, 5, 10, -5]);
      return values.flatMap((value) => (-limit <= value && value < limit ? { ...type, kind: 'integer', value } : []));
    }
    case 'real': {
      const near = numbers.flatMap((value) => [...around(value, 0.25), ...around(value)]);
      const values = distinct([...(word ? [2.5, 0.5, -1.5] : []), 1, 0, -1, 0.5, 2, ...near, -0.5, 2.5, 10]);
      return values.map((value) => ({ ...type, kind: 'real', value }));
    }
    case 'character': {
      const letters = distinct(['a', ' ', '1', 'Z', '-', ...texts.filter(({ length }) => length === 1)]);
      return letters.map((value) => ({ kind: 'character', value }));
    }
    case 'text':
    case 'bytes': {
      const named = word ? [suited(textsByName) ?? word, 'Other Text'] : [];
      const sized = lengthsNear(lengths, longestText).map((length) => 'a'.repeat(length));
      const holding = texts.slice(0, 3).flatMap((each) => [`${each}a`, `a${each}`, `a${each}b`]);
      const values = distinct([...named, 'a', '', ' ', 'abc', ...texts, ...sized, '12', 'Ab c', ...holding]);
      const { kind } = type;
      return values.filter((value) => kind === 'text' || /^[ -~]*$/.test(value)).map((value) => ({ kind, value }));
    }
    default:
      return [];
  }
}

/** A number that the code compares with matters on both sides. */
export const around = (centre: number, step = 1): number[] => [centre, centre + step, centre - step];

export const lengthsNear = (lengths: number[], longest: number): number[] =>
  distinct(lengths.flatMap((length) => around(length))).filter((length) => length <= longest);

/** A number or a text, as a probe is told to build it. */
export function planOf(input: Input): ValuePlan | undefined {
  if (input.kind === 'integer' || input.kind === 'real')
    return { kind: input.kind === 'real' ? 'float' : 'int', value: input.value };
  if (input.kind === 'text' || input.kind === 'bytes')
    return { kind: input.kind === 'text' ? 'str' : 'bytes', value: input.value };
  return undefined;
}

export function inputOf(plan: ValuePlan): Input | undefined {
  if (plan.kind === 'int' || plan.kind === 'float')
    return { kind: plan.kind === 'int' ? 'integer' : 'real', form: plan.kind, value: plan.value };
  if (plan.kind === 'str' || plan.kind === 'bytes')
    return { kind: plan.kind === 'str' ? 'text' : 'bytes', value: plan.value };
  return undefined;
}

function constantInput(value: boolean | number | string): Input {
  if (typeof value === 'string') return { kind: 'text', value };
  if (typeof value === 'boolean') return { kind: 'boolean', value };
  return Number.isInteger(value) ? { kind: 'integer', form: 'int', value } : { kind: 'real', form: 'float', value };
}

const distinct = <T>(values: T[]): T[] => [...new Set(values)];
