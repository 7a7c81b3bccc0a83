import * as z from 'zod';
import type { FileOutline } from '../../../languages/structure';
import { hashText, mix } from '../comparing/measures';
import { classOf, profileSchema, symbolClass, symbolOf } from '../comparing/profile';

const numbers = profileSchema.shape.sequence;

/** `from` and `to` count symbols. */
const classSchema = z.object({
  name: z.string(),
  start: z.int(),
  end: z.int(),
  startLine: z.int(),
  endLine: z.int(),
  from: z.int(),
  to: z.int(),
});
export type ClassRecord = z.infer<typeof classSchema>;

/** A file as one row of symbols, and where its statements and classes lie in that row. */
export const outlineSchema = z.object({
  /** All local names are alike. */
  symbols: numbers,
  /** For each symbol, a hash of its very text. Its lowest byte stands for the brackets before it. */
  spellings: numbers,
  /** A row of `fields` for each statement. */
  steps: numbers,
  classes: z.array(classSchema),
});
export type Outline = z.infer<typeof outlineSchema>;

/** `start` is that of the line, or -1 unless the statement has an indented line to itself. Steps are -1 for none. */
export const fields = { from: 0, to: 1, parent: 2, previous: 3, next: 4, start: 5, end: 6, startLine: 7, endLine: 8 };
const width = Object.keys(fields).length;

export const countSteps = ({ steps }: Outline): number => steps.length / width;
export const read = ({ steps }: Outline, step: number, field: number): number => steps[step * width + field] ?? -1;

export const emptyOutline: Outline = {
  symbols: new Int32Array(),
  spellings: new Int32Array(),
  steps: new Int32Array(),
  classes: [],
};

export function recordOutline({ tokens, steps, classes }: FileOutline, text: string): Outline {
  const [symbols, spellings] = [new Int32Array(tokens.length), new Int32Array(tokens.length)];
  const before = new Int32Array(tokens.length + 1);
  let [count, brackets, at] = [0, 0, 0];
  for (const token of tokens) {
    const symbol = symbolOf(token);
    if (symbol !== undefined) {
      symbols[count] = symbol;
      const spelling = classOf(symbol) >= symbolClass.name ? symbol : hashText(token.text);
      spellings[count++] = (spelling << 8) | (brackets & 0xff);
      brackets = 0;
    } else if (token.text !== ',' && token.text !== ';') brackets = mix(brackets + 1, token.text.charCodeAt(0)) >>> 24;
    before[++at] = count;
  }
  const lineStarts = [0];
  for (let end = text.indexOf('\n'); end >= 0; end = text.indexOf('\n', end + 1)) lineStarts.push(end + 1);
  const lineStartAt = (index: number) => lineStarts[index] ?? 0;
  const lineOf = (offset: number) => firstAbove(lineStarts.length, lineStartAt, offset);
  const rows = new Int32Array(steps.length * width);
  for (const [index, { start, end, from, to, parent, previous }] of steps.entries()) {
    const line = lineOf(start);
    const lineStart = lineStarts[line - 1] ?? 0;
    let first = lineStart;
    while (text[first] === ' ' || text[first] === '\t') first++;
    const own = first === start && lineStart < start ? lineStart : -1;
    rows.set(
      [before[from] ?? 0, before[to] ?? 0, parent, previous, -1, own, end, line, lineOf(end - 1)],
      index * width,
    );
    if (previous >= 0) rows[previous * width + fields.next] = index;
  }
  return {
    symbols: symbols.slice(0, count),
    spellings: spellings.slice(0, count),
    steps: rows,
    classes: classes.map(({ name, start, end, from, to }) => ({
      name,
      start,
      end,
      startLine: lineOf(start),
      endLine: lineOf(end - 1),
      from: before[from] ?? 0,
      to: before[to] ?? 0,
    })),
  };
}

/** The first index of a rising list whose value is above the limit. */
export function firstAbove(length: number, valueAt: (index: number) => number, limit: number): number {
  let [low, high] = [0, length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (valueAt(middle) > limit) high = middle;
    else low = middle + 1;
  }
  return low;
}
