import { relatedTestFiles, type Topic } from '../../../languages/related-test-files';
import type { TestInfo, TestResult, TestSession } from '../../../languages/testing';
import { ProblemError } from '../../../workspace/problem-error';
import { failedToLoad, type GatheredEvidence } from './gathered-evidence';
import { rankSuspects } from './rank-suspects';
import { mostRelatedFirst } from './related-tests';
import type { TestProject } from './test-project';

const maxOtherFiles = 6;
const maxFilesInTurn = 60;
const maxOtherCharacters = 250_000;
const enoughTests = 100;
const settledChance = 0.9;
const outOfTime = 'Not every neighbouring test fitted in the time budget (`budgets.neighbourSeconds`).';

/** Runs other tests for the spectrum: the rest of the failing test's file, and beside it the most related files. */
export async function runNeighbours(
  project: TestProject,
  evidence: GatheredEvidence,
  sameFile: TestSession | undefined,
  topics: Topic[],
): Promise<void> {
  const budget = project.budgets.neighbourSeconds;
  const [primary] = evidence.failing;
  if (budget === 0 || !primary || primary.failure.phase === 'import' || isSettled(project, evidence, [])) return;
  const expected = { record: 'coverage', testSeconds: budget / 3, budgetSeconds: budget } as const;
  const done = new Set(evidence.all.map(({ testId }) => testId));

  const run = async (session: TestSession, results: TestResult[], near?: TestInfo) => {
    evidence.learnFrom(session);
    const tests = mostRelatedFirst(project, session.tests, topics, near).filter(
      ({ id, leftOut }) => !done.has(id) && !leftOut,
    );
    const ids = tests.map(({ id }) => id);
    const deadline = performance.now() + budget * 1000;
    // A runner that loads its files in turn has run them all by now.
    let size = project.testing.loadsFilesInTurn ? ids.length : enoughTests;
    for (; ids.length > 0 && performance.now() < deadline; size *= 4) {
      const budgetSeconds = (deadline - performance.now()) / 1000;
      await session.run(
        ids.splice(0, size),
        { ...expected, budgetSeconds },
        (result) => failedToLoad(result) || results.push(result),
      );
      if (results.some(({ failure }) => failure?.kind === 'crash')) break;
      if (ids.length > 0 && isSettled(project, evidence, results)) return;
    }
    const finished = results.filter(({ failure }) => failure?.kind !== 'timeout');
    if (new Set(finished.map(({ testId }) => testId)).size < tests.length) evidence.notes.add(outOfTime);
  };

  const runOtherFiles = async (results: TestResult[]) => {
    // Loading them can take any time, and the budget has no say in a load.
    const signal = AbortSignal.timeout(Math.round((2 * evidence.startupSeconds + budget * 1.25) * 1000));
    const files = otherFiles(project, evidence, topics);
    try {
      if (files.length > 0) await project.withSession({ files, signal, expected }, (session) => run(session, results));
    } catch (error) {
      if (error instanceof ProblemError)
        evidence.notes.add(`Other test files could not be run as neighbours. ${error.problem.cause}`);
      else if (error === signal.reason) evidence.notes.add(outOfTime);
      else throw error;
    }
  };

  // The two are kept apart until both end, so that their order does not depend on timing.
  const own: TestResult[] = [];
  const others: TestResult[] = [];
  await Promise.all([sameFile && run(sameFile, own, evidence.tests.get(primary.testId)), runOtherFiles(others)]);
  for (const result of [...own, ...others]) {
    // One that was cut off, or whose fixtures failed, says nothing about the code.
    const { status, failure } = result;
    if (status === 'passed' || (failure?.phase === 'call' && failure.kind !== 'timeout'))
      evidence.neighbours.push(result);
  }
}

/** Whether so many tests have passed, and leave one suspect so far ahead, that more would not change the answer. */
function isSettled(project: TestProject, evidence: GatheredEvidence, more: TestResult[]): boolean {
  const soFar = evidence.about(evidence.failing);
  soFar.neighbours.push(...more.filter(({ status }) => status === 'passed'));
  return (
    soFar.neighbours.length >= enoughTests / 2 && (rankSuspects(project, soFar)[0]?.probability ?? 0) >= settledChance
  );
}

function otherFiles(project: TestProject, evidence: GatheredEvidence, topics: Topic[]): string[] {
  const loaded = new Set(evidence.all.map((result) => evidence.fileOf(result)));
  const related = relatedTestFiles(project.workspace, project.language, topics, project.file).filter(
    ({ path, affinity }) => !loaded.has(path) && affinity > 0,
  );
  if (project.testing.loadsFilesInTurn) return related.slice(0, maxFilesInTurn).map(({ path }) => path);
  let characters = 0;
  return related
    .slice(0, maxOtherFiles)
    .filter(({ size }, index) => {
      characters += size;
      return index === 0 || characters <= maxOtherCharacters;
    })
    .map(({ path }) => path);
}
