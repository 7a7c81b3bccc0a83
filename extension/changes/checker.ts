import type * as vscode from 'vscode';
import type { CheckReport } from '../../engine/reports/check';
import { portablePath } from '../../engine/workspace/paths';
import type { EngineClient, JobOptions, Outcome } from '../worker/engine-client';
import { folderOf, pathOf } from '../workspace/documents';
import { editorProblem } from '../workspace/editor-problem';
import { workspaceRequest } from '../workspace/workspace-request';
import type { BaselineStore } from './baseline-store';
import { baselineFor, digest, type FileBaseline } from './baselines';
import { ReportCache } from './report-cache';
import { SaveHistory } from './save-history';

/** A report on one file, with the two texts that it is about. */
export interface Checked {
  report: CheckReport;
  text: string;
  against: FileBaseline;
}

export type CheckOptions = Omit<JobOptions<never>, 'onReport'> & { skipsCache?: boolean; isAutomatic?: boolean };

/** Compares one document with its baseline, unless the answer is known. */
export class Checker {
  readonly saves = new SaveHistory();
  readonly cache = new ReportCache<CheckReport>();

  constructor(
    private readonly engine: EngineClient,
    private readonly store: BaselineStore,
  ) {}

  baselineOf(document: vscode.TextDocument, text = document.getText()): Promise<FileBaseline> {
    return baselineFor(pathOf(document.uri), text, this.store, this.saves, folderOf(document.uri));
  }

  /** What an accepted change to a file holds for, whether or not it is open. */
  async baseOf(path: string, cwd: string): Promise<string> {
    return (await baselineFor(path, '', this.store, this.saves, cwd)).base;
  }

  async check(document: vscode.TextDocument, options: CheckOptions): Promise<Outcome<Checked>> {
    const { uri, isDirty, languageId } = document;
    const [path, cwd, text] = [pathOf(uri), folderOf(uri), document.getText()];
    const [against, request] = await Promise.all([this.baselineOf(document, text), workspaceRequest(cwd, uri)]);
    const { label, id } = against;
    // With no earlier text, the engine is still the one to say whether this is a test, or in a language that it lacks.
    const baseline = against.baseline ?? { kind: 'text', text, label };
    // The file on disk may be written again at any moment, so the text is handed over even when it is saved.
    const unsaved = { ...request.unsaved, [path]: text };
    const key = digest(JSON.stringify([id, request.overrides, request.fallbacks, unsaved]));
    let report = options.skipsCache ? undefined : this.cache.get(path, key);
    if (!report) {
      const { isAutomatic } = options;
      const job = {
        ...request,
        unsaved,
        paths: [portablePath(cwd, path)],
        baseline,
        isAutomatic,
        withBaselineText: true,
      };
      const outcome = await this.engine.run('check', job, options);
      if (outcome.kind !== 'done') return outcome;
      report = against.baseline ? outcome.report : asNew(outcome.report);
      if (report.outcome === 'checked') this.cache.set(path, key, report);
    }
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
