import { isDeepStrictEqual } from 'node:util';
import * as vscode from 'vscode';
import type { Problem } from '../../engine/reports/common';
import type { TaskState, TaskStatus, ViewReport } from '../../engine/reports/view-messages';
import { openLocation } from '../workspace/documents';
import { Freshness } from '../workspace/freshness';
import { citedLocations } from './cited-locations';
import type { ReportMessage } from './side-view';
import type { Mark, Task } from './task';

export const untrusted: Problem = {
  code: 'untrusted',
  cause: 'This workspace is not trusted, so Inquest runs none of its code.',
  cure: 'If you trust its authors, trust the workspace and run this again.',
};

/** A click can only cross a few reports on its way from the view. */
const revisionsKept = 16;
let lastRevision = 0;

/** One run of a task: its status, its growing report, and whether that report is still current. */
export class TaskRun<Report extends ViewReport> implements vscode.Disposable {
  private readonly controller = new AbortController();
  private readonly freshness: Freshness;
  private readonly reports = new Map<number, Report>();
  private readonly watcher: vscode.Disposable | undefined;
  private alsoStale: string | undefined;
  private revision = 0;
  private selected = 0;
  private status: TaskStatus = { kind: 'running', progress: 'Starting' };

  constructor(
    readonly task: Task<Report>,
    private onChange: () => void,
  ) {
    this.freshness = new Freshness(task.cwd, () => this.onChange());
    this.watcher = task.watch?.((what) => {
      this.alsoStale = what;
      this.onChange();
    });
  }

  get state(): TaskState {
    const { status, revision, selected } = this;
    const report = this.reports.get(revision);
    const staleFiles = this.freshness.staleFiles.concat(this.alsoStale ?? []);
    return { title: this.task.title, status, report, revision, selected, staleFiles };
  }

  get marks(): Mark[] {
    const report = this.reports.get(this.revision);
    if (!report || this.state.staleFiles.length > 0) return [];
    return this.task.marks?.(report, this.selected) ?? [];
  }

  async start(): Promise<void> {
    const refused = this.task.runsCode && !vscode.workspace.isTrusted;
    this.set(refused ? { kind: 'stopped', problem: untrusted } : this.status, this.task.reportSoFar);
    if (refused) return;
    try {
      const outcome = await vscode.window.withProgress({ location: { viewId: 'inquest.view' } }, () =>
        this.task.run({
          signal: this.controller.signal,
          deadlineSeconds: vscode.workspace.getConfiguration('inquest').get('deadlineSeconds', 1800),
          onProgress: (progress) => this.controller.signal.aborted || this.set({ kind: 'running', progress }),
          onReport: (report) => this.set(this.status, report),
        }),
      );
      if (outcome.kind === 'done') this.set({ kind: 'done' }, outcome.report);
      else this.set(outcome);
    } catch (error) {
      const cause = error instanceof Error ? error.message : String(error);
      this.set({ kind: 'stopped', problem: { code: 'editor-error', cause, cure: 'Run it again.' } });
    }
  }

  cancel(): void {
    if (this.status.kind !== 'running') return;
    this.controller.abort();
    this.set({ kind: 'running', progress: 'Cancelling' });
  }

  async receive(message: ReportMessage): Promise<void> {
    const report = this.reports.get(message.revision);
    if (!report) return;
    if (message.type === 'open') {
      const cited = citedLocations(report).some((location) => isDeepStrictEqual(location, message.location));
      if (cited) await openLocation(this.task.cwd, { ...message.location, startLine: message.line });
    } else if (message.action.name === 'select') {
      this.selected = message.action.index;
      this.onChange();
    } else await this.task.act?.(message.action, report, this.selected);
  }

  dispose(): void {
    this.onChange = () => {};
    this.controller.abort();
    this.freshness.dispose();
    this.watcher?.dispose();
  }

  private set(status: TaskStatus, report?: Report): void {
    this.status = status;
    if (report) {
      this.revision = ++lastRevision;
      this.reports.set(this.revision, report);
      this.reports.delete(this.revision - revisionsKept);
      this.freshness.watch(citedLocations(report).map(({ file }) => file));
    }
    this.onChange();
  }
}
