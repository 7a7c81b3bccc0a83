import type { Span } from '../../languages/structure';
import type { Location } from '../../reports/common';
import { isTooLong, LimitError, namingFile } from '../../workspace/limits';
import { canonicalPath } from '../../workspace/paths';
import { ProblemError } from '../../workspace/problem-error';
import type { Workspace } from '../../workspace/workspace';
import { recordOutline } from './blocks/outline';
import { extentOf, identityBetween, identityOfRun, runAt } from './blocks/run';
import type { Place, PlacedFunction } from './clone-requests';
import { identityOf } from './comparing/identity';
import { readerFor } from './readers';

/**
 * The block on a range of lines, the function that starts on a line, or else the innermost one around it. Rejects with
 * a `ProblemError`.
 */
export async function placeFunction(workspace: Workspace, { file, line, endLine }: Place): Promise<PlacedFunction> {
  const path = canonicalPath(file, workspace.cwd);
  const fileText = workspace.read(path);
  if (fileText === undefined) throw workspace.whyUnread(path);
  const reader = await readerFor(path);
  const { functions, damaged, outline } = namingFile(file, () => reader.functions(fileText));
  const isFunction = functions.some((each) => each.startLine === line && each.endLine === endLine);
  const run = endLine && endLine > line && !isFunction && runAt(recordOutline(outline(), fileText), line, endLine);
  if (run) {
    const { start, end } = extentOf(run);
    const { name = '' } = functions.findLast((each) => each.start < start && end <= each.end) ?? {};
    const { fingerprint, shape } = identityOfRun(run);
    return { unit: 'block', path, source: fileText.slice(start, end), name, fileText, start, fingerprint, shape };
  }
  const lines = fileText.split('\n');
  let first = line;
  while (/^\s*@/.test(lines[first - 1] ?? '') && !functions.some(({ startLine }) => startLine === first)) first++;
  const around = functions.filter(({ startLine, endLine }) => startLine <= first && first <= endLine);
  // A short callback is part of the function that it is written in.
  const substantial = around.filter(({ name, countStatements }) => !name.endsWith(')') || countStatements() > 2);
  const found =
    around.find(({ startLine, name }) => startLine === first && !name.endsWith(')')) ?? substantial.at(-1) ?? around[0];
  if (found && isTooLong(found)) throw new LimitError('too-long', `${found.name} in ${file}`);
  const source = found && fileText.slice(found.start, found.end);
  if (!found || !source || !reader.read(source)) {
    throw damaged > 0 || found
      ? new ProblemError(
          'no-function',
          `No function that parses is at ${file}:${line}.`,
          'Mend the syntax there, or give another line.',
        )
      : new ProblemError('no-function', `There is no function at ${file}:${line}.`, 'Give any line of a function.');
  }
  const { fingerprint, shape } = identityOf(found);
  return { unit: 'function', path, source, name: found.name, fileText, start: found.start, fingerprint, shape };
}

/** The class that starts on a line, unless a function does too. */
export async function placeClass(workspace: Workspace, { file, line }: Place) {
  const path = canonicalPath(file, workspace.cwd);
  const [text = '', reader] = [workspace.read(path), await readerFor(path)];
  const structure = namingFile(file, () => reader.functions(text));
  const outline = recordOutline(structure.outline(), text);
  const found = outline.classes.find(({ startLine }) => startLine === line);
  if (!found || structure.functions.some(({ startLine }) => startLine === line)) return undefined;
  const { fingerprint, shape } = identityBetween(outline, found.from, found.to);
  return { unit: 'class' as const, path, name: found.name, start: found.start, fingerprint, shape };
}

/** Where a span of a function's source lies in its file. */
export function locateSpan(
  workspace: Workspace,
  { path, fileText, start }: Pick<PlacedFunction, 'path' | 'fileText' | 'start'>,
  span: Span,
): Location {
  const positionOf = (offset: number) => {
    let [line, lineStart] = [1, 0];
    for (let at = fileText.indexOf('\n'); at >= 0 && at < offset; at = fileText.indexOf('\n', at + 1)) {
      line++;
      lineStart = at + 1;
    }
    return { line, column: offset - lineStart + 1 };
  };
  const [from, to] = [positionOf(start + span.start), positionOf(start + span.end)];
  return { ...workspace.locate(path, from.line, to.line), startColumn: from.column, endColumn: to.column };
}
