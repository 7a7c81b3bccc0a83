import { type FailedResult, hasFailed } from '../../../experiments/checks/test-results';
import type { TestResult, TestSession } from '../../../languages/testing';
import { ProblemError } from '../../../workspace/problem-error';
import type { ExplainRequest } from '../explain-request';
import { type Dossier, failedToLoad } from './dossier';
import type { Lab } from './lab';
import { selectTests } from './select-tests';

/**
 * Runs the tests that the user asked about, under coverage. `onFirstFailure` is called as soon as there is
 * something to rank. Returns the session if it has other tests that could serve as neighbours.
 */
export async function runTestFile(
  lab: Lab,
  dossier: Dossier,
  request: ExplainRequest,
  onFirstFailure: () => void,
): Promise<TestSession | undefined> {
  const started = performance.now();
  const run = { record: 'coverage', testSeconds: lab.budgets.testSeconds } as const;
  const likely = request.test && request.line === undefined ? { ...run, name: request.test } : undefined;
  const session = await lab.openSession({ files: [lab.file], likely });
  dossier.startupSeconds = (performance.now() - started) / 1000;
  dossier.learnFrom(session);
  const [loadResult] = session.loadResults;
  if (loadResult && hasFailed(loadResult)) {
    await recordLoadFailure(lab, dossier, lab.file, loadResult);
    return undefined;
  }
  if (loadResult) throw skipped(loadResult);

  const selection = selectTests(lab, session.tests, request.test, request.line);
  const ids = selection.tests.map(({ id }) => id);
  const results = await session.run(ids, run, (result) => {
    if (failedToLoad(result)) return;
    (selection.wants(result) ? dossier.asked : dossier.neighbours).push(result);
    if (result === dossier.failing[0]) onFirstFailure();
  });
  const unloaded = results.filter(hasFailed).find(failedToLoad);
  if (unloaded) {
    await recordLoadFailure(lab, dossier, lab.file, unloaded);
    return undefined;
  }
  const [first] = dossier.asked;
  if (!first && selection.notFound) throw selection.notFound(results);
  if (!first) {
    const labels = results.slice(0, 5).map(({ id }) => id.split('::').at(-1));
    const cure =
      labels.length > 0 ? `Its test ran these: ${labels.join(', ')}.` : 'Run it with the test runner to see why.';
    throw new ProblemError('no-such-test', `${request.test ?? request.file} did not run.`, cure);
  }
  if (dossier.asked.every(({ status }) => status === 'skipped')) throw skipped(first);
  const missing = ids.length - new Set(results.map(({ testId }) => testId)).size;
  if (missing > 0) dossier.notes.add(`The run ended early, so ${missing} of the tests did not run.`);
  return selection.narrowed && missing === 0 ? session : undefined;
}

/** Loads a file again under coverage, unless what stopped it is no fault to look for. */
export async function recordLoadFailure(lab: Lab, dossier: Dossier, file: string, result: FailedResult): Promise<void> {
  const { syntaxError, missingModule, kind } = result.failure;
  if (syntaxError) {
    const place = `${lab.workspace.relative(syntaxError.file)}:${syntaxError.line}`;
    throw new ProblemError(
      'syntax-error',
      `There is a syntax error at ${place}: ${syntaxError.message}.`,
      'Correct it, then try again.',
    );
  }
  if (missingModule) {
    const frame = result.failure.stack.at(-1);
    const place = frame ? ` at ${lab.workspace.relative(frame.file)}:${frame.line}` : '';
    const cause = `The tests fail at import${place}: ${dossier.environment?.path} has no module named ${missingModule}.`;
    throw new ProblemError(
      'missing-module',
      cause,
      "Install the project and its dependencies there, or choose the project's own interpreter.",
    );
  }
  rejectFailedSetup(lab, result);
  const traced =
    kind === 'timeout'
      ? []
      : await lab.withSession({ files: [file], load: { record: 'coverage' } }, async ({ loadResults }) => loadResults);
  dossier.tests.set(result.testId, { id: result.testId, file, titles: [], leftOut: false });
  dossier.asked.push(traced.find(hasFailed) ?? result);
}

/** No function is to blame when the runner could not set the tests up. */
export function rejectFailedSetup({ workspace }: Lab, { failure }: FailedResult): void {
  if (!failure.setupCure) return;
  const frame = failure.stack.at(-1);
  const place = frame ? ` at ${workspace.relative(frame.file)}:${frame.line}` : '';
  const cause = `The tests could not be set up. ${failure.type}${place}: ${failure.message.trim()}`;
  throw new ProblemError('setup-failed', cause, failure.setupCure);
}

const skipped = ({ id, skipReason }: TestResult) =>
  new ProblemError(
    'skipped',
    `${id} was skipped: ${skipReason || 'no reason was given'}.`,
    'Remove the mark, or meet its condition.',
  );
