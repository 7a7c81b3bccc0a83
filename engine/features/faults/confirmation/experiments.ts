import { withLayer } from '../../../experiments/checks/project-layer';
import { cureForRefusal } from '../../../experiments/checks/refusals';
import type { FailedResult } from '../../../experiments/checks/test-results';
import { TestRig } from '../../../experiments/checks/test-rig';
import { tryPatch } from '../../../experiments/checks/try-patch';
import { NativeCodeProblem } from '../../../process/containment';
import { containmentForTests } from '../../../process/sandbox';
import type { Fix } from '../../../reports/explain';
import { applyEdit, basisOf, unifiedDiff } from '../../../workspace/line-edits';
import { ProblemError } from '../../../workspace/problem-error';
import { flakyProblem } from '../evidence/check-flakiness';
import type { Unit } from '../evidence/function-index';
import type { GatheredEvidence } from '../evidence/gathered-evidence';
import type { TestProject } from '../evidence/test-project';
import { asFailingTest } from '../evidence/trail';
import type { Regression } from '../history/regression';
import type { EditVerdict } from '../investigation/inquiry';
import type { Proposal } from './plan-edits';
import { specialCaseIn } from './special-case';

/** What the experiments on one function came to. */
export interface Tally {
  tried: number;
  fix?: Fix;
  /** What was thought of the fix before it was tried. */
  proposal?: Pick<Proposal, 'likelihood' | 'onlyMends' | 'isFitted'>;
  /** The changes that broke a test, if it is among them. */
  regression?: Regression;
  /** Passing tests were seen to notice a wrong edit to the statement that the fix changes. */
  isPinned?: boolean;
  /** The share of passing tests in which the fix changes what the function does. */
  sideEffects?: number;
  /** Why the fix confirms nothing. */
  doubt?: string;
  isSingledOut?: boolean;
  /** An edit that made the test pass, although none of the function's passing tests could check it. */
  uncheckable?: string;
  /** Why a test that still failed may have done so for want of a sandbox. */
  heldBack?: string;
  /** Edits that made the test pass, each with a passing test that it broke. */
  tradeOffs: { description: string; line: number; broke: string }[];
}

/** With `messages`, the test still fails: these are its words without the edit and with it. */
type Tried = EditVerdict & { messages?: [before: string, after: string] };

const seedOf = (project: TestProject) => project.seed + 2;

/** Tries edits out of the user's sight, one at a time, and keeps what they showed. */
export class Experiments {
  readonly tallies = new Map<Unit, Tally>();
  /** Why no edit could be tried, if none could. */
  obstacle?: string;
  private queue: Promise<unknown> = Promise.resolve();

  private constructor(
    private readonly project: TestProject,
    private readonly evidence: GatheredEvidence,
    readonly rig: TestRig,
    readonly sandbox: string,
  ) {}

  static async prepare(
    project: TestProject,
    evidence: GatheredEvidence,
    allowWithoutSandbox?: () => Promise<boolean>,
  ): Promise<Experiments> {
    const containment = await containmentForTests(project.workspace.settings.experiments.allowNetwork);
    const { sandbox } = containment;
    const rig = new TestRig(
      {
        seed: seedOf(project),
        fileOf: (result) => evidence.fileOf(result),
        openSession: (options) => project.sessionForTrials(options),
        withSession: (options, use) => project.withSession(options, use),
      },
      project.budgets.testSeconds,
      containment,
    );
    const experiments = new Experiments(project, evidence, rig, sandbox?.name ?? 'none');
    if (project.budgets.experimentSeconds === 0) experiments.obstacle = '`budgets.experimentSeconds` is 0.';
    else if (!sandbox && allowWithoutSandbox && !(await allowWithoutSandbox())) {
      experiments.obstacle = 'This system has no OS sandbox, and running edited code without one was declined.';
    }
    return experiments;
  }

  /** Starts the process that will screen the edits, where that needs nobody's consent and can meet no other. */
  static async loadAhead(project: TestProject, evidence: GatheredEvidence): Promise<void> {
    const [first] = evidence.failing;
    const { allowNetwork } = project.workspace.settings.experiments;
    if (!first || first.failure.phase === 'import' || allowNetwork || project.budgets.experimentSeconds === 0) return;
    const containment = await containmentForTests(allowNetwork);
    if (!containment.sandbox || project.isClosed) return;
    // Whoever comes to need it meets its failure.
    await project
      .sessionForTrials({ files: [evidence.fileOf(first)], seed: seedOf(project), containment })
      .catch(() => {});
  }

  get tried(): number {
    return [...this.tallies.values()].reduce((sum, { tried }) => sum + tried, 0);
  }

