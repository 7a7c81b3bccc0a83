import type { Span } from '../../structure';

export interface TextEdit extends Span {
  text: string;
}

/** The edits must not overlap. Of two at one place, the first given comes first. */
export function applyEdits(text: string, edits: readonly TextEdit[]): string {
  let [result, position] = ['', 0];
  for (const edit of edits.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    result += text.slice(position, edit.start) + edit.text;
    position = edit.end;
  }
  return result + text.slice(position);
}

export const insertion = (at: number, text: string): TextEdit => ({ start: at, end: at, text });
export const lineStart = (text: string, at: number): number => (at === 0 ? 0 : text.lastIndexOf('\n', at - 1) + 1);
export const lineEnd = (text: string, at: number): number => `${text}\n`.indexOf('\n', at);
export const lineNumber = (text: string, at: number): number => text.slice(0, at).split('\n').length;
export const indentAt = (text: string, at: number): string =>
  /^[ \t]*/.exec(text.slice(lineStart(text, at), at))?.[0] ?? '';
export const startsLine = (text: string, at: number): boolean => text.slice(lineStart(text, at), at).trim() === '';

/** The start of the comment lines straight above a line, or else of that line. `floor` is where earlier code ends. */
export function aboveComments(text: string, at: number, floor: number): number {
  let start = lineStart(text, at);
  while (start > 0) {
    const earlier = lineStart(text, start - 1);
    const line = text.slice(earlier, start).trim();
    if (earlier < floor || !/^(#(?!!)|\/\/|\/\*|\*)/.test(line)) break;
    start = earlier;
  }
  // A blank line within a block comment must not split it.
  const above = text.slice(floor, start);
  const opening = above.lastIndexOf('/*');
  return opening > above.lastIndexOf('*/') && text.slice(start, at).includes('*/')
    ? lineStart(text, floor + opening)
    : start;
}

/** Stands for a line break within a string, which must keep the white space after it. */
export const keptBreak = '\0';

export const reindent = (code: string, from: string, to: string): string =>
  code
    .split('\n')
    .map((line) =>
      line.trim() === '' ? '' : to + (line.startsWith(from) ? line.slice(from.length) : line.trimStart()),
    )
    .join('\n');

interface Style {
  unit: string;
  width: number;
  /** After the last item of a list that is broken over lines. */
  lastComma: string;
  /** A list that is broken may still have all its items on one line. */
  packs?: boolean;
}

export function styleOf(text: string, unit: string, usualWidth: number, allowsComma = true): Style {
  const widths = text
    .split('\n')
    .map(({ length }) => length)
    .sort((a, b) => b - a);
  // A few long lines are addresses or tables.
  const widest = widths[Math.floor(widths.length / 100)] ?? 0;
  const hasComma = allowsComma && (/,\n\s*\)/.test(text) || !/[^\s,]\n\s*\)/.test(text));
  return { unit, width: Math.max(usualWidth, Math.min(widest, 120)), lastComma: hasComma ? ',' : '' };
}

/** On one line if it fits, and otherwise with an item on each. */
export function listed(
  indent: string,
  head: string,
  items: readonly string[],
  tail: string,
  { unit, width, lastComma, packs }: Style,
): string {
  const line = `${indent}${head}(${items.join(', ')})${tail}`;
  if (line.length <= width || items.length === 0) return line;
  const packed = indent + unit + items.join(', ');
  if (packs && packed.length <= width) return `${indent}${head}(\n${packed}\n${indent})${tail}`;
  return `${indent}${head}(\n${items.map((item) => indent + unit + item).join(',\n')}${lastComma}\n${indent})${tail}`;
}
