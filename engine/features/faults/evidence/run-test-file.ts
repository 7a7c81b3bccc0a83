import { type FailedResult, hasFailed } from '../../../experiments/checks/test-results';
import type { TestResult, TestSession } from '../../../languages/testing';
import { ProblemError } from '../../../workspace/problem-error';
import type { ExplainRequest } from '../explain-request';
import { failedToLoad, type GatheredEvidence } from './gathered-evidence';
import { selectTests } from './select-tests';
import type { TestProject } from './test-project';

/**
 * Runs the tests that the user asked about, under coverage. `onFirstFailure` is called as soon as there is
 * something to rank. Returns the session if it has other tests that could serve as neighbours.
 */
export async function runTestFile(
  project: TestProject,
  evidence: GatheredEvidence,
  request: ExplainRequest,
  onFirstFailure: () => void,
): Promise<TestSession | undefined> {
  const started = performance.now();
  const run = { record: 'coverage', testSeconds: project.budgets.testSeconds } as const;
  const likely = request.test && request.line === undefined ? { ...run, name: request.test } : undefined;
  const session = await project.openSession({ files: [project.file], likely });
  evidence.startupSeconds = (performance.now() - started) / 1000;
  evidence.learnFrom(session);
  evidence.refused.push(...session.refused);
  const [loadResult] = session.loadResults;
  if (loadResult && hasFailed(loadResult)) {
    await recordLoadFailure(project, evidence, project.file, loadResult);
    return undefined;
  }
  if (loadResult) throw skipped(loadResult);

  const selection = selectTests(project, session.tests, request);
  const ids = selection.tests.map(({ id }) => id);
  if (selection.narrowed) evidence.picked = { ids, others: session.tests.length - ids.length };
  const results = await session.run(ids, run, (result) => {
    if (failedToLoad(result)) return;
    (selection.wants(result) ? evidence.asked : evidence.neighbours).push(result);
    if (result === evidence.failing[0]) onFirstFailure();
  });
  evidence.refused.push(...session.refused);
  evidence.filesRead = new Set(session.filesRead);
  const unloaded = results.filter(hasFailed).find(failedToLoad);
  if (unloaded) {
    await recordLoadFailure(project, evidence, project.file, unloaded);
    return undefined;
  }
  const [first] = evidence.asked;
  if (!first && selection.notFound) throw selection.notFound(results);
  if (!first) {
    const labels = results.slice(0, 5).map(({ id }) => id.split('::').at(-1));
    const cure =
      labels.length > 0 ? `Its test ran these: ${labels.join(', ')}.` : 'Run it with the test runner to see why.';
    throw new ProblemError('no-such-test', `${request.test ?? request.file} did not run.`, cure);
  }
  if (evidence.asked.every(({ status }) => status === 'skipped')) throw skipped(first);
  const missing = ids.length - new Set(results.map(({ testId }) => testId)).size;
  if (missing > 0) evidence.notes.add(`The run ended early, so ${missing} of the tests did not run.`);
  if (selection.narrowed && missing === 0) return session;
  void session.close();
  return undefined;
}

/** Loads a file again under coverage, unless what stopped it is no fault to look for. */
export async function recordLoadFailure(
  project: TestProject,
  evidence: GatheredEvidence,
  file: string,
  result: FailedResult,
): Promise<void> {
  const { syntaxError, missingModule, kind } = result.failure;
  if (syntaxError) {
    const place = `${project.workspace.relative(syntaxError.file)}:${syntaxError.line}`;
    throw new ProblemError(
      'syntax-error',
      `There is a syntax error at ${place}: ${syntaxError.message}.`,
      'Correct it, then try again.',
    );
  }
  if (missingModule) {
    const frame = result.failure.stack.at(-1);
    const place = frame ? ` at ${project.workspace.relative(frame.file)}:${frame.line}` : '';
    const cause = `The tests fail at import${place}: ${evidence.environment?.path} has no module named ${missingModule}.`;
    throw new ProblemError(
      'missing-module',
      cause,
      "Install the project and its dependencies there, or choose the project's own interpreter with `python.interpreter` in inquest.json.",
    );
  }
  rejectFailedSetup(project, result);
  const traced =
    kind === 'timeout'
      ? []
      : await project.withSession(
          { files: [file], load: { record: 'coverage' } },
          async ({ loadResults }) => loadResults,
        );
  evidence.tests.set(result.testId, { id: result.testId, file, titles: [], leftOut: false });
  evidence.asked.push(traced.find(hasFailed) ?? result);
}

/** No function is to blame when the runner could not set the tests up. */
export function rejectFailedSetup({ workspace }: TestProject, { failure }: FailedResult): void {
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