  /** Whether edits can tell anything of this failure. If not, `obstacle` says why. */
  async canJudge(failed: FailedResult): Promise<boolean> {
    if (this.evidence.flaky) this.obstacle = 'The test passes at times with no edit, so a pass would prove nothing.';
    if (this.obstacle) return false;
    const control = await this.rig.control(failed).catch((error: unknown) => {
      if (error instanceof ProblemError)
        return { status: 'differs' as const, how: `does not start. ${error.problem.cause}`, refused: [] };
      throw error;
    });
    if (control.status === 'fails' || failed !== this.evidence.failing[0]) return control.status === 'fails';
    if (control.status === 'passes') {
      this.evidence.flaky = {
        ...flakyProblem(failed.id, 1, 2),
        cause: `${failed.id} failed, then passed in a later run of the same code.`,
      };
      return this.canJudge(failed);
    }
    const layered = await withLayer(this.project.workspace.root, this.rig.containment);
    if (layered) {
      this.rig.changeContainment(layered);
      return this.canJudge(failed);
    }
    this.obstacle =
      NativeCodeProblem.among(control.refused)?.message ??
      'Edited code may write only to temporary folders and cannot reach other services, ' +
        `and held to that the test ${control.how}. ${cureForRefusal(control.refused[0])}`;
    return false;
  }

  tryEdit(proposal: Proposal): Promise<Tried> {
    return this.inTurn(() => this.judge(proposal));
  }

  /** The rig serves one experiment at a time. */
  inTurn<Result>(experiment: () => Promise<Result>): Promise<Result> {
    const result = this.queue.then(experiment);
    this.queue = result.catch(() => {});
    return result;
  }

  tallyOf(unit: Unit): Tally {
    const tally = this.tallies.get(unit) ?? { tried: 0, tradeOffs: [] };
    this.tallies.set(unit, tally);
    return tally;
  }

  private async judge(proposal: Proposal): Promise<Tried> {
    const { suspect, source, description, edit: makeEdit } = proposal;
    const { project, evidence } = this;
    const fixed = new Set([...this.tallies.values()].flatMap(({ fix }) => fix?.testsFixed ?? []));
    const reaching = evidence.failing.filter((failed) => suspect.failed.includes(failed));
    const target = reaching.find(({ id }) => !fixed.has(id)) ?? reaching[0];
    if (!target || !(await this.canJudge(target)))
      return { status: 'not-tried', detail: this.obstacle ?? 'The test does not fail alone.' };

    const edit = makeEdit();
    const text = project.workspace.read(suspect.unit.path) ?? '';
    const edited = applyEdit(text, edit);
    if (edited === undefined || edited === text)
      return { status: 'invalid', detail: 'The edit does not change those lines.' };
    const trick =
      source === 'model'
        ? specialCaseIn(
            project,
            asFailingTest(project, evidence, target),
            suspect.unit,
            evidence.calls.get(suspect.unit) ?? [],
            edit,
          )
        : undefined;
    if (trick) return { status: 'special-case', detail: `That is no fix: ${trick}.` };

    const tally = this.tallyOf(suspect.unit);
    tally.tried++;
    const overlay = new Map([[suspect.unit.path, edited]]);
    const isProposed = source === 'model';
    const { failed, passed } = suspect;
    const mayBeData = !project.functions.isCode(suspect.unit.path);
    const outcome = await tryPatch(this.rig, { overlay, target, failed, passed, isProposed, mayBeData });
    switch (outcome.status) {
      case 'breaks':
        tally.tradeOffs.push({ description, line: edit.location.startLine, broke: outcome.broke });
        return {
          status: 'breaks-others',
          detail: `The test passes, but ${outcome.broke} passed before and now fails.`,
        };
      case 'unchecked':
        tally.uncheckable ??= description;
        return {
          status: 'not-tried',
          detail: 'The test passes, but the passing tests that run this code cannot run in containment.',
        };
      case 'held-back':
        tally.heldBack ??= outcome.detail;
        return { status: 'not-tried', detail: outcome.detail };
      case 'fixes': {
        const { status: _, ...counts } = outcome;
        // A small edit says more than taking back changes of which the history could not single one out.
        const isRough = tally.fix?.source === 'undo' && !tally.regression?.singledOut.includes(suspect.unit);
        if (counts.testsFixed.length + Number(isRough) > (tally.fix?.testsFixed.length ?? 0)) {
          tally.proposal = proposal;
          tally.isPinned = undefined;
          const diff = unifiedDiff(edit.location.file, text, edited);
          tally.fix = { source, description, edit: { ...edit, basis: basisOf(text) }, diff, ...counts };
        }
        const detail = `The test passes, and so do the ${counts.neighboursPassed} passing tests that run this code.`;
        return { status: 'confirmed', detail };
      }
      default: {
        const { status, detail, message } = outcome;
        return { status, detail, messages: message === undefined ? undefined : [target.failure.message, message] };
      }
    }
  }
}
