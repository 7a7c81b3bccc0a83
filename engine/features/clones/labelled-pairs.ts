import * as z from 'zod';
import { languages } from '../../languages/languages';
import type { Span } from '../../languages/structure';
import type { Side } from '../../reports/clones';
import type { FunctionPair } from './detectors/detector';

/** Lines and columns count from 0; `endLine` is inclusive and `endColumn` exclusive. */
const rangeSchema = z.object({
  startLine: z.int(),
  startColumn: z.int(),
  endLine: z.int(),
  endColumn: z.int(),
  value: z.number(),
});
const linesSchema = z.object({ startLine: z.int().nonnegative(), endLine: z.int().nonnegative() });

const endingOf = (language: string): string | undefined =>
  ({ python: '.py', javascript: '.js', typescript: '.ts' })[language.toLowerCase()] ??
  languages.flatMap(({ extensions }) => extensions).find((ending) => ending === `.${language.toLowerCase()}`);

/** One row of a JSON Lines file of pairs. Its labels may be blank. */
export const pairRowSchema = z.object({
  id: z.union([z.string(), z.number().transform(String)]),
  language: z.string().refine(endingOf, 'Give python, javascript, typescript or java.'),
  source: z.string(),
  a: linesSchema,
  b: linesSchema,
  clone: z.boolean().nullish(),
  segments: z.array(rangeSchema).nullish(),
  annotators: z.array(z.object({ segments: z.array(rangeSchema).nullish() })).nullish(),
});
export type PairRow = z.infer<typeof pairRowSchema>;

/** `value` lies between -2 and 2, and is a mean where several people labelled the text. */
export interface ValuedSpan extends Span {
  side: Side;
  value: number;
}

export interface LabelledPair extends FunctionPair {
  id: string;
  clone: boolean | undefined;
  /** Everyone's labels, merged. */
  segments: ValuedSpan[];
  /** Each person's own, which may overlap. */
  people: ValuedSpan[][];
}

export function labelledPair(row: PairRow): LabelledPair {
  const lineStarts = [0, ...[...row.source.matchAll(/\n/g)].map(({ index }) => index + 1)];
  const startOf = (line: number) => lineStarts[line] ?? row.source.length + 1;
  const offsetOf = (line: number, column: number) => Math.min(startOf(line) + column, startOf(line + 1) - 1);
  const spanOf = ({ startLine, endLine }: PairRow[Side]): Span => {
    const text = row.source.slice(startOf(startLine), startOf(endLine + 1));
    const start = startOf(startLine) + text.length - text.trimStart().length;
    return { start, end: start + text.trim().length };
  };
  const spans = { a: spanOf(row.a), b: spanOf(row.b) };
  const place = (ranges: PairRow['segments']): ValuedSpan[] =>
    (['a', 'b'] as const).flatMap((side) =>
      (ranges ?? [])
        .map((range) => ({
          side,
          start: Math.max(offsetOf(range.startLine, range.startColumn), spans[side].start) - spans[side].start,
          end: Math.min(offsetOf(range.endLine, range.endColumn), spans[side].end) - spans[side].start,
          value: range.value,
        }))
        .filter(({ start, end }) => start < end),
    );
  const functionOf = (side: Side) => ({
    path: `${side}${endingOf(row.language)}`,
    source: row.source.slice(spans[side].start, spans[side].end),
  });
  return {
    id: row.id,
    a: functionOf('a'),
    b: functionOf('b'),
    clone: row.clone ?? undefined,
    segments: place(row.segments),
    people: (row.annotators ?? []).map(({ segments }) => place(segments)),
  };
}
