import { isDeepStrictEqual } from 'node:util';
import * as vscode from 'vscode';
import type { Place } from '../../engine/features/clones/clone-requests';
import { removalsOf, type ShownPair } from '../../engine/reports/clone-views';
import { type Problem, schemaVersion } from '../../engine/reports/common';
import type { ReportAction } from '../../engine/reports/view-messages';
import { warnOf } from '../advice/advice';
import type { Services } from '../services';
import type { Mark, Task } from '../view/task';
import { untrusted } from '../view/task-run';
import type { JobOptions, Outcome } from '../worker/engine-client';
import type { JobRequest } from '../worker/protocol';
import { fileUri, warn } from '../workspace/documents';
import type { Reach } from '../workspace/inputs';
import { workspaceRequest } from '../workspace/workspace-request';
import { Anchors } from './anchors';
import { connectDetector, detectorRunsCode } from './detector-setting';
import { pairMarks } from './pair-marks';

/** One explanation. Toggles ask about the same texts and the same detector, or the segments' ids would not fit. */
interface Examination {
  request: JobRequest<'explainClones'>;
  options: JobOptions<never>;
  report: ShownPair;
  update(change: Partial<ShownPair>): void;
}

let examined: PairTask | undefined;

/** The pair in the side view, if it shows one. */
export const examinedPair = (): PairTask | undefined => examined;

/** Opens two functions side by side, and explains them. */
export async function examinePair(services: Services, cwd: string, a: Place, b: Place): Promise<void> {
  for (const [{ file, line }, viewColumn] of [
    [b, vscode.ViewColumn.Two],
    [a, vscode.ViewColumn.One],
  ] as const) {
    const selection = new vscode.Range(line - 1, 0, line - 1, 0);
    try {
      const editor = await vscode.window.showTextDocument(fileUri(cwd, file), {
        viewColumn,
        selection,
        preview: false,
      });
      // Both start at the same height, to be read across.
      editor.revealRange(selection, vscode.TextEditorRevealType.AtTop);
    } catch {
      return warn(`${file} could not be opened. If it was moved or deleted, find clones again.`);
    }
  }
  await services.presenter.show(new PairTask(services, cwd, { a, b }));
}

export class PairTask implements Task<ShownPair> {
  readonly title = 'Two functions';
  readonly keepsFocus = true;
  private readonly anchors: Anchors;
  private latest: Examination | undefined;

  constructor(
    private readonly services: Services,
    readonly cwd: string,
    private readonly asked: { a: Place; b: Place },
  ) {
    this.anchors = new Anchors(cwd);
  }

  get runsCode(): boolean {
    return detectorRunsCode();
  }

  get subject(): vscode.Uri {
    return fileUri(this.cwd, this.asked.a.file);
  }

  reach({ behaviour, problem }: ShownPair): Reach {
    return behaviour && behaviour.outcome !== 'not-run' ? 'project' : problem ? 'sources' : 'cited';
  }

  get places(): { a: Place; b: Place } {
    return { a: this.anchors.follow(this.asked.a), b: this.anchors.follow(this.asked.b) };
  }

  watch(): vscode.Disposable {
    const set = (task: PairTask | undefined) => {
      examined = task;
      void vscode.commands.executeCommand('setContext', 'inquest.clonePair', task !== undefined);
    };
    set(this);
    return new vscode.Disposable(() => set(undefined));
  }

  async run({ onReport, ...rest }: JobOptions<ShownPair>): Promise<Outcome<ShownPair>> {
    this.latest = undefined;
    const { model, ...detector } = await connectDetector(this.services.models);
    const request = { ...(await this.request()), ...detector };
    const outcome = await this.services.engine.run('explainClones', request, { ...rest, model });
    if (outcome.kind !== 'done') return outcome;
    const examination: Examination = {
      request,
      options: { signal: rest.signal, deadlineSeconds: rest.deadlineSeconds, model },
      report: { ...outcome.report, off: [], isAsking: false, isRunning: false },
      update(change) {
        examination.report = { ...examination.report, ...change };
        if (!rest.signal?.aborted) onReport?.(examination.report);
      },
    };
    if (!rest.signal?.aborted) this.latest = examination;
    return { kind: 'done', report: examination.report };
  }

