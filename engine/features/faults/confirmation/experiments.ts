import type { TestResult } from '../../../languages/testing';
import { NativeCodeProblem } from '../../../process/containment';
import { containmentForTests } from '../../../process/sandbox';
import { clip } from '../../../reports/clip';
import type { Fix } from '../../../reports/explain';
import { applyEdit, basisOf, unifiedDiff } from '../../../workspace/line-edits';
import { ProblemError } from '../../../workspace/problem-error';
import { flakyProblem } from '../evidence/check-flakiness';
import { type Dossier, type FailedResult, hasFailed, nowPasses } from '../evidence/dossier';
import type { Unit } from '../evidence/function-index';
import type { Lab } from '../evidence/lab';
import type { Lead } from '../evidence/leads';
import { idToRerun, secondsFor } from '../evidence/rerun';
import { asFailingTest } from '../evidence/trail';
import type { EditVerdict } from '../investigation/inquiry';
import type { Proposal } from './plan-edits';
import { specialCaseIn } from './special-case';
import { type Overlay, TestRig } from './test-rig';

/** What the experiments on one function came to. */
export interface Tally {
  tried: number;
  fix?: Fix;
  /** An edit that made the test pass, although none of the function's passing tests could check it. */
  uncheckable?: string;
  /** Why a test that still failed may have done so for want of a sandbox. */
  heldBack?: string;
  /** Edits that made the test pass, each with a passing test that it broke. */
  tradeOffs: { description: string; broke: string }[];
}

const maxNeighbours = 300;
const maxNeighbourSeconds = 4;

/** Tries edits out of the user's sight, one at a time, and keeps what they showed. */
export class Experiments {
  readonly tallies = new Map<Unit, Tally>();
  /** Why no edit could be tried, if none could. */
  obstacle?: string;
  private queue: Promise<unknown> = Promise.resolve();

  private constructor(
    private readonly lab: Lab,
    private readonly dossier: Dossier,
    readonly rig: TestRig,
    readonly sandbox: string,
  ) {}

  static async prepare(lab: Lab, dossier: Dossier, allowWithoutSandbox?: () => Promise<boolean>): Promise<Experiments> {
    const containment = await containmentForTests(lab.workspace.settings.experiments.allowNetwork);
    const { sandbox } = containment;
    const rig = new TestRig(lab, dossier, containment);
    const experiments = new Experiments(lab, dossier, rig, sandbox?.name ?? 'none');
    if (lab.budgets.experimentSeconds === 0) experiments.obstacle = '`budgets.experimentSeconds` is 0.';
    else if (!sandbox && allowWithoutSandbox && !(await allowWithoutSandbox())) {
      experiments.obstacle = 'This system has no OS sandbox, and running edited code without one was declined.';
    }
    return experiments;
  }

  get tried(): number {
    return [...this.tallies.values()].reduce((sum, { tried }) => sum + tried, 0);
  }

  /** Whether edits can tell anything of this failure. If not, `obstacle` says why. */
  async canJudge(failed: FailedResult): Promise<boolean> {
    if (this.dossier.flaky) this.obstacle = 'The test passes at times with no edit, so a pass would prove nothing.';
    if (this.obstacle) return false;
    const control = await this.rig.control(failed).catch((error: unknown) => {
      if (error instanceof ProblemError)
        return { status: 'differs' as const, how: `does not start. ${error.problem.cause}`, refused: [] };
      throw error;
    });
    if (control.status === 'fails' || failed !== this.dossier.failing[0]) return control.status === 'fails';
    if (control.status === 'passes') {
      this.dossier.flaky = {
        ...flakyProblem(failed.id, 1, 2),
        cause: `${failed.id} failed, then passed in a later run of the same code.`,
      };
      return this.canJudge(failed);
    }
    this.obstacle =
      NativeCodeProblem.among(control.refused)?.message ??
      'Edited code may write only to temporary folders and cannot reach other services, ' +
        `and held to that the test ${control.how}. ` +
        'If it needs the network or a database, set `experiments.allowNetwork` in inquest.json.';
    return false;
  }

  tryEdit(proposal: Proposal): Promise<EditVerdict> {
    const verdict = this.queue.then(() => this.judge(proposal));
    this.queue = verdict.catch(() => {});
    return verdict;
  }

