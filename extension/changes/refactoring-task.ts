import { dirname } from 'node:path';
import type * as vscode from 'vscode';
import type { ReportAction, ShownCheckReport } from '../../engine/reports/view-messages';
import { leftToDecide } from '../../engine/reports/witness-wording';
import type { Services } from '../services';
import type { Task } from '../view/task';
import type { JobOptions, Outcome } from '../worker/engine-client';
import { rootPaths, warn } from '../workspace/documents';
import { accept, decideBaseline, finishing, type Judged, listAccepted, unaccept } from './baseline-decisions';
import type { Checkpoint, StoredBaselines } from './baseline-store';
import { openDiff, saveTest } from './verdict-actions';
import { checkWhole, commonFolder, joined, type Part } from './whole-change';

/** Shows the whole change, and ends the refactoring once nothing in it is left to decide. */
export const finishRefactoring = (services: Services): Promise<void> => show(services, true);

/** Shows the whole of the refactoring that is under way, or else of the last one. */
export const reviewRefactoring = (services: Services): Promise<void> => show(services, false);

async function show(services: Services, isFinishing: boolean): Promise<void> {
  const { refactoring } = reviewed(services.verdicts.store.state);
  if (!refactoring) return warn('There is no refactoring. Run "Inquest: Start Refactoring" before you edit.');
  const roots = rootPaths();
  const folders = roots.length > 0 ? roots : Object.keys(refactoring.texts).map((path) => dirname(path));
  await services.presenter.show(
    new RefactoringTask(services, folders, isFinishing ? services.verdicts.store.state.refactoring : undefined),
  );
}

/** The state as it is during the refactoring, also once that is over. */
const reviewed = (state: StoredBaselines): StoredBaselines =>
  state.refactoring ? state : { ...state, ...state.finished };

class RefactoringTask implements Task<ShownCheckReport> {
  readonly title = 'The whole refactoring';
  readonly runsCode = true;
  readonly topic = 'baseline';
  readonly cwd: string;
  reportSoFar: ShownCheckReport | undefined;
  private parts: Part[] = [];
  private shownFor: StoredBaselines | undefined;
  /** What a button asked for that needs no new check. It is done once. */
  private step: { name: 'finish' } | { name: 'save-test'; part: Part; judged: Judged } | undefined;

  constructor(
    private readonly services: Services,
    readonly folders: string[],
    /** The refactoring that the user asked to finish. One that is begun or resumed later must stay open. */
    private toFinish: Checkpoint | undefined,
  ) {
    this.cwd = commonFolder(folders);
  }

  async run({ onReport: _, ...options }: JobOptions<ShownCheckReport>): Promise<Outcome<ShownCheckReport>> {
    const { services, step, reportSoFar, cwd } = this;
    const { store } = services.verdicts;
    [this.step, this.reportSoFar, this.shownFor] = [undefined, undefined, undefined];
    if (this.toFinish !== store.state.refactoring) this.toFinish = undefined;
    if (!reviewed(store.state).refactoring) throw new Error('The start of the refactoring was taken back.');
    if (!reportSoFar) {
      const outcome = await checkWhole(services, reviewed(store.state), options);
      if (outcome.kind !== 'done') return outcome;
      this.parts = outcome.report;
    }
    const counting = Object.assign({}, ...this.parts.map(({ against }) => against.accepted));
    const report: ShownCheckReport = {
      ...joined(this.parts, cwd),
      refactoring: true,
      accepted: listAccepted(cwd, counting),
    };
    if (step?.name === 'save-test') {
      const { against, report: own } = step.part;
      const saved = await saveTest(services, step.judged, { baseline: against.baseline, seed: own.seed }, options);
      if (saved.kind !== 'done') return saved;
      report.savedTest = saved.report;
    }
    const isSettled =
      this.toFinish === store.state.refactoring && leftToDecide(report) === 0 && services.presenter.isCurrent;
    if (store.state.refactoring && !options.signal?.aborted && (isSettled || step?.name === 'finish')) {
      // If this is taken back, the next run must not finish again.
      this.toFinish = undefined;
      await decideBaseline(services, 'The refactoring is finished.', finishing(store.state));
    }
    this.shownFor = store.state;
    return { kind: 'done', report: { ...report, whole: store.state.refactoring ? 'open' : 'finished' } };
  }

  watch(setStale: (what: string | undefined) => void): vscode.Disposable {
    const { verdicts } = this.services;
    return verdicts.onDidMoveBaseline(() => {
      if (this.shownFor && this.shownFor !== verdicts.store.state) setStale('the baseline');
    });
  }

  async act({ name, index }: ReportAction, report: ShownCheckReport): Promise<void> {
    const { services } = this;
    const { presenter, verdicts } = services;
    const all = this.parts.flatMap((part) =>
      part.report.functions.map((verdict) => ({ part, judged: { verdict, cwd: part.cwd } })),
    );
    const [chosen, accepted, { state }] = [all[index], report.accepted[index], verdicts.store];
    if (name === 'diff')
      return chosen && openDiff(services, chosen.part.cwd, chosen.part.report, chosen.judged.verdict);
    if (name === 'resume') {
      const change = { ...state.finished, setAside: state.accepted, finished: undefined };
      return state.refactoring ? undefined : decideBaseline(services, 'The refactoring goes on.', change);
    }
    if (name === 'unaccept') return accepted && unaccept(services, this.cwd, accepted.file);
    // Nobody can mean to accept, or to leave behind, what they have not seen.
    if (!presenter.isCurrent) {
      warn('The code has changed since this view was made. Decide once it has been checked again.');
      return presenter.runAgain();
    }
    const open = all.map(({ judged }) => judged).filter(({ verdict }) => verdict.verdict !== 'preserved');
    if (name === 'accept-all') return accept(services, open);
    if (name === 'accept') return chosen && accept(services, [chosen.judged]);
    this.step = name === 'finish' ? { name } : name === 'save-test' && chosen ? { name, ...chosen } : undefined;
    this.reportSoFar = report;
    await presenter.runAgain();
  }
}
