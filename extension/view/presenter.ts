import * as vscode from 'vscode';
import type { ViewReport } from '../../engine/reports/view-messages';
import type { Topic } from '../decisions/decisions';
import type { SideView } from './side-view';
import type { SourceMarks } from './source-marks';
import type { Task } from './task';
import { TaskRun } from './task-run';

/** Shows one task at a time in the side view and the source. A newer task cancels the one before it. */
export class Presenter implements vscode.Disposable {
  private current: TaskRun<ViewReport> | undefined;

  constructor(
    private readonly view: SideView,
    private readonly marks: SourceMarks,
  ) {
    view.onReportMessage((message) => void this.current?.receive(message));
  }

  /** Whether the report in view still holds. One that does not must not be carried into a new run. */
  get isCurrent(): boolean {
    return this.current?.stale.length === 0;
  }

  shows(kind: ViewReport['kind']): boolean {
    return this.current?.state.report?.kind === kind;
  }

  async show<Report extends ViewReport>(task: Task<Report>): Promise<void> {
    this.offerUndo(undefined);
    await Promise.all([this.start(task), this.view.reveal(task.keepsFocus)]);
  }

  async runAgain(): Promise<void> {
    if (this.current) await this.start(this.current.task);
  }

  async saveAndRunAgain(): Promise<void> {
    await this.current?.saveData();
    await this.runAgain();
  }

  /** Makes the report again if a decision bears on it. A task that is under way has made that decision itself. */
  async followDecision(topic: Topic): Promise<void> {
    if (this.current?.task.topic === topic && this.current.state.status.kind !== 'running') await this.runAgain();
  }

  /** Names the latest decision above the report, with a way to take it back. */
  offerUndo(decision: string | undefined): void {
    this.view.update({ decision });
  }

  cancel(): void {
    this.current?.cancel();
  }

  clear(): void {
    this.current?.dispose();
    this.current = undefined;
    this.offerUndo(undefined);
    this.render();
  }

  dispose(): void {
    this.current?.dispose();
  }

  private start(task: Task<ViewReport>): Promise<void> {
    this.current?.dispose();
    this.current = new TaskRun(task, () => this.render());
    return this.current.start();
  }

  private render(): void {
    const task = this.current?.state;
    this.view.update({ task });
    this.marks.show(this.current?.task.cwd ?? '', this.current?.marks ?? []);
    void vscode.commands.executeCommand('setContext', 'inquest.task', task?.status.kind);
  }
}
