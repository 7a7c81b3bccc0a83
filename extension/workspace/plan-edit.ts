import type { LineEdit } from '../../engine/reports/common';
import { applyEdit, editBetween } from '../../engine/workspace/line-edits';
import { followEdit, type Obstacle } from './follow-edit';

export type EditPlan =
  { kind: 'replace'; start: number; end: number; text: string } | { kind: 'refused'; reason: string };

/**
 * Turns a line edit into offsets of `text`, with that text's own line ending. `original` is the text that the edit was
 * made for, if it is still known.
 */
export function planEdit(text: string, edit: LineEdit, original: string | undefined): EditPlan {
  const { file } = edit.location;
  const edited = original === undefined ? undefined : applyEdit(original, edit);
  if (original === undefined || edited === undefined) return refusal(`${file} changed during the run`);

  const ending = text.includes('\r\n') ? '\r\n' : '\n';
  const current = text.replaceAll(ending, '\n');
  const followed = followEdit(original, edited, current);
  if (typeof followed !== 'string') {
    const canBeUndone = typeof followEdit(edited, original, current) === 'string';
    return canBeUndone
      ? { kind: 'refused', reason: `This edit is already in ${file}.` }
      : refusal(describe(followed, file));
  }
  const { location, before, after } = editBetween(file, current, followed);
  const above = current.split('\n').slice(0, location.startLine - 1);
  const start = above.reduce((offset, line) => offset + line.length + ending.length, 0);
  const end = start + before.replaceAll('\n', ending).length;
  return { kind: 'replace', start, end, text: after.replaceAll('\n', ending) };
}

/** A notification shows one line until it is opened, and the cure has to fit in that. */
export const refusal = (why: string): Extract<EditPlan, { kind: 'refused' }> => ({
  kind: 'refused',
  reason: `Not applied: ${why}. Run again.`,
});

function describe({ kind, startLine, endLine }: Obstacle, file: string): string {
  const [lines, have] =
    startLine === endLine ? [`line ${startLine}`, 'has'] : [`lines ${startLine}–${endLine}`, 'have'];
  return kind === 'changed' ? `${lines} of ${file} ${have} changed` : `${lines} of ${file} ${have} become ambiguous`;
}
