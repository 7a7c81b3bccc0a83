export const plural = (count: number, noun: string) => `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;

/** An estimate never rounds to a certainty. */
export function percent(share: number): string {
  if (share > 0 && share < 0.01) return '<1%';
  return `${Math.min(Math.round(share * 100), share < 1 ? 99 : 100)}%`;
}

/** The command as one would type it in a POSIX shell. */
export function commandLine(words: string[]): string {
  return words.map((word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`)).join(' ');
}

export interface DiffLine {
  kind: 'added' | 'removed' | 'kept';
  text: string;
}

/** The lines of a unified diff without its headers and its common indentation, which a narrow bar has no room for. */
export function diffLines(diff: string): DiffLine[] {
  const all = diff.split(/\r?\n/);
  const body = all.slice(all.findIndex((line) => line.startsWith('@@')) + 1).filter((line) => /^[-+ ]/.test(line));
  const indents = body.map((line) => line.slice(1).search(/\S/)).filter((indent) => indent >= 0);
  const common = indents.length > 0 ? Math.min(...indents) : 0;
  const lines = body.map((line): DiffLine => {
    const kind = line.startsWith('+') ? 'added' : line.startsWith('-') ? 'removed' : 'kept';
    return { kind, text: line.slice(1 + common) };
  });
  const matters = ({ kind, text }: DiffLine) => kind !== 'kept' || text.trim() !== '';
  return lines.slice(lines.findIndex(matters), lines.findLastIndex(matters) + 1);
}
