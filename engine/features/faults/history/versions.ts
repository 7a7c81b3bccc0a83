import { type FailedResult, idToRerun, nowPasses, secondsFor } from '../../../experiments/checks/test-results';
import type { TestRig } from '../../../experiments/checks/test-rig';
import { passesIn } from '../../../experiments/checks/try-patch';
import { patchBudget } from '../../../experiments/thresholds';
import type { TestFailure } from '../../../languages/testing';
import { ProblemError } from '../../../workspace/problem-error';
import type { Unit } from '../evidence/function-index';
import type { TestProject } from '../evidence/test-project';
import { type Change, keyOf, undone } from './changes';

/** How a test ends. Two failures with one `signature` are taken for the same. */
export type Ending = { status: 'passes' | 'does-not-load' } | { status: 'fails'; type: string; signature: string };

export function endingOf(failure: TestFailure | undefined): Ending {
  if (!failure || failure.syntaxError || failure.missingModule) return { status: 'does-not-load' };
  const gist = failure.message.slice(0, 300).replace(/0x[\da-f]+|@[\da-f]{5,}|\d{9,}|[\da-f-]{32,}/gi, '');
  return { status: 'fails', type: failure.type, signature: `${failure.phase} ${failure.type} ${gist}` };
}

export const endAlike = (a: Ending, b: Ending): boolean =>
  a.status === 'fails' && b.status === 'fails' ? a.signature === b.signature : a.status === b.status;

/** Runs one failing test with changes taken back, contained, and never twice with the same. */
export class Versions {
  readonly present: Ending;
  private readonly endings = new Map<string, Ending>();

  constructor(
    private readonly project: TestProject,
    private readonly rig: TestRig,
    private readonly target: FailedResult,
    /** The functions that the test runs. */
    private readonly reached: ReadonlySet<Unit>,
  ) {
    this.present = endingOf(target.failure);
  }

  get runs(): number {
    return this.endings.size;
  }

  async without(changes: Change[]): Promise<Ending> {
    if (changes.length === 0) return this.present;
    const key = changes.map(keyOf).sort().join();
    const ending = this.endings.get(key) ?? (await this.byTrial(changes)) ?? (await this.inFull(changes));
    this.endings.set(key, ending);
    return ending;
  }

  async passesWithout(changes: Change[]): Promise<boolean> {
    return (await this.without(changes)).status === 'passes';
  }

  private async byTrial(changes: Change[]): Promise<Ending | undefined> {
    const { project, rig, target } = this;
    // A function that is swapped into a loaded process has missed whatever it did during the load.
    const isSeen = ({ units }: Change) => units.length > 0 && units.every((unit) => this.reached.has(unit));
    const control = await rig.control(target);
    if (control.status !== 'fails' || !control.quick) return undefined;
    if (!project.testing.reloadsInTrials && !changes.every(isSeen)) return undefined;
    const { session, seconds } = control.quick;
    const trial = await session.trial([idToRerun(target)], undone(project, changes), 1 + seconds);
    rig.spent += patchBudget.costOfTrial;
    if (trial.status === 'invalid') return { status: 'does-not-load' };
    if (trial.status !== 'ran') return undefined;
    if (nowPasses(target, trial.results)) return { status: 'passes' };
    return this.failureAmong(trial.results);
  }

  private async inFull(changes: Change[]): Promise<Ending> {
    const { project, rig, target } = this;
    try {
      const run = await rig.runInFull(undone(project, changes), [target], secondsFor(target, rig.testSeconds));
      if (passesIn(run, target)) return { status: 'passes' };
      return this.failureAmong(run.loadFailure ? [run.loadFailure] : run.results);
    } catch (error) {
      // An earlier configuration may not even let the runner start.
      if (error instanceof ProblemError) return { status: 'does-not-load' };
      throw error;
    }
  }

  private failureAmong(results: { id: string; failure?: TestFailure }[]): Ending {
    const failed = results.filter(({ failure }) => failure);
    const { failure } = failed.find(({ id }) => id === this.target.id) ?? failed[0] ?? {};
    return endingOf(failure?.phase === 'import' && this.target.failure.phase !== 'import' ? undefined : failure);
  }
}
