export { plural } from '../../engine/reports/view-wording';

/** An estimate never rounds to a certainty. */
export function percent(share: number): string {
  if (share > 0 && share < 0.01) return '<1%';
  return `${Math.min(Math.round(share * 100), share < 1 ? 99 : 100)}%`;
}

/** The command as one would type it in a POSIX shell. */
export function commandLine(words: string[]): string {
  return words.map((word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`)).join(' ');
}

interface DiffLine {
  kind: 'added' | 'removed' | 'kept';
  text: string;
}

/** A unified diff cut down for a narrow bar: no headers, one line of context, and no common indentation. */
export function diffLines(diff: string): DiffLine[] {
  const all = diff.split(/\r?\n/);
  const body = all.slice(all.findIndex((line) => line.startsWith('@@')) + 1).filter((line) => /^[-+ ]/.test(line));
  const changed = (line: string) => !line.startsWith(' ');
  const near = body.slice(Math.max(0, body.findIndex(changed) - 1), body.findLastIndex(changed) + 2);
  const lines = near.filter((line, index) => line.trim() !== '' || (index > 0 && index < near.length - 1));
  const common = Math.min(...lines.map((line) => line.slice(1).search(/\S/)).filter((indent) => indent >= 0));
  return lines.map((line) => ({
    kind: line.startsWith('+') ? 'added' : line.startsWith('-') ? 'removed' : 'kept',
    text: line.slice(1 + common),
  }));
}

/** Ascending lines as a phrase: `lines 3–5, 9`. */
export function lineRanges(lines: number[]): string {
  const starts = lines.filter((line, index) => lines[index - 1] !== line - 1);
  const ends = lines.filter((line, index) => lines[index + 1] !== line + 1);
  const ranges = starts.map((start, index) => (start === ends[index] ? start : `${start}–${ends[index]}`));
  return `${lines.length === 1 ? 'line' : 'lines'} ${ranges.join(', ')}`;
}

export const asSentence = (text: string) =>
  `${text.charAt(0).toUpperCase()}${text.slice(1)}${text.endsWith('.') ? '' : '.'}`;