  marks(report: ShownPair): Mark[] {
    return pairMarks(report);
  }

  async act({ name, index }: ReportAction): Promise<void> {
    const examination = this.latest;
    if (!examination) return;
    if (name === 'toggle') await this.toggle(examination, index);
    else if (name === 'behaviour') await this.runBoth(examination);
    else if (name === 'strike') {
      const toggled = removalsOf(examination.report)[index];
      examination.update({ toggled, off: toggled?.segments ?? [], chosen: index, isAsking: false });
    }
  }

  /** Explains again in place, so that the reader and the keyboard stay where they are. */
  async relabelled(): Promise<void> {
    const examination = this.latest;
    const now = await this.request();
    const isUnedited = examination && isDeepStrictEqual({ ...examination.request, ...now }, examination.request);
    if (!isUnedited) return this.services.presenter.runAgain();
    examination.update({ off: [], toggled: undefined, chosen: undefined, isAsking: true });
    const outcome = await this.services.engine.run('explainClones', examination.request, examination.options);
    if (outcome.kind === 'cancelled') return;
    if (outcome.kind === 'stopped') return this.services.presenter.runAgain();
    const { isRunning, behaviour } = examination.report;
    examination.report = { ...outcome.report, off: [], isAsking: false, isRunning, behaviour };
    examination.update({});
  }

  private async request(): Promise<JobRequest<'cloneBehaviour'>> {
    return { ...(await workspaceRequest(this.cwd, fileUri(this.cwd, this.asked.a.file))), ...this.places };
  }

  private async toggle(examination: Examination, id: number): Promise<void> {
    const before = examination.report;
    const off = before.off.includes(id) ? before.off.filter((each) => each !== id) : [...before.off, id];
    if (off.length === 0) return examination.update({ off, toggled: undefined, chosen: 0, isAsking: false });
    examination.update({ off, chosen: undefined, isAsking: true });
    const request = { ...examination.request, toggled: off };
    const outcome = await this.services.engine.run('explainClones', request, examination.options);
    // A later click has taken over.
    if (examination.report.off !== off || outcome.kind === 'cancelled') return;
    const answer = outcome.kind === 'done' ? outcome.report : undefined;
    const isSame = answer?.a?.source === before.a?.source && answer?.b?.source === before.b?.source;
    if (answer?.toggled && isSame) return examination.update({ toggled: answer.toggled, isAsking: false });
    examination.update({ off: examination.report.toggled?.segments ?? [], isAsking: false });
    const problem = outcome.kind === 'done' ? outcome.report.problem : outcome.problem;
    if (problem) warnOf(problem, this);
    else warn(isSame ? 'The detector had no answer for that removal.' : 'The code has changed. Choose Run again.');
  }

  private async runBoth({ options, report, update }: Examination): Promise<void> {
    const notRun = (problem: Problem): ShownPair['behaviour'] => ({
      schemaVersion,
      kind: 'clones-behaviour',
      outcome: 'not-run',
      reason: problem.cause,
      problem,
      runs: 0,
      seed: 0,
      notices: [],
    });
    if (report.isRunning) return;
    if (!vscode.workspace.isTrusted) return update({ behaviour: notRun(untrusted) });
    update({ isRunning: true, behaviour: undefined });
    const { engine, sandbox } = this.services;
    const allowed = { ...options, model: undefined, allowWithoutSandbox: () => sandbox.allow() };
    const outcome = await engine.run('cloneBehaviour', await this.request(), allowed);
    if (outcome.kind === 'cancelled') return;
    update({ isRunning: false, behaviour: outcome.kind === 'done' ? outcome.report : notRun(outcome.problem) });
  }
}
