import { isDeepStrictEqual } from 'node:util';
import * as vscode from 'vscode';
import type { Problem } from '../../engine/reports/common';
import type { TaskState, TaskStatus, ViewReport } from '../../engine/reports/view-messages';
import { portablePath } from '../../engine/workspace/paths';
import { advised, follow, type Offer } from '../advice/advice';
import { openFiles, openLocation, pathOf } from '../workspace/documents';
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
const mostNamed = 3;
let lastRevision = 0;

/** One run of a task: its status, its growing report, and whether that report is still current. */
export class TaskRun<Report extends ViewReport> implements vscode.Disposable {
  private readonly controller = new AbortController();
  private readonly freshness: Freshness;
  private readonly reports = new Map<number, Report>();
  private readonly watcher: vscode.Disposable | undefined;
  private offers: { ofStatus: Offer[]; ofReport: Offer[] } = { ofStatus: [], ofReport: [] };
  /** The latest report in the editor's words. The task gets back its own. */
  private worded: Report | undefined;
  private alsoStale: string | undefined;
  private shownStale = '';
  private revision = 0;
  private selected = 0;
  private status: TaskStatus = { kind: 'running', progress: 'Starting' };

  constructor(
    readonly task: Task<Report>,
    private onChange: () => void,
  ) {
    this.freshness = new Freshness(task, task.runsCode ? 'project' : 'sources', () => {
      // Each keystroke comes here, and the view is sent whole.
      if (this.stale.join() !== this.shownStale) this.publish();
    });
    this.watcher = task.watch?.((what) => {
      this.alsoStale = what;
      this.publish();
    });
  }

  get state(): TaskState {
    const { status, revision, selected, worded: report } = this;
    const { title, cwd } = this.task;
    const [only, other] = vscode.workspace.workspaceFolders ?? [];
    return {
      title,
      status,
      report,
      revision,
      selected,
      staleFiles: this.stale,
      unsavedData: this.freshness.unsavedData.map((path) => portablePath(cwd, path)),
      remedies: this.allOffers.map(({ message, remedy }) => ({ message, label: remedy.label })),
      folder: only && !other && pathOf(only.uri) === cwd ? undefined : cwd,
    };
  }

  get stale(): string[] {
    const all = this.freshness.stale.concat(this.alsoStale ?? []);
    return all.length > mostNamed + 1 ? [...all.slice(0, mostNamed), 'other files'] : all;
  }

  private get allOffers(): Offer[] {
    return [...this.offers.ofStatus, ...this.offers.ofReport];
  }

  get marks(): Mark[] {
    const report = this.reports.get(this.revision);
    if (!report || this.stale.length > 0) return [];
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
      this.freshness.end();
      if (outcome.kind === 'done') this.set({ kind: 'done' }, outcome.report);
      else this.set(outcome);
    } catch (error) {
      this.freshness.end();
      const cause = error instanceof Error ? error.message : String(error);
      this.set({ kind: 'stopped', problem: { code: 'editor-error', cause, cure: 'Run it again.' } });
    }
  }

  cancel(): void {
    if (this.status.kind !== 'running') return;
    this.controller.abort();
    this.set({ kind: 'running', progress: 'Cancelling' });
  }

  async saveData(): Promise<void> {
    const paths = this.freshness.unsavedData;
    for (const document of openFiles()) if (paths.includes(pathOf(document.uri))) await document.save();
  }

  async receive(message: ReportMessage): Promise<void> {
    if (message.type === 'remedy') {
      const offer = this.allOffers.find(
        (each) => each.message === message.message && each.remedy.label === message.label,
      );
      return offer && follow(offer.remedy, this.task);
    }
    const report = this.reports.get(message.revision);
    if (!report) return;
    if (message.type === 'open') {
      const cited = citedLocations(report).some((location) => isDeepStrictEqual(location, message.location));
      if (cited) await openLocation(this.task.cwd, { ...message.location, startLine: message.line });
      return;
    }
    if (message.action.name === 'select') {
      this.selected = message.action.index;
      this.publish();
    }
    await this.task.act?.(message.action, report, this.selected);
  }

  dispose(): void {
    this.onChange = () => {};
    this.controller.abort();
    this.freshness.dispose();
    this.watcher?.dispose();
  }

  private publish(): void {
    this.shownStale = this.stale.join();
    this.onChange();
  }

  private set(status: TaskStatus, report?: Report): void {
    const told = advised(status, this.task);
    [this.status, this.offers.ofStatus] = [told.part, told.offers];
    if (report) {
      const { part, offers } = advised(report, this.task);
      [this.worded, this.offers.ofReport] = [part, offers];
      this.revision = ++lastRevision;
      this.reports.set(this.revision, report);
      this.reports.delete(this.revision - revisionsKept);
      this.freshness.reach = this.task.reach?.(report) ?? this.freshness.reach;
      this.freshness.cite(citedLocations(report).map(({ file }) => file));
    }
    this.publish();
  }
}
