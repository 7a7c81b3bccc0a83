import { relatedTestFiles, type Topic } from '../../../languages/related-test-files';
import type { TestInfo, TestResult, TestSession } from '../../../languages/testing';
import { ProblemError } from '../../../workspace/problem-error';
import { type Dossier, failedToLoad } from './dossier';
import type { Lab } from './lab';
import { mostRelatedFirst } from './related-tests';

const maxOtherFiles = 6;
const maxFilesInTurn = 60;
const maxOtherCharacters = 250_000;
const outOfTime = 'Not every neighbouring test fitted in the time budget (`budgets.neighbourSeconds`).';

/** Runs other tests for the spectrum: the rest of the failing test's file, and beside it the most related files. */
export async function runNeighbours(
  lab: Lab,
  dossier: Dossier,
  sameFile: TestSession | undefined,
  topics: Topic[],
): Promise<void> {
  const budget = lab.budgets.neighbourSeconds;
  const [primary] = dossier.failing;
  if (budget === 0 || !primary || primary.failure.phase === 'import') return;
  const started = performance.now();
  const done = new Set(dossier.all.map(({ testId }) => testId));

  const run = async (session: TestSession, results: TestResult[], near?: TestInfo) => {
    dossier.learnFrom(session);
    const tests = mostRelatedFirst(lab, session.tests, topics, near).filter(
      ({ id, leftOut }) => !done.has(id) && !leftOut,
    );
    const budgetSeconds = Math.max(budget / 3, budget - (performance.now() - started) / 1000);
    const options = { record: 'coverage', testSeconds: budget / 3, budgetSeconds } as const;
    await session.run(
      tests.map(({ id }) => id),
      options,
      (result) => failedToLoad(result) || results.push(result),
    );
    const finished = results.filter(({ failure }) => failure?.kind !== 'timeout');
    if (new Set(finished.map(({ testId }) => testId)).size < tests.length) dossier.notes.add(outOfTime);
  };

  const runOtherFiles = async (results: TestResult[]) => {
    // Loading them can take any time, and the budget has no say in a load.
    const signal = AbortSignal.timeout(Math.round((dossier.startupSeconds + budget * 1.25) * 1000));
    const files = otherFiles(lab, dossier, topics);
    const expected = { record: 'coverage', testSeconds: budget / 3, budgetSeconds: budget } as const;
    try {
      if (files.length > 0) await lab.withSession({ files, signal, expected }, (session) => run(session, results));
    } catch (error) {
      if (error instanceof ProblemError)
        dossier.notes.add(`Other test files could not be run as neighbours. ${error.problem.cause}`);
      else if (error === signal.reason) dossier.notes.add(outOfTime);
      else throw error;
    }
  };

  // The two are kept apart until both end, so that their order does not depend on timing.
  const own: TestResult[] = [];
  const others: TestResult[] = [];
  await Promise.all([sameFile && run(sameFile, own, dossier.tests.get(primary.testId)), runOtherFiles(others)]);
  for (const result of [...own, ...others]) {
    // One that was cut off, or whose fixtures failed, says nothing about the code.
    const { status, failure } = result;
    if (status === 'passed' || (failure?.phase === 'call' && failure.kind !== 'timeout'))
      dossier.neighbours.push(result);
  }
}

function otherFiles(lab: Lab, dossier: Dossier, topics: Topic[]): string[] {
  const loaded = new Set(dossier.all.map((result) => dossier.fileOf(result)));
  const related = relatedTestFiles(lab.workspace, lab.language, topics, lab.file).filter(
    ({ path, affinity }) => !loaded.has(path) && affinity > 0,
  );
  if (lab.testing.loadsFilesInTurn) return related.slice(0, maxFilesInTurn).map(({ path }) => path);
  let characters = 0;
  return related
    .slice(0, maxOtherFiles)
    .filter(({ size }, index) => {
      characters += size;
      return index === 0 || characters <= maxOtherCharacters;
    })
    .map(({ path }) => path);
}
