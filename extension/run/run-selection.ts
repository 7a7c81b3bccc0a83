import { tmpdir } from 'node:os';
import { basename, extname } from 'node:path';
import * as vscode from 'vscode';
import type { FragmentRun } from '../../engine/reports/run';
import type { PinnedRunReport, ReportAction } from '../../engine/reports/view-messages';
import { portablePath } from '../../engine/workspace/paths';
import type { Services } from '../services';
import type { Task } from '../view/task';
import { askForCode } from '../workspace/ask-for-code';
import { bufferName, folderOf, pathOf, warn } from '../workspace/documents';
import { editorProblem } from '../workspace/editor-problem';
import { workspaceRequest } from '../workspace/workspace-request';
import { followSpan, type Span } from './follow-span';
import { runMarks } from './run-marks';

/** Pins last as long as their document is open, and serve any later selection that touches the same code. */
const lastRuns = new WeakMap<vscode.TextDocument, { text: string; span: Span; pins: Map<string, string> }>();

export async function runSelection({ engine, presenter, models, sandbox }: Services): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  if (!editor) return warn('Open some code, select a part of it, and choose Run Selection there.');
  const { uri } = editor.document;
  let { document } = editor;
  const onDisk = uri.scheme === 'file';
  const resource = onDisk ? uri : vscode.workspace.workspaceFolders?.[0]?.uri;
  const cwd = resource ? folderOf(resource) : tmpdir();
  const file = onDisk ? portablePath(cwd, pathOf(uri)) : bufferName(document);
  const chosen = { text: document.getText(), span: spanOf(editor.selection), isCursor: editor.selection.isEmpty };
  const pins = earlierPins(document, chosen.span);

  const task: Task<PinnedRunReport> = {
    title: basename(uri.path),
    cwd,
    subject: uri,
    runsCode: true,
    keepsFocus: true,
    async run(options) {
      const base = await workspaceRequest(cwd, resource);
      if (document.isClosed && !onDisk) throw new Error(`${file} has been closed.`);
      if (document.isClosed) document = await vscode.workspace.openTextDocument(uri);
      const text = document.getText();
      const span = followSpan(chosen.span, chosen.text, text);
      // A script with no extension is known only by the editor's language for it.
      const untitled = onDisk && extname(file) ? undefined : { text, language: document.languageId };
      const place = chosen.isCursor ? { cursorLine: span.startLine } : { selection: span };
      const outcome = await engine.run(
        'run',
        { ...base, file, untitled, ...place, pins: Object.fromEntries(pins) },
        { ...options, onReport: undefined, model: await models.connect(), allowWithoutSandbox: () => sandbox.allow() },
      );
      if (outcome.kind !== 'done') return outcome;
      const { report } = outcome;
      lastRuns.set(document, { text, span: report.location, pins });
      const problem = report.problem && editorProblem(report.problem, 'Run Selection', document.languageId);
      const runs = report.runs.toSorted((a, b) => Number(isBlank(a)) - Number(isBlank(b)));
      const pinned = [...pins].map(([key, value]) => ({ key, value }));
      return { kind: 'done', report: { ...report, runs, problem, pins: pinned } };
    },
    marks: runMarks,
    async act(action, report, selected) {
      if (await changePin(pins, action, report, selected)) await presenter.show({ ...task, keepsFocus: false });
    },
  };
  await presenter.show(task);
}

/** A run that only defined the selected function is no place to start reading. */
const isBlank = ({ outcome, injected, computed, effects, output }: FragmentRun): boolean =>
  outcome === 'completed' && !output && injected.length + computed.length + effects.length === 0;

function spanOf({ start, end, isEmpty }: vscode.Selection): Span {
  const from = { startLine: start.line + 1, startColumn: start.character + 1 };
  // Selecting whole lines leaves the cursor at the start of the next.
  if (end.character === 0 && !isEmpty) return { ...from, endLine: end.line };
  return { ...from, endLine: end.line + 1, endColumn: end.character + 1 };
}

function earlierPins(document: vscode.TextDocument, span: Span): Map<string, string> {
  const last = lastRuns.get(document);
  const earlier = last && followSpan(last.span, last.text, document.getText());
  const touches = earlier && earlier.startLine <= span.endLine && span.startLine <= earlier.endLine;
  return new Map(touches ? last.pins : []);
}

/** Says whether the pins have changed. */
async function changePin(
  pins: Map<string, string>,
  { name, index }: ReportAction,
  report: PinnedRunReport,
  selected: number,
): Promise<boolean> {
  const target = name === 'pin' ? report.runs[selected]?.injected[index] : report.pins[index];
  if (!target || name === 'select') return false;
  if (name === 'unpin') return pins.delete(target.key);
  const prompt = `An expression for ${target.key}, such as 3, 'text' or a call of a constructor.`;
  const value = await askForCode('Pin a Value', prompt, pins.get(target.key) ?? target.value);
  if (value !== undefined) pins.set(target.key, value);
  return value !== undefined;
}
