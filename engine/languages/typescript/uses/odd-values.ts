import type { UsedSlot } from '../../uses/slots';
import type { ValuePlan } from '../../value-plans';

const counts =
  /(index|idx|count|length|len|size|limit|offset|page|retries|attempts|depth|times|port|[a-z]Id)s?$|^\.?(i|j|k|n|id)$/i;
const literal = (text: string): ValuePlan => ({ kind: 'literal', text });
export const isWhole = ({ traits, name }: UsedSlot): boolean => traits.has('whole') || counts.test(name);
const roundedNumbers = [2.6789, 1.2341].map((value): ValuePlan => ({ kind: 'float', value }));

/** A bitwise operator keeps 32 bits and drops the fraction. */
const beyondBits: ValuePlan[] = [
  { kind: 'int', value: 2 ** 32 + 5 },
  ...[2.5, -1.5].map((value): ValuePlan => ({ kind: 'float', value })),
];

/** What the versions' code says as a whole. */
export interface Reading {
  words: Set<string>;
  /** One version has a bitwise operator that the other lacks. */
  rewritesBits: boolean;
}

/** Every comparison gives way to NaN, so it is tried only where the code makes something of it. */
export function oddNumbers(hints: UsedSlot, { words, rewritesBits }: Reading): ValuePlan[] {
  const minds = (...names: string[]) => names.some((name) => words.has(name));
  const isSearched = minds('includes') && minds('indexOf');
  return [
    ...(hints.traits.has('judged') || isSearched || minds('NaN', 'isNaN', 'isFinite', 'Object.is')
      ? [literal('NaN')]
      : []),
    ...(minds('Math.round', 'toFixed', 'toPrecision') && !isWhole(hints) ? roundedNumbers : []),
    ...(rewritesBits && minds('trunc', 'floor', 'round', 'ceil', 'parseInt') ? beyondBits : []),
    ...(minds('Infinity', 'isFinite') ? [literal('Infinity')] : []),
    ...(minds('Object.is', '-0', 'sign') ? [literal('-0')] : []),
  ];
}

/** Every plain object seems to have this key. It is tried only where some version guards against that. */
export function oddTexts(hints: UsedSlot, { words }: Reading): ValuePlan[] {
  const isGuarded = ['Object.create', 'hasOwn', 'hasOwnProperty'].some((name) => words.has(name));
  return isGuarded && hints.traits.has('key') ? [{ kind: 'str', value: 'constructor' }] : [];
}
