import { diffArrays } from 'diff';
import type { Location } from '../../engine/reports/common';

export type Span = Omit<Location, 'file'>;

/** Where a span of one text lies after it was edited. An end whose line was rewritten takes in the whole rewrite. */
export function followSpan(span: Span, before: string, after: string): Span {
  const changes = diffArrays(before.split(/\r?\n/), after.split(/\r?\n/));
  const place = (line: number) => {
    let [from, to] = [1, 1];
    for (const [index, { count, added, removed }] of changes.entries()) {
      if (!added && line < from + count) {
        if (!removed) return { first: to + line - from, last: to + line - from, same: true };
        const next = changes[index + 1];
        const rewritten = next?.added ? next.count : 0;
        // Lines that were replaced one for one have kept their places.
        if (rewritten === count) return { first: to + line - from, last: to + line - from, same: false };
        return { first: to, last: to + rewritten - 1, same: false };
      }
      if (!added) from += count;
      if (!removed) to += count;
    }
    return { first: to - 1, last: to - 1, same: false };
  };
  const [start, end] = [place(span.startLine), place(span.endLine)];
  return {
    startLine: start.first,
    endLine: Math.max(start.first, end.last),
    startColumn: start.same ? span.startColumn : undefined,
    endColumn: end.same ? span.endColumn : undefined,
  };
}
