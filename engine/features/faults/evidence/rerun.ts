import {
  type FailedResult,
  hasFailed,
  idToRerun,
  nowPasses,
  runListed,
  secondsFor,
} from '../../../experiments/checks/test-results';
import type { RunOptions, TestResult, TestSession } from '../../../languages/testing';
import { ownName, type Unit } from './function-index';
import type { GatheredEvidence } from './gathered-evidence';
import type { TestProject } from './test-project';

/** It can be run again by itself, and leaves its process standing. */
export const isOrdinary = ({ failure }: FailedResult): boolean =>
  failure.phase !== 'import' && /^(assertion|exception)$/.test(failure.kind);

/** Recording or copying can change a run, and a record of any other failure would explain nothing. */
export function sameFailure(failed: FailedResult, results: TestResult[]): FailedResult | undefined {
  const placeOf = ({ failure: { type, stack } }: FailedResult) => `${type} ${stack.at(-1)?.line} ${stack.at(-1)?.file}`;
  return results.filter(hasFailed).find((each) => each.id === failed.id && placeOf(each) === placeOf(failed));
}

/** Addresses and the names of scratch files differ in every process. */
const gistOf = (failed: FailedResult | undefined) =>
  failed?.failure.message.replace(/0x[\da-f.]+|\/\S+|[\da-f]{6,}/g, '');

const listsAll = (session: TestSession, tests: FailedResult[]) =>
  tests.every(({ testId }) => session.tests.some(({ id }) => id === testId));

/** A copy of a loaded process costs a hundredth of a new one, but counts only if the tests fail there as they did. */
async function inCopy(project: TestProject, files: string[], tests: FailedResult[], ids: string[], run: RunOptions) {
  if (!project.testing.runsInCopies || project.copiesDiffer || !tests.every(isOrdinary)) return undefined;
  const session = await project.secondSession(files);
  const results = listsAll(session, tests) ? await session.runInCopy?.(ids, run) : undefined;
  // Copies share whatever the load made outside the process, such as a file, and each leaves its mark on that.
  const isAlike = (failed: FailedResult) => gistOf(sameFailure(failed, results ?? [])) === gistOf(failed);
  if (results && tests.every(isAlike)) return { session, results };
  project.copiesDiffer = true;
  return undefined;
}

/** Runs failed tests again, with nothing left over from any other run. */
export async function lookAgain(
  project: TestProject,
  evidence: GatheredEvidence,
  tests: FailedResult[],
  ids: string[],
  run: RunOptions,
): Promise<TestResult[]> {
  const files = [...new Set(tests.map((failed) => evidence.fileOf(failed)))];
  const copied = await inCopy(project, files, tests, ids, run);
  if (copied) return copied.results;
  return project.withSession({ files, expected: { ...run, ids } }, (session) =>
    listsAll(session, tests) ? session.run(ids, run) : runListed(session, ids, run),
  );
}

/** Runs a failed test again, recording the calls of these functions into the evidence. */
export async function recordValues(
  project: TestProject,
  evidence: GatheredEvidence,
  failed: FailedResult,
  units: Unit[],
  options: { seed?: number; repeat?(session: TestSession): Promise<void> } = {},
): Promise<TestResult[]> {
  const watch = units.map(({ path, name, location: { startLine, endLine } }) => {
    const own = failed.reached?.find(({ file, line }) => file === path && startLine <= line && line <= endLine);
    return { file: path, name: ownName(name), startLine, endLine, calls: own?.calls ?? 0 };
  });
  const run: RunOptions = { record: 'values', watch, testSeconds: secondsFor(failed, project.budgets.testSeconds) };
  const atImport = failed.failure.phase === 'import';
  const files = [evidence.fileOf(failed)];
  const ids = [idToRerun(failed)];
  const keep = (session: TestSession, results: TestResult[]) => {
    // Values from a run that passed would explain nothing.
    const again = nowPasses(failed, results) ? undefined : results.find(({ id }) => id === failed.id);
    for (const [index, unit] of units.entries()) evidence.calls.set(unit, again?.calls?.[index] ?? []);
    if (again) evidence.outputs.set(failed, session.output());
    return results;
  };
  const copied = await inCopy(project, files, [failed], ids, run);
  if (copied) {
    keep(copied.session, copied.results);
    await options.repeat?.(copied.session);
    return copied.results;
  }
  if (project.copiesDiffer && options.repeat && !atImport) {
    await project.withSession(
      { files, seed: options.seed ?? project.seed },
      async (session) => listsAll(session, [failed]) && options.repeat?.(session),
    );
  }
  const seed = options.seed ?? project.seed;
  const opening = atImport ? { files, seed, load: run } : { files, seed, expected: { ...run, ids } };
  return project.withSession(opening, async (session) => {
    if (!listsAll(session, [failed])) return keep(session, session.loadResults);
    if (!project.copiesDiffer) await options.repeat?.(session);
    return keep(session, await session.run(ids, run));
  });
}

/** Runs tests in a new process. Those that it does not list have no result. */
export function runAfresh(
  project: TestProject,
  files: string[],
  ids: string[],
  seed: number,
  record: RunOptions['record'],
): Promise<TestResult[]> {
  const run = { record, testSeconds: project.budgets.testSeconds };
  return project.withSession({ files, seed, expected: { ...run, ids } }, (session) => runListed(session, ids, run));
}
