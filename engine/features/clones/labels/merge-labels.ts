import type { Span } from '../../../languages/structure';
import type { SegmentValue } from '../../../reports/clones';
import type { FunctionPair } from '../detectors/detector';
import { overlaps } from '../explaining/segment';
import type { ValuedSpan } from '../labelled-pairs';

export interface Vote {
  author: string;
  clone: boolean;
}

/** Cuts the text wherever a label starts or ends. Each piece has the mean of the labels on it. */
export function mergeLabels(pair: FunctionPair, labels: readonly ValuedSpan[]): ValuedSpan[] {
  return (['a', 'b'] as const).flatMap((side) => {
    const own = labels.filter((label) => label.side === side);
    const cuts = [...new Set(own.flatMap(({ start, end }) => [start, end]))].sort((a, b) => a - b);
    return cuts.flatMap((start, at) => {
      const piece = trimmed(pair[side].source, { start, end: cuts[at + 1] ?? start });
      const over = piece ? own.filter((label) => overlaps(label, piece)) : [];
      if (!piece || over.length === 0) return [];
      return [{ side, ...piece, value: over.reduce((sum, { value }) => sum + value, 0) / over.length }];
    });
  });
}

/** The label whose counterfactuals would remove text of this mean. None where people cancel each other out. */
export function nearestValue(mean: number): SegmentValue | undefined {
  if (Math.abs(mean) < 0.5) return undefined;
  if (Math.abs(mean) < 1.5) return mean > 0 ? 1 : -1;
  return mean > 0 ? 2 : -2;
}

/** By majority. A tie stays open until one more person votes. */
export function verdictOf(votes: readonly Vote[]): boolean | undefined {
  const lead = votes.reduce((sum, { clone }) => sum + (clone ? 1 : -1), 0);
  return lead === 0 ? undefined : lead > 0;
}

export function standingOf(votes: Vote[]): string {
  const verdict = verdictOf(votes);
  const agreed = votes.filter(({ clone }) => clone === (verdict ?? true)).length;
  if (verdict === undefined) return `The vote is tied at ${agreed} to ${agreed}, so one more person must vote.`;
  return `The vote is ${agreed} to ${votes.length - agreed} that they are ${verdict ? '' : 'not '}clones.`;
}

/** What is left of a span around some holes. */
export function outside<Piece extends Span>(span: Piece, holes: readonly Span[]): Piece[] {
  let pieces = [span];
  for (const hole of holes) {
    const around = (piece: Piece): Piece[] => [
      { ...piece, end: Math.min(piece.end, hole.start) },
      { ...piece, start: Math.max(piece.start, hole.end) },
    ];
    pieces = pieces.flatMap(around).filter(({ start, end }) => start < end);
  }
  return pieces;
}

/** Undefined if the span holds only white space. */
export function trimmed(text: string, { start, end }: Span): Span | undefined {
  const held = text.slice(start, end);
  const first = start + held.length - held.trimStart().length;
  return held.trim() ? { start: first, end: first + held.trim().length } : undefined;
}
