import type { Member } from '../../../languages/contracts';
import { type Arithmetic, type Term, type ValueType, valueType } from '../../../languages/oracle-tree';

export const comparisons = ['==', '!=', '<', '<=', '>', '>='] as const;
export const arithmetic: readonly Arithmetic[] = ['+', '-', '*', '/', '%', '<<', '>>', '>>>', '&', '|', '^'];
export const qualities = [
  'null',
  'undefined',
  'empty',
  'blank',
  'nan',
  'finite',
  'infinite',
  'distinct',
  'lowercase',
  'uppercase',
] as const;

/** Each starts what is said of a subject. */
export const predicateWords = [
  ...comparisons,
  ...qualities,
  'not',
  'true',
  'between',
  'one-of',
  'multiple-of',
  'contains',
  'in',
  'same',
  'same-size',
  'has-some',
  'has-only',
  '.size',
  '.number',
  'sorted',
  'sorted-down',
] as const;

export const keywords = [
  ...predicateWords,
  ...arithmetic,

  'and',
  'or',
  'size-of',
  'abs-of',
  '.total',
  'unchanged',
  'some-of',
  'all-of',
  'exclude-low',
  'exclude-high',
  'if',
  'unless',
  'then',
  'else',
  'else-opposite',
  'end',
] as const;
export type Keyword = (typeof keywords)[number];

/** The grammar's tokens come in the order in which English says them. */
export type Token =
  | { kind: 'keyword'; word: Keyword }
  | { kind: 'term'; term: Term }
  /** Several parameters at once: "either array". */
  | { kind: 'group'; join: 'and' | 'or'; terms: Term[] }
  | { kind: 'member'; member: Member }
  | { kind: 'type'; type: ValueType }
  | { kind: 'exception'; name: string };

export const keyword = (word: Keyword): Token => ({ kind: 'keyword', word });
export const termToken = (term: Term): Token => ({ kind: 'term', term });

export const wholeNumber = valueType('integer', 'int', { nullable: false });
const fraction = valueType('real', 'double', { nullable: false });
const text = valueType('string', 'String');

export const literal = (value: number | string): Term => ({
  node: 'literal',
  value,
  type: typeof value === 'string' ? text : Number.isInteger(value) ? wholeNumber : fraction,
});
