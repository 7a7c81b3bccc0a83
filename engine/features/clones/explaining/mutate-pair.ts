import type { Span } from '../../../languages/structure';
import type { Side } from '../../../reports/clones';
import type { FunctionPair } from '../detectors/detector';
import { readerFor } from '../readers';

export interface SidedSpan extends Span {
  side: Side;
}

export interface Mutant extends FunctionPair {
  /** What went, in the offsets of the intact functions. */
  struck: SidedSpan[];
}

export type Removed = 'similarities' | 'differences';
export type Scope = 'core' | 'all';

/** The segments that one of the four standard counterfactuals removes. A value may be a mean of people's labels. */
export function inScope<Valued extends { value: number }>(
  segments: readonly Valued[],
  removed: Removed,
  scope: Scope,
): Valued[] {
  const sign = removed === 'similarities' ? 1 : -1;
  return segments.filter(({ value }) => sign * value >= (scope === 'core' ? 1.5 : 0.5));
}

/** Removes the spans from both functions, on the syntax tree, so that both still parse. */
export async function mutatePair(pair: FunctionPair, spans: readonly SidedSpan[]): Promise<Mutant> {
  const mutant: Mutant = { a: pair.a, b: pair.b, struck: [] };
  for (const side of ['a', 'b'] as const) {
    const { path, source } = pair[side];
    const marked = spans.filter((span) => span.side === side);
    const removal = (await readerFor(path)).remove(source, marked);
    mutant[side] = { path, source: removal.source };
    mutant.struck.push(...removal.removed.map(({ start, end }) => ({ side, start, end })));
  }
  return mutant;
}
