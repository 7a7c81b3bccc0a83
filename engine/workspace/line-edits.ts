import { createHash } from 'node:crypto';
import { formatPatch, structuredPatch } from 'diff';
import type { LineEdit } from '../reports/common';

export const linesOf = (text: string, startLine: number, endLine: number): string =>
  text
    .split('\n')
    .slice(startLine - 1, endLine)
    .join('\n');

export const basisOf = (text: string): string => createHash('sha256').update(text).digest('hex');

/** The edit of whole lines that turns one text into the other. It always has a line on each side. */
export function editBetween(file: string, from: string, to: string): LineEdit {
  const [before, after] = [from.split('\n'), to.split('\n')];
  const shortest = Math.min(before.length, after.length);
  let start = 0;
  while (start < shortest - 1 && before[start] === after[start]) start++;
  let kept = 0;
  while (kept < shortest - start && before.at(-1 - kept) === after.at(-1 - kept)) kept++;
  if (start + kept === shortest) {
    if (start > 0) start--;
    else kept--;
  }
  return {
    location: { file, startLine: start + 1, endLine: before.length - kept },
    before: before.slice(start, before.length - kept).join('\n'),
    after: after.slice(start, after.length - kept).join('\n'),
    basis: basisOf(from),
  };
}

/** Undefined if the lines do not read as the edit expects. */
export function applyEdit(text: string, { location, before, after }: LineEdit): string | undefined {
  if (linesOf(text, location.startLine, location.endLine) !== before) return undefined;
  const count = location.endLine - location.startLine + 1;
  return text
    .split('\n')
    .toSpliced(location.startLine - 1, count, after)
    .join('\n');
}

export function unifiedDiff(file: string, from: string, to: string): string {
  const patch = formatPatch(structuredPatch(`a/${file}`, `b/${file}`, from, to, undefined, undefined, { context: 2 }));
  return patch.slice(patch.indexOf('--- '));
}

/** One run of changed lines. A deletion stands at the line before it. */
export interface Hunk {
  startLine: number;
  endLine: number;
  /** How many lines of the current text it covers: 0 for a deletion. */
  length: number;
  earlierLines: string[];
}

export function hunksBetween(earlier: string, current: string): Hunk[] {
  const { hunks } = structuredPatch('', '', `${earlier}\n`, `${current}\n`, undefined, undefined, { context: 0 });
  return hunks
    .filter(({ lines }) => lines.some((line) => line.slice(1).trim() !== ''))
    .map(({ newStart, newLines, lines }) => ({
      startLine: newLines === 0 ? newStart - 1 : newStart,
      endLine: newStart + newLines - 1,
      length: newLines,
      earlierLines: lines.filter((line) => line.startsWith('-')).map((line) => line.slice(1)),
    }));
}

/** The current text with these of its hunks taken back. */
export function undoHunks(current: string, hunks: Hunk[]): string {
  const lines = current.split('\n');
  for (const { endLine, length, earlierLines } of hunks.toSorted((a, b) => b.startLine - a.startLine)) {
    lines.splice(endLine - length, length, ...earlierLines);
  }
  return lines.join('\n');
}
