import type * as vscode from 'vscode';
import type { CheckReport } from '../../engine/reports/check';
import { portablePath } from '../../engine/workspace/paths';
import type { EngineClient, JobOptions, Outcome } from '../worker/engine-client';
import { currentText, folderOf, pathOf } from '../workspace/documents';
import { editorProblem } from '../workspace/editor-problem';
import { workspaceRequest } from '../workspace/workspace-request';
import type { BaselineStore } from './baseline-store';
import { baselineFor, type FileBaseline } from './baselines';
import { SaveHistory } from './save-history';

/** A report on one file, with the two texts that it is about. */
export interface Checked {
  report: CheckReport;
  text: string;
  against: FileBaseline;
}

export type CheckOptions = Omit<JobOptions<never>, 'onReport'> & { inputs?: string[]; isAutomatic?: boolean };

/** Compares one document with its baseline. */
export class Checker {
  readonly saves = new SaveHistory();

  constructor(
    private readonly engine: EngineClient,
    private readonly store: BaselineStore,
  ) {}

  baselineOf(document: vscode.TextDocument, text = document.getText()): Promise<FileBaseline> {
    return baselineFor(pathOf(document.uri), text, this.store, this.saves, folderOf(document.uri), currentText);
  }

  async check(document: vscode.TextDocument, options: CheckOptions): Promise<Outcome<Checked>> {
    const { uri, isDirty, languageId } = document;
    const [path, cwd, text] = [pathOf(uri), folderOf(uri), document.getText()];
    const { accepted } = this.store.state;
    const [against, request] = await Promise.all([this.baselineOf(document, text), workspaceRequest(cwd, uri)]);
    const { label } = against;
    const { [path]: own, ...others } = accepted;
    // What was accepted and then put back must not return with the next edit to those lines.
    const hasLapsed = !isDirty && own?.base === against.base && !against.accepted?.[path];
    // A decision that was made while the baseline was being read is newer than this finding.
    if (hasLapsed && this.store.state.accepted === accepted) await this.store.update({ accepted: others });
    // With no earlier text, the engine is still the one to say whether this is a test, or in a language that it lacks.
    const baseline = against.baseline ?? { kind: 'text', text, label };
    // The file on disk may be written again at any moment, so the text is handed over even when it is saved.
    const unsaved = { ...request.unsaved, [path]: text };
    const { isAutomatic, inputs } = options;
    const paths = [portablePath(cwd, path)];
    const job = { ...request, unsaved, paths, baseline, inputs, isAutomatic, withBaselineText: true };
    const outcome = await this.engine.run('check', job, options);
    if (outcome.kind !== 'done') return outcome;
    const report = against.baseline ? outcome.report : asNew(outcome.report);
    if (!isDirty && report.outcome === 'checked' && !options.signal?.aborted) this.saves.saved(path, text);
    const problem = report.problem && editorProblem(report.problem, 'Check Changes', languageId);
    return { kind: 'done', report: { report: { ...report, baseline: label, problem }, text, against } };
  }
}

function asNew(report: CheckReport): CheckReport {
  const [file] = report.files;
  if (file?.state !== 'unchanged') return report;
  const reason = 'The baseline does not hold this file, so there is nothing to compare.';
  return { ...report, verdict: 'inconclusive', files: [{ file: file.file, state: 'new', reason }] };
}
