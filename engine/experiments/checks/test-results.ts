import type { RunOptions, TestFailure, TestResult, TestSession } from '../../languages/testing';
import { clip } from '../../reports/clip';
import type { Workspace } from '../../workspace/workspace';
import { patience } from '../thresholds';

export type FailedResult = TestResult & { failure: TestFailure };

export const hasFailed = (result: TestResult): result is FailedResult => result.failure !== undefined;

/** Whether a new run passed where this result had failed. A test that was skipped, or did not run, has not. */
export function nowPasses(failed: TestResult, results: TestResult[]): boolean {
  const same = results.filter(({ id }) => id === failed.id);
  // Failing outside its subtests gives a test a result of its own, which goes away when it is mended.
  const judged =
    same.length > 0 || failed.id !== failed.testId ? same : results.filter(({ testId }) => testId === failed.testId);
  return judged.length > 0 && judged.every(({ status }) => status === 'passed');
}

/** How a test that did not pass ended, and where. */
export function failureLine({ failure }: TestResult, workspace: Workspace): string {
  if (!failure) return 'It was skipped, or did not run.';
  const place = failure.syntaxError ?? failure.stack.at(-1);
  const message = clip(failure.message.trim().split('\n').slice(0, 8).join('\n'), 500);
  return `${failure.type}${place ? ` at ${workspace.relative(place.file)}:${place.line}` : ''}: ${message}`;
}

export const idToRerun = ({ id, testId, runsAlone }: TestResult): string => (runsAlone ? id : testId);

/** A test that hung once is not given its whole time again. */
export function secondsFor({ failure }: FailedResult, testSeconds: number): number {
  return failure.kind === 'timeout' ? Math.min(patience.secondsAfterHang, testSeconds) : testSeconds;
}

/** A test's id can differ between processes, as when it holds a random parameter. */
export function runListed(session: TestSession, ids: string[], options: RunOptions): Promise<TestResult[]> {
  const listed = new Set(session.tests.map(({ id }) => id));
  const present = ids.filter((id) => listed.has(id));
  return present.length > 0 ? session.run(present, options) : Promise.resolve([]);
}

/** Its type and the first line of its message, to end a sentence with. */
export const failureInShort = ({ type, message }: NonNullable<TestResult['failure']>): string =>
  [type, message.split('\n')[0]?.replace(/\.$/, '')].filter(Boolean).join(': ');
