import type { Input, InputType } from '../../../languages/call-inputs';
import type { Clues } from './clues';

const widths: Record<string, number> = { byte: 8, short: 16, int: 32 };
const longestText = 300;

/** Values of a type with no parts: the ordinary one first, then those on both sides of each boundary. */
export function plainInputs(type: InputType, clues: Clues): Input[] {
  const { numbers, texts, lengths } = clues;
  switch (type.kind) {
    case 'null':
      return [type];
    case 'boolean':
      return [true, false].map((value) => ({ kind: 'boolean', value }));
    case 'constant':
      return [constantInput(type.value)];
    case 'integer': {
      const near = numbers.flatMap((value) => [0, 1, -1].map((step) => Math.round(value) + step));
      const limit = 2 ** ((widths[type.form.toLowerCase().replace('integer', 'int')] ?? 53) - 1);
      const values = distinct([1, 0, -1, 2, ...near, 3, 4, 5, 10, -5]).filter((each) => -limit <= each && each < limit);
      return values.map((value) => ({ kind: 'integer', form: type.form, value }));
    }
    case 'real': {
      const near = numbers.flatMap((value) => [0, 0.25, -0.25, 1, -1].map((step) => value + step));
      return distinct([1, 0, -1, 0.5, 2, ...near, -0.5, 2.5, 10]).map((value) => ({ ...type, kind: 'real', value }));
    }
    case 'character':
      return distinct(['a', ' ', '1', 'Z', '-', ...texts.filter(({ length }) => length === 1)]).map((value) => ({
        ...{ kind: 'character', value },
      }));
    case 'text':
    case 'bytes': {
      const sized = lengthsNear(lengths, longestText).map((length) => 'a'.repeat(length));
      const around = texts.slice(0, 3).flatMap((each) => [`${each}a`, `a${each}`, `a${each}b`]);
      const values = distinct(['a', '', ' ', 'abc', ...texts, ...sized, '12', 'Ab c', ...around]);
      const kind = type.kind;
      return values.filter((value) => kind === 'text' || /^[ -~]*$/.test(value)).map((value) => ({ kind, value }));
    }
    default:
      return [];
  }
}

export const lengthsNear = (lengths: number[], longest: number): number[] =>
  distinct(lengths.flatMap((length) => [length, length + 1, length - 1])).filter((length) => length <= longest);

function constantInput(value: boolean | number | string): Input {
  if (typeof value === 'string') return { kind: 'text', value };
  if (typeof value === 'boolean') return { kind: 'boolean', value };
  return Number.isInteger(value) ? { kind: 'integer', form: 'int', value } : { kind: 'real', form: 'float', value };
}

const distinct = <T>(values: T[]): T[] => [...new Set(values)];
