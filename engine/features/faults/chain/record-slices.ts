import { type FailedResult, hasFailed, idToRerun, runListed } from '../../../experiments/checks/test-results';
import type { StepWindow } from '../../../languages/step-record';
import type { RunOptions, TestResult } from '../../../languages/testing';
import type { Dossier } from '../evidence/dossier';
import type { Lab } from '../evidence/lab';
import { Flows } from './flows';
import { sliceOf } from './slice';

const mostTests = 3;
/** Counts, not clocks, bound the work, so that the same run gives the same chain. */
const mostSteps = 5000;
const slowSeconds = 5;

/** Runs the first failing tests again with every statement recorded, and slices those that fail as they did. */
export async function recordSlices(lab: Lab, dossier: Dossier): Promise<void> {
  const fitting = dossier.failing.filter(
    ({ failure, seconds }) =>
      failure.phase !== 'import' && /^(assertion|exception)$/.test(failure.kind) && seconds < slowSeconds,
  );
  const [first] = fitting;
  if (!first || dossier.flaky) return;
  const file = dossier.fileOf(first);
  const chosen = fitting.filter((each) => dossier.fileOf(each) === file).slice(0, mostTests);
  const record = (tests: FailedResult[], window: StepWindow) => {
    const ids = [...new Set(tests.map(idToRerun))];
    const run: RunOptions = {
      record: 'steps',
      window,
      testSeconds: lab.budgets.testSeconds,
    };
    return lab.withSession({ files: [file], expected: { ...run, ids } }, (session) => {
      const isListed = tests.every(({ testId }) => session.tests.some(({ id }) => id === testId));
      return isListed ? session.run(ids, run) : runListed(session, ids, run);
    });
  };
  const flows = new Flows(lab);
  // Of a long test only the end is wanted, so its first run just counts the steps.
  const calls = (first.reached ?? []).reduce((sum, piece) => sum + piece.calls, 0);
  const opening = { skip: 0, most: calls > mostSteps / 2 ? 0 : mostSteps };
  const results = await record(opening.most > 0 ? chosen : [first], opening);
  for (const failed of chosen) {
    let [window, again] = [opening, sameFailure(failed, results)];
    if (again?.steps) dossier.warnings.set(failed, again.steps.warnings);
    const total = again?.steps?.total ?? 0;
    if (total > opening.most && failed === first) {
      // The margin allows for a run that takes a few steps more.
      window = { skip: Math.max(0, total - 0.9 * mostSteps), most: mostSteps };
      again = sameFailure(failed, await record([failed], window));
    }
    if (!again?.steps || again.steps.total > window.skip + window.most) continue;
    const slice = sliceOf(again, again.steps, flows, window.skip === 0);
    if (slice) dossier.slices.set(failed, slice);
  }
}

/** Recording can change a run, and a record of any other failure would explain nothing. */
function sameFailure(failed: FailedResult, results: TestResult[]): FailedResult | undefined {
  const placeOf = ({ failure: { type, stack } }: FailedResult) => `${type} ${stack.at(-1)?.line} ${stack.at(-1)?.file}`;
  return results
    .filter(hasFailed)
    .find((each) => each.id === failed.id && each.tracing === 'whole' && placeOf(each) === placeOf(failed));
}
