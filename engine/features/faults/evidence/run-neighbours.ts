import type { TestInfo, TestSession } from '../../../languages/testing';
import { ProblemError } from '../../../workspace/problem-error';
import type { Dossier } from './dossier';
import type { Lab } from './lab';
import { mostRelatedFirst, relatedTestFiles, type Topic } from './related-tests';

const maxOtherFiles = 6;
const maxOtherCharacters = 250_000;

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
  const loaded = new Set(dossier.all.map((result) => dossier.fileOf(result)));

  const run = async (session: TestSession, near?: TestInfo) => {
    dossier.learnFrom(session);
    const tests = mostRelatedFirst(lab, session.tests, topics, near).filter(
      ({ id, leftOut }) => !done.has(id) && !leftOut,
    );
    const budgetSeconds = Math.max(budget / 3, budget - (performance.now() - started) / 1000);
    const results = await session.run(
      tests.map(({ id }) => id),
      { record: 'coverage', testSeconds: budget / 3, budgetSeconds },
    );
    if (new Set(results.map(({ testId }) => testId)).size < tests.length) {
      dossier.notes.add('Not every neighbouring test fitted in the time budget (`budgets.neighbourSeconds`).');
    }
    // One that was cut off, or whose fixtures failed, says nothing about the code.
    return results.filter(
      ({ status, failure }) => status === 'passed' || (failure?.phase === 'call' && failure.kind !== 'timeout'),
    );
  };

  const own = sameFile ? run(sameFile, dossier.tests.get(primary.testId)) : [];
  const others = (async () => {
    let characters = 0;
    const files = relatedTestFiles(lab, topics)
      .filter(({ path, affinity }) => !loaded.has(path) && affinity > 0)
      .slice(0, maxOtherFiles)
      .filter(({ size }, index) => {
        characters += size;
        return index === 0 || characters <= maxOtherCharacters;
      })
      .map(({ path }) => path);
    try {
      return files.length === 0
        ? []
        : await lab.withSession({ files, load: { testSeconds: Math.max(10, budget) } }, run);
    } catch (error) {
      if (!(error instanceof ProblemError)) throw error;
      dossier.notes.add(`Other test files could not be run as neighbours. ${error.problem.cause}`);
      return [];
    }
  })();
  for (const result of (await Promise.all([own, others])).flat()) dossier.neighbours.push(result);
}
