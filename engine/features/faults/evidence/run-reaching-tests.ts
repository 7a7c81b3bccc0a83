import { type FailedResult, hasFailed } from '../../../experiments/checks/test-results';
import { relatedTestFiles, type Topic } from '../../../languages/related-test-files';
import type { TestInfo, TestResult } from '../../../languages/testing';
import { ProblemError } from '../../../workspace/problem-error';
import type { ExplainRequest } from '../explain-request';
import { failedToLoad, type GatheredEvidence } from './gathered-evidence';
import { mostRelatedFirst } from './related-tests';
import { retrace } from './retrace';
import { recordLoadFailure, rejectFailedSetup } from './run-test-file';
import { type Selection, selectTests } from './select-tests';
import type { TestProject } from './test-project';

/** Test files are loaded in growing batches, since the likeliest one is usually enough. */
const batchSizes = [2, 8, 40, 200];

/** For a source file: finds the tests that reach it by running the likely ones, until some of those fail. */
export async function runReachingTests(
  project: TestProject,
  evidence: GatheredEvidence,
  request: ExplainRequest,
): Promise<void> {
  const names = project.functions.functionNames(project.file).slice(0, 200);
  const pointedAt = request.line === undefined ? undefined : project.functions.functionAt(project.file, request.line);
  const topics: Topic[] = names.map((name) => ({ path: project.file, name, weight: 1 / names.length }));
  topics.push({ path: project.file, name: pointedAt?.name ?? project.syntax.moduleName(project.file), weight: 1 });
  const files = relatedTestFiles(project.workspace, project.language, topics, project.file).map(({ path }) => path);
  if (project.testing.holdsExamples(project.workspace.read(project.file) ?? '')) files.unshift(project.file);
  const deadline = performance.now() + project.budgets.searchSeconds * 1000;
  const places = (result: TestResult) => [...(result.reached ?? []), ...(result.failure?.stack ?? [])];
  const reaches = (result: TestResult) =>
    places(result).some(({ file }) => file === project.file) || result.failure?.syntaxError?.file === project.file;

  let searched = 0;
  let unloaded = 0;
  for (const size of batchSizes) {
    const batch = files.slice(searched, searched + size);
    if (batch.length === 0 || evidence.failing.length > 0 || performance.now() > deadline) break;
    searched += batch.length;
    await project.withSession({ files: batch }, async (session) => {
      evidence.learnFrom(session);
      const loadFailures = session.loadResults.filter(hasFailed);
      const broken = loadFailures.find(reaches) ?? (session.tests.length === 0 ? loadFailures[0] : undefined);
      const brokenFile = batch.find((path) => broken && path.replaceAll('\\', '/').endsWith(broken.id));
      if (broken && brokenFile && (reaches(broken) || broken.failure.setupCure || files.length === batch.length)) {
        return recordLoadFailure(project, evidence, brokenFile, broken);
      }
      unloaded += loadFailures.length;
      const { tests: runnable, wants } = choose(project, session.tests, request.test);
      const ids = mostRelatedFirst(project, runnable, topics).map(({ id }) => id);
      const budgetSeconds = (deadline - performance.now()) / 1000;
      const elsewhere: FailedResult[] = [];
      const sort = (result: TestResult) => {
        if (result.status !== 'skipped' && reaches(result))
          (wants(result) ? evidence.asked : evidence.neighbours).push(result);
        // Only its having run matters from here on, and a large suite's coverage would fill the memory.
        else evidence.neighbours.push({ ...result, reached: [] });
      };
      await session.run(
        ids,
        { record: 'coverage', testSeconds: project.budgets.testSeconds, budgetSeconds },
        (result) => {
          if (failedToLoad(result)) unloaded++;
          else if (hasFailed(result) && !reaches(result)) elsewhere.push(result);
          else sort(result);
        },
      );
      evidence.refused.push(...session.refused);
      if (evidence.asked.length === 0) for (const failed of elsewhere) rejectFailedSetup(project, failed);
      await retrace(project, evidence, elsewhere);
      for (const failed of elsewhere) sort(failed);
    });
  }

  const file = project.workspace.relative(project.file);
  const unfinished = performance.now() > deadline || searched < files.length;
  if (unloaded > 0) evidence.notes.add(`${unloaded} of the test files could not be loaded.`);
  if (evidence.asked.length === 0) {
    const tried =
      files.length === 0
        ? 'the project has no test files'
        : `${evidence.neighbours.length} tests ran, from ${searched} of ${files.length} test files`;
    const cure = `Start from the test's own file${unfinished ? ', or raise `budgets.searchSeconds` in inquest.json' : ''}.`;
    const named = request.test === undefined ? '' : ` named "${request.test}"`;
    throw new ProblemError('no-tests', `No test${named} was found that reaches ${file}: ${tried}.`, cure);
  }
  if (unfinished && evidence.failing.length === 0)
    evidence.notes.add(`Time ran out, so other tests may reach ${file} too.`);
  const inPointedAt = (result: TestResult) =>
    Number(
      places(result).some(
        ({ file, line }) => file === project.file && project.functions.functionAt(file, line) === pointedAt,
      ),
    );
  if (pointedAt) evidence.asked.sort((a, b) => inPointedAt(b) - inPointedAt(a));
}

function choose(project: TestProject, tests: TestInfo[], name: string | undefined): Pick<Selection, 'tests' | 'wants'> {
  if (name === undefined) return { tests: tests.filter(({ leftOut }) => !leftOut), wants: () => true };
  try {
    return selectTests(project, tests, { test: name });
  } catch (error) {
    // The test may be in a later batch.
    if (error instanceof ProblemError) return { tests: [], wants: () => false };
    throw error;
  }
}
