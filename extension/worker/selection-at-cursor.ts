import { readFragment } from '../../engine/features/fragments/fragment';
import type { LineSpan } from '../../engine/languages/line-span';
import { ProblemError } from '../../engine/workspace/problem-error';
import type { JobRequest } from './protocol';

/** The innermost function round the cursor. Outside any there is no selection, and so the whole text runs. */
export async function selectionAtCursor(request: JobRequest<'run'>): Promise<LineSpan | undefined> {
  const { cursorLine = 0 } = request;
  try {
    const { language, source } = readFragment(request);
    const functions = (await language.loadSyntax()).functions(source.text);
    const around = functions.findLast(({ startLine, endLine }) => startLine <= cursorLine && cursorLine <= endLine);
    return around && { startLine: around.startLine, endLine: around.endLine };
  } catch (error) {
    // The run meets the same problem, and reports it.
    if (error instanceof ProblemError) return undefined;
    throw error;
  }
}
