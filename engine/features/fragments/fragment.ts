import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Language } from '../../languages/language';
import { languageOf, languages, unknownLanguage } from '../../languages/languages';
import type { ProgramSource, Running } from '../../languages/running';
import type { Location } from '../../reports/common';
import { normaliseText } from '../../workspace/decode';
import { LimitError, limits } from '../../workspace/limits';
import { canonicalPath } from '../../workspace/paths';
import { ProblemError } from '../../workspace/problem-error';
import { Workspace, whyUnread } from '../../workspace/workspace';
import type { RunRequest } from './run-request';

export interface Fragment {
  language: Language;
  running: Running;
  workspace: Workspace;
  source: ProgramSource;
  location: Location;
}

export function readFragment(request: RunRequest): Fragment {
  const { file, untitled } = request;
  const editorId = untitled?.language.toLowerCase() ?? '';
  const language = untitled ? languages.find(({ editorIds }) => Object.hasOwn(editorIds, editorId)) : languageOf(file);
  if (!language) throw unknownLanguage(file);
  const path = untitled
    ? join(canonicalPath(request.cwd), `untitled${language.editorIds[editorId]}`)
    : canonicalPath(file, request.cwd);
  if (!existsSync(dirname(path))) throw whyUnread(path, file);
  const workspace = new Workspace(request, language.projectOf(dirname(path)));
  const text = untitled ? normaliseText(untitled.text) : workspace.read(path);
  if (text === undefined) throw workspace.whyUnread(path);
  if (text.length > limits.fileBytes) throw new LimitError('too-large', file);

  const lineCount = text.replace(/\n$/, '').split('\n').length;
  const asked = request.selection;
  if (asked && (asked.startLine > lineCount || asked.startLine > asked.endLine)) {
    const cause = `${file} has no lines ${asked.startLine} to ${asked.endLine}.`;
    throw new ProblemError('bad-selection', cause, `Choose lines from 1 to ${lineCount}, the first one first.`);
  }
  const selection = asked && asked.endLine > lineCount ? { ...asked, endLine: lineCount, endColumn: undefined } : asked;
  const location = {
    file: untitled ? file : workspace.relative(path),
    ...(selection ?? { startLine: 1, endLine: lineCount }),
  };
  return { language, running: language.running, workspace, source: { path, text, selection }, location };
}
