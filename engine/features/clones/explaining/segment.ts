import type { Span } from '../../../languages/structure';
import type { SegmentValue, Side } from '../../../reports/clones';

/** A stretch of one function's `source`. */
export interface Segment extends Span {
  side: Side;
  value: SegmentValue;
  labelledBy: 'inquest' | 'person';
  /** What answers to it in the other function. */
  counterparts?: Span[];
}

/** Lays labels over others. A segment beneath keeps what is left of it. */
export function overrideSegments(beneath: readonly Segment[], above: readonly Segment[]): Segment[] {
  let result = [...beneath];
  for (const label of above) {
    result = result.flatMap((segment) =>
      segment.side === label.side && overlaps(segment, label)
        ? [
            { ...segment, end: label.start },
            { ...segment, start: label.end },
          ].filter(({ start, end }) => start < end)
        : [segment],
    );
    result.push(label);
  }
  return result.sort((first, second) => first.side.localeCompare(second.side) || first.start - second.start);
}

export const overlaps = (first: Span, second: Span): boolean => first.start < second.end && second.start < first.end;
