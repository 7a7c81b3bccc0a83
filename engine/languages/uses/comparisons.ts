import type { ValuePlan } from '../value-plans';
import { type Flow, isNumeric, mark, mayEqual, need, note, text } from './flow';
import type { Pattern } from './slots';
import type { Uses } from './uses';

const longestSize = 200;

/** Notes what a value should at times be, for a comparison with another to come out either way. */
export function compareWith(flow: Flow, other: Flow): void {
  for (const value of flow.of ? (other.values ?? []) : []) compareWhole(flow, value);
  mayEqual(flow, other);
}

function compareWhole({ of, type }: Flow, value: ValuePlan): void {
  const number = value.kind === 'int' || value.kind === 'float' ? value.value : undefined;
  if (of?.as === 'size' && value.kind === 'int' && value.value >= 0 && value.value < longestSize)
    note(of.whole, 'lengths', value.value);
  if (of?.as === 'digits' && number !== undefined)
    note(of.whole, 'values', ...[number, number + 1, number - 1].map((each) => text(String(each))));
  if (of?.as !== 'letter') return;
  const code = value.kind === 'int' && value.value > 0 && value.value < 0xd800 ? value.value : undefined;
  const letter = code ? String.fromCharCode(code) : value.kind === 'str' && value.value.length === 1 && value.value;
  if (letter && (type || !code))
    note(of.whole, 'values', ...[letter.repeat(8), `a${letter}b`, `a${letter}a`, `${letter} a`].map(text));
  // Half of a surrogate pair is no text by itself.
  if (number !== undefined && number >= 0xd800 && number <= 0xe000) note(of.whole, 'values', text('a😀'));
}

/** As by `<`. With `textsToo`, two values of which nothing is known may be texts. */
export function order(first: Flow, second: Flow, textsToo: boolean): void {
  for (const [one, other] of bothWays(first, second)) {
    if (other.type && other.type !== 'bool' && !isNumeric(other)) need(one, other.type);
    else need(one, 'int', 'float', ...(textsToo && !other.type ? (['str'] as const) : []));
    // The search finds the bound by itself, from the numbers that met.
    compareWith(one, { ...other, path: undefined });
  }
}

export const bothWays = (first: Flow, second: Flow): [Flow, Flow][] => [
  [first, second],
  [second, first],
];

/** A key is at times one that its table has. */
export function lookedUp(uses: Uses, table: Flow, key: Flow): void {
  if (table.type === 'dict') note(key, 'values', ...keysOf(table));
  const keys = uses.beyond(table, '<key>');
  mark(key, 'key');
  need(keys, 'str', 'int');
  mayEqual(keys, key);
}

/** Those of a record that is written out. */
export const keysOf = ({ parts, keys = [] }: Flow): ValuePlan[] =>
  [...[...(parts?.keys() ?? [])].map(text), ...keys].slice(0, 12);

/** The texts to try follow once every version has been read, so that two patterns can be told apart. */
export function matchAgainst(uses: Uses, subject: Flow, pattern: Pattern | undefined): void {
  if (pattern) note(subject, 'patterns', { ...pattern, program: uses.code.number });
}
