import { type FailedResult, idToRerun } from '../../../experiments/checks/test-results';
import type { StepWindow } from '../../../languages/step-record';
import type { RunOptions } from '../../../languages/testing';
import type { GatheredEvidence } from '../evidence/gathered-evidence';
import { isOrdinary, lookAgain, sameFailure } from '../evidence/rerun';
import type { TestProject } from '../evidence/test-project';
import { Flows } from './flows';
import { sliceOf } from './slice';

const mostTests = 3;
/** Counts, not clocks, bound the work, so that the same run gives the same chain. */
const mostSteps = 5000;
const slowSeconds = 5;

/** Runs the first failing tests again with every statement recorded, and slices those that fail as they did. */
export async function recordSlices(project: TestProject, evidence: GatheredEvidence): Promise<void> {
  const fitting = evidence.failing.filter((failed) => isOrdinary(failed) && failed.seconds < slowSeconds);
  const [first] = fitting;
  if (!first || evidence.flaky) return;
  const file = evidence.fileOf(first);
  const chosen = fitting.filter((each) => evidence.fileOf(each) === file).slice(0, mostTests);
  const record = (tests: FailedResult[], window: StepWindow) => {
    const ids = [...new Set(tests.map(idToRerun))];
    const run: RunOptions = {
      record: 'steps',
      window,
      testSeconds: project.budgets.testSeconds,
    };
    return lookAgain(project, evidence, tests, ids, run);
  };
  const flows = new Flows(project);
  // Of a long test only the end is wanted, so its first run just counts the steps.
  const calls = (first.reached ?? []).reduce((sum, piece) => sum + piece.calls, 0);
  const opening = { skip: 0, most: calls > mostSteps / 2 ? 0 : mostSteps };
  const results = await record(opening.most > 0 ? chosen : [first], opening);
  for (const failed of chosen) {
    let [window, again] = [opening, sameFailure(failed, results)];
    if (again?.steps) evidence.warnings.set(failed, again.steps.warnings);
    const total = again?.steps?.total ?? 0;
    if (total > opening.most && failed === first) {
      // The margin allows for a run that takes a few steps more.
      window = { skip: Math.max(0, total - 0.9 * mostSteps), most: mostSteps };
      again = sameFailure(failed, await record([failed], window));
    }
    if (!again?.steps || again.tracing !== 'whole' || again.steps.total > window.skip + window.most) continue;
    const slice = sliceOf(again, flows, window.skip === 0);
    if (slice) evidence.slices.set(failed, slice);
  }
}
