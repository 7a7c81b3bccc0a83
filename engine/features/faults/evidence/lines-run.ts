import type { Mutation } from '../../../languages/language';
import type { TestProject } from './test-project';
import type { Trail } from './trail-marks';

export type PlacedMutation = Mutation & { line: number };

export const offsetOfLine = (text: string, line: number): number =>
  text.split('\n', line - 1).reduce((sum, each) => sum + each.length + 1, 0);

/** Those edits of a function that lie on lines which the failing tests ran. */
export function onLinesRun(
  { workspace, functions }: TestProject,
  { unit, lines }: Trail,
  edits: Mutation[],
): PlacedMutation[] {
  const { path, location, topLevel } = unit;
  const text = workspace.read(path) ?? '';
  const firstOffset = offsetOfLine(text, location.startLine);
  const firstLineRun = Math.min(...lines.keys());
  return edits.flatMap((edit) => {
    const line = location.startLine + text.slice(firstOffset, edit.start).split('\n').length - 1;
    // A line that did not run cannot matter, but a default value above the body can.
    const hasRun = topLevel || line < firstLineRun || lines.has(line);
    return hasRun || lines.has(functions.statementAt(path, line).startLine) ? { ...edit, line } : [];
  });
}