  private async judge({ lead, source, description, edit: makeEdit }: Proposal): Promise<EditVerdict> {
    const { lab, dossier } = this;
    const fixed = new Set([...this.tallies.values()].flatMap(({ fix }) => fix?.testsFixed ?? []));
    const reaching = dossier.failing.filter((failed) => lead.failed.includes(failed));
    const target = reaching.find(({ id }) => !fixed.has(id)) ?? reaching[0];
    if (!target || !(await this.canJudge(target)))
      return { status: 'not-tried', detail: this.obstacle ?? 'The test does not fail alone.' };

    const edit = makeEdit();
    const text = lab.workspace.read(lead.unit.path) ?? '';
    const edited = applyEdit(text, edit);
    if (edited === undefined || edited === text)
      return { status: 'invalid', detail: 'The edit does not change those lines.' };
    const trick =
      source === 'model'
        ? specialCaseIn(lab, asFailingTest(lab, dossier, target), lead.unit, dossier.calls.get(lead.unit) ?? [], edit)
        : undefined;
    if (trick) return { status: 'special-case', detail: `That is no fix: ${trick}.` };

    const tally = this.tallies.get(lead.unit) ?? { tried: 0, tradeOffs: [] };
    this.tallies.set(lead.unit, tally);
    tally.tried++;
    const outcome = await this.run(lead, target, new Map([[lead.unit.path, edited]]));
    if ('broke' in outcome) {
      tally.tradeOffs.push({ description, broke: outcome.broke });
      return { status: 'breaks-others', detail: `The test passes, but ${outcome.broke} passed before and now fails.` };
    }
    if ('unchecked' in outcome) {
      tally.uncheckable ??= description;
      return {
        status: 'not-tried',
        detail: 'The test passes, but the passing tests that run this code cannot run in containment.',
      };
    }
    if ('heldBack' in outcome) {
      tally.heldBack ??= outcome.heldBack;
      return { status: 'not-tried', detail: outcome.heldBack };
    }
    if ('status' in outcome) return outcome;
    if (outcome.testsFixed.length > (tally.fix?.testsFixed.length ?? 0)) {
      const diff = unifiedDiff(edit.location.file, text, edited);
      tally.fix = { source, description, edit: { ...edit, basis: basisOf(text) }, diff, ...outcome };
    }
    return {
      status: 'confirmed',
      detail: `The test passes, and so do the ${outcome.neighboursPassed} passing tests that run this code.`,
    };
  }

  private async run(
    lead: Lead,
    target: FailedResult,
    overlay: Overlay,
  ): Promise<
    | EditVerdict
    | { broke: string }
    | { unchecked: number }
    | { heldBack: string }
    | Pick<Fix, 'testsFixed' | 'neighboursPassed' | 'neighboursUnchecked'>
  > {
    const neighbours = neighboursOf(lead);
    const control = await this.rig.control(target);
    if (control.status === 'fails' && control.quick) {
      const { session, seconds } = control.quick;
      const trial = await session.trial([idToRerun(target)], overlay, seconds);
      if (trial.status === 'invalid') return doesNotCompile(trial.compileError);
      if (trial.status === 'timed-out' || trial.status === 'crashed')
        return { status: 'still-fails', detail: `The test ${trial.status.replace('-', ' ')}.` };
      if (trial.status === 'ran' && !nowPasses(target, trial.results))
        return stillFails(trial.results, session.refused);
      const broke = trial.status === 'ran' ? await this.rig.firstBroken(session, overlay, neighbours) : undefined;
      if (broke) return { broke };
    }

    // Other failing tests come last, since one of them may hang or end the process.
    const others = lead.failed.filter((failed) => failed !== target && hasFailed(failed)).slice(0, 30);
    const seconds = Math.min(this.lab.budgets.testSeconds, secondsFor(this.lab, target), 3 + 3 * target.seconds);
    const { results, loadFailure, loaded, refused } = await this.rig.runInFull(
      overlay,
      [target, ...neighbours, ...others],
      Math.max(seconds, 3),
    );
    if (loadFailure?.failure?.syntaxError) return doesNotCompile(loadFailure.failure.syntaxError.message);
    const passes = (failed: TestResult) =>
      failed.failure?.phase === 'import'
        ? !loadFailure && results.length > 0 && !results.some(hasFailed)
        : nowPasses(failed, results);
    if (!passes(target)) return stillFails(loadFailure ? [loadFailure] : results, refused);
    if (!loaded)
      return { status: 'not-tried', detail: 'The test did not load the edited file, so its passing shows nothing.' };
    const notPassing = neighbours.filter((neighbour) => !nowPasses(neighbour, results));
    const [broken] = await this.rig.stillPassing(notPassing);
    if (broken) return { broke: broken.id };
    if (notPassing.length > 0 && notPassing.length === neighbours.length) return { unchecked: notPassing.length };
    return {
      testsFixed: [target, ...others].filter(passes).map(({ id }) => id),
      neighboursPassed: neighbours.length - notPassing.length,
      neighboursUnchecked: notPassing.length || undefined,
    };
  }
}

/** The passing tests that run the function: as many as fit in the time, the quickest first, in their own order. */
function neighboursOf({ passed }: Lead): TestResult[] {
  let seconds = 0;
  const affordable = passed
    .toSorted((a, b) => a.seconds - b.seconds)
    .slice(0, maxNeighbours)
    .filter((neighbour, index) => {
      seconds += neighbour.id === neighbour.testId ? neighbour.seconds : 0;
      return index === 0 || seconds <= maxNeighbourSeconds;
    });
  const chosen = new Set(affordable);
  return passed.filter((neighbour) => chosen.has(neighbour));
}

const doesNotCompile = (reason: string | undefined): EditVerdict => ({
  status: 'invalid',
  detail: reason ? `The edited code does not compile: ${reason}` : 'The edited code has a syntax error.',
});

function stillFails(results: TestResult[], refused: string[]): EditVerdict | { heldBack: string } {
  const heldBack = NativeCodeProblem.among(refused);
  if (heldBack) return { heldBack: heldBack.message };
  const failure = results.find(hasFailed)?.failure;
  return {
    status: 'still-fails',
    detail: failure ? `The test fails with ${failure.type}: ${clip(failure.message, 300)}` : 'The test did not pass.',
  };
}
