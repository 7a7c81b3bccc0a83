import { distance } from 'fastest-levenshtein';
import type { Mutation } from '../../../languages/language';
import type { Unit } from '../evidence/function-index';
import { explainsGap } from './solve-number';

const number = /(?<![\w.])\d[\d_]*(?:\.\d+)?(?![\w.])/g;
/** A span of time that is written out, as `24 * 60 * 60`, may stop one unit short. */
const product = /(?<![\w.])(?:\d+ \* )+60(?! \*|[\w.])/g;
const unitFactors = [
  [1000, 0.9],
  [60, 0.6],
] as const;
const truth = /\b([Tt]rue|[Ff]alse)\b/g;
const word = /(?<=(["']))[^"'\n\\]*\p{L}[^"'\n\\]*(?=\1)/gu;
const opposites: Record<string, string> = { true: 'false', false: 'true', True: 'False', False: 'True' };

/**
 * Other values for the literals of a constant, a field or a line of data, in any notation. `known` are the literals of
 * the failing test, which often probes the very limit or spells the very word that was meant.
 */
export function valueEdits(unit: Unit, firstOffset: number, known: string[], message: string): Mutation[] {
  const { source } = unit;
  const from = source.search(/[=:]/) + 1;
  const editsOf = (pattern: RegExp, others: (literal: string) => [text: string, likelihood: number][]) =>
    [...source.slice(from).matchAll(pattern)].flatMap(({ 0: literal, index }) =>
      others(literal).map(([text, likelihood]) => {
        const start = firstOffset + from + index;
        const description = `Change \`${literal}\` to \`${text}\``;
        return { start, end: start + literal.length, text, likelihood, description };
      }),
    );
  return [
    ...editsOf(number, (literal) => otherNumbers(literal, known, message)),
    ...editsOf(product, (literal) => unitFactors.map(([factor, likelihood]) => [`${literal} * ${factor}`, likelihood])),
    // Of a field's options, only its default decides what the code computes.
    ...editsOf(truth, (literal) => [[opposites[literal] ?? literal, /\((?!.*default)/.test(source) ? 0.1 : 0.9]]),
    ...editsOf(word, (literal) => [
      ...known
        .filter((other) => other !== literal && distance(other, literal) <= Math.min(2, literal.length / 3))
        .map((other): [string, number] => [other, 1.5]),
      // It mends nothing, and only shows whether any test notices the value.
      [`${literal}x`, 0],
    ]),
  ];
}

function otherNumbers(literal: string, known: string[], message: string): [string, number][] {
  const value = Number(literal.replaceAll('_', ''));
  const decimals = literal.split('.')[1]?.length ?? 0;
  const spell = (other: number) =>
    Number(other.toFixed(decimals)) === other ? other.toFixed(decimals) : String(other);
  const fits = (other: number) => other >= 0 && other !== value && (decimals > 0 || Number.isInteger(other));
  const ofTest = [...new Set(known.map(Number))]
    .filter((other) => fits(other) && other > value / 3 && other < value * 3)
    .sort((a, b) => Math.abs(a - value) - Math.abs(b - value))
    .slice(0, 2);
  const steps = decimals > 0 ? [value + 1] : [value + 1, value - 1];
  const slips = [value / 10, value * 10, ...steps].map((other) => Number(other.toPrecision(12)));
  const scaled = [10, 0.1, 100, 0.01, 1000, 0.001].map((factor) => Number((value * factor).toPrecision(12)));
  const telling = scaled.filter((other) => fits(other) && explainsGap(value, other, message));
  return [
    ...telling.map((other): [string, number] => [spell(other), 1.5]),
    ...ofTest.map((other): [string, number] => [spell(other), 0.4]),
    ...slips
      .filter((other) => fits(other) && !ofTest.includes(other))
      .map((other): [string, number] => [spell(other), other === value / 10 || other === value * 10 ? 0.45 : 0.3]),
  ];
}
