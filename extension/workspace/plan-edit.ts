import type { LineEdit } from '../../engine/reports/common';

export type EditPlan =
  { kind: 'replace'; start: number; end: number; text: string } | { kind: 'refused'; reason: string };

/** Turns a line edit into offsets of `text`, with that text's own line ending, if the lines still read as they did. */
export function planEdit(text: string, { location, before, after }: LineEdit): EditPlan {
  const { file, startLine, endLine } = location;
  const ending = text.includes('\r\n') ? '\r\n' : '\n';
  const lines = text.split(ending);
  const from = (count: number) => lines.slice(startLine - 1, startLine - 1 + count).join('\n');

  const reads = endLine <= lines.length && from(endLine - startLine + 1) === before;
  // An edit that only adds lines at the end leaves `before` in place, and must not be made twice.
  const made = from(after.split('\n').length) === after && (!reads || after.length > before.length);
  if (made) return { kind: 'refused', reason: `This edit is already in ${file}.` };
  if (!reads) {
    const where =
      startLine === endLine ? `line ${startLine} of ${file} has` : `lines ${startLine}–${endLine} of ${file} have`;
    return { kind: 'refused', reason: `The edit was not applied: ${where} changed since it was tried. Run again.` };
  }
  const start = lines.slice(0, startLine - 1).reduce((offset, line) => offset + line.length + ending.length, 0);
  const end = start + before.replaceAll('\n', ending).length;
  return { kind: 'replace', start, end, text: after.replaceAll('\n', ending) };
}
