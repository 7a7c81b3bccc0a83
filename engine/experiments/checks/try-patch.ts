import type { TestResult } from '../../languages/testing';
import { NativeCodeProblem } from '../../process/containment';
import { clip } from '../../reports/clip';
import { patchBudget } from '../thresholds';
import { type FailedResult, hasFailed, idToRerun, nowPasses, secondsFor } from './test-results';
import type { FullRun, Overlay, TestRig } from './test-rig';

/** Edited files, and the tests that are to judge them. */
interface Patch {
  overlay: Overlay;
  /** The failure that it should mend. */
  target: FailedResult;
  /** The other tests that run the edited code. */
  failed: TestResult[];
  passed: TestResult[];
  /** For a patch that someone wrote: no quick trial may turn it down, and the test gets its whole time. */
  isProposed?: boolean;
  /** It may edit files that are read and not loaded, which no session reports. */
  mayBeData?: boolean;
}

type PatchOutcome =
  | { status: 'fixes'; testsFixed: string[]; neighboursPassed: number; neighboursUnchecked?: number }
  | { status: 'breaks'; broke: string; testsFixed?: string[] }
  /** The test passes, but none of the passing tests can run in containment. */
  | { status: 'unchecked'; testsFixed: string[] }
  /** `held-back`: the test may still fail only for want of a sandbox. */
  | { status: 'still-fails' | 'invalid' | 'not-tried' | 'held-back'; detail: string; message?: string };

/** Screens a patch by quick trials, where the runner has them. Only a run in a new process can confirm it. */
export async function tryPatch(rig: TestRig, patch: Patch): Promise<PatchOutcome> {
  const { overlay, target, failed, passed, isProposed } = patch;
  const neighbours = affordable(passed);
  const control = await rig.control(target);
  if (control.status === 'fails' && control.quick && !isProposed) {
    const { session, seconds } = control.quick;
    rig.spent += patchBudget.costOfTrial;
    const trial = await session.trial([idToRerun(target)], overlay, seconds);
    if (trial.status === 'invalid') return doesNotCompile(trial.compileError);
    if (trial.status === 'timed-out' || trial.status === 'crashed') {
      rig.spent += patchBudget.costOfProcess;
      return { status: 'still-fails', detail: `The test ${trial.status.replace('-', ' ')}.` };
    }
    if (trial.status === 'ran' && !nowPasses(target, trial.results)) return stillFails(trial.results, session.refused);
    const broke = trial.status === 'ran' ? await rig.firstBroken(session, overlay, neighbours) : undefined;
    if (broke) return { status: 'breaks', broke };
  }

  // Other failing tests come last, since one of them may hang or end the process.
  const others = failed.filter((each) => each !== target && hasFailed(each)).slice(0, patchBudget.otherFailures);
  const seconds = isProposed
    ? rig.testSeconds
    : Math.max(3, Math.min(secondsFor(target, rig.testSeconds), 3 + 3 * target.seconds));
  const tests = [target, ...neighbours, ...others];
  const run = await rig.runInFull(overlay, tests, seconds);
  const { results, loadFailure, unloaded, refused } = run;
  if (loadFailure?.failure?.syntaxError) return doesNotCompile(loadFailure.failure.syntaxError.message);
  const passes = (earlier: TestResult) => passesIn(run, earlier);
  if (!passes(target)) return stillFails(loadFailure ? [loadFailure] : results, refused);
  if (unloaded.length === overlay.size && !patch.mayBeData)
    return { status: 'not-tried', detail: 'The test did not load the edited file, so its passing shows nothing.' };
  const notPassing = neighbours.filter((neighbour) => !nowPasses(neighbour, results));
  const [broken] = await rig.stillPassing(notPassing);
  const testsFixed = [target, ...others].filter(passes).map(({ id }) => id);
  if (broken) return { status: 'breaks', broke: broken.id, testsFixed };
  if (notPassing.length > 0 && notPassing.length === neighbours.length) return { status: 'unchecked', testsFixed };
  return {
    status: 'fixes',
    testsFixed,
    neighboursPassed: neighbours.length - notPassing.length,
    neighboursUnchecked: notPassing.length || undefined,
  };
}

/** A file that failed to load has been mended once all its tests pass. */
export const passesIn = ({ results, loadFailure }: FullRun, earlier: TestResult): boolean =>
  earlier.failure?.phase === 'import'
    ? !loadFailure && results.length > 0 && !results.some(hasFailed)
    : nowPasses(earlier, results);

/** As many of the passing tests as fit in the time, the quickest first, in their own order. */
export function affordable(passed: TestResult[]): TestResult[] {
  let seconds = 0;
  const quickest = passed
    .toSorted((a, b) => a.seconds - b.seconds)
    .slice(0, patchBudget.neighbours)
    .filter((neighbour, index) => {
      seconds += neighbour.id === neighbour.testId ? neighbour.seconds : 0;
      return index === 0 || seconds <= patchBudget.neighbourSeconds;
    });
  const chosen = new Set(quickest);
  return passed.filter((neighbour) => chosen.has(neighbour));
}

const doesNotCompile = (reason: string | undefined): PatchOutcome => ({
  status: 'invalid',
  detail: reason ? `The edited code does not compile: ${reason}` : 'The edited code has a syntax error.',
});

function stillFails(results: TestResult[], refused: string[]): PatchOutcome {
  const heldBack = NativeCodeProblem.among(refused);
  if (heldBack) return { status: 'held-back', detail: heldBack.message };
  const failure = results.find(hasFailed)?.failure;
  return {
    status: 'still-fails',
    message: failure?.message,
    detail: failure ? `The test fails with ${failure.type}: ${clip(failure.message, 300)}` : 'The test did not pass.',
  };
}
