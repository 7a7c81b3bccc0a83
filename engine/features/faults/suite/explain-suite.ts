import type { TestResult } from '../../../languages/testing';
import type { Problem } from '../../../reports/common';
import { type Cause, causeSchema, type ExplainReport, explainReportSchema } from '../../../reports/explain';
import { suiteHeadline } from '../../../reports/explain-wording';
import { withoutSecrets } from '../../../secrets/without-secrets';
import { ProblemError } from '../../../workspace/problem-error';
import { GatheredEvidence } from '../evidence/gathered-evidence';
import { TestProject } from '../evidence/test-project';
import type { ExplainOptions, ExplainRequest } from '../explain-request';
import { resolveBase } from '../history/find-culprits';
import { notRunReport } from '../report/build-report';
import { findCauses } from './find-causes';
import { runSuite, type SuiteRun } from './run-suite';
import { aboutFiles, testFilesByRunner } from './test-files';

/** What the projects under a folder have shown so far. */
interface Tally {
  /** Gathers the notes and the first environment. */
  evidence: GatheredEvidence;
  others: Pick<TestResult, 'id' | 'status'>[];
  causes: Cause[];
  problems: Problem[];
}

/** Runs every test under a folder, and groups the failures by cause. */
export function explainSuite(request: ExplainRequest, options: ExplainOptions = {}): Promise<ExplainReport> {
  const subject = { request, paths: [request.file], schema: explainReportSchema };
  return withoutSecrets(subject, options, (guarded) => examineSuite(request, guarded));
}

async function examineSuite(request: ExplainRequest, options: ExplainOptions): Promise<ExplainReport> {
  const tally: Tally = { evidence: new GatheredEvidence(), others: [], causes: [], problems: [] };
  const noteProblem = (error: unknown, files?: string[]) => {
    options.signal?.throwIfAborted();
    if (!(error instanceof ProblemError)) throw error;
    tally.problems.push(files ? aboutFiles(error.problem, files, request) : error.problem);
  };
  try {
    if (request.test !== undefined || request.line !== undefined) {
      const cause = `${request.file} is a folder, so all its tests are run.`;
      throw new ProblemError('no-file', cause, "To pick one test, give that test's file.");
    }
    const lists = testFilesByRunner(request, [request.file]);
    for (const files of lists)
      await examineProject(request, files, tally, options).catch((error: unknown) =>
        noteProblem(error, lists.length > 1 ? files : undefined),
      );
  } catch (error) {
    noteProblem(error);
  }
  return suiteReport(request, tally, 'done');
}

async function examineProject(request: ExplainRequest, files: string[], tally: Tally, options: ExplainOptions) {
  const stop = new AbortController();
  const signal = AbortSignal.any([stop.signal, ...(options.signal ? [options.signal] : [])]);
  const first = { ...request, file: files[0] ?? '' };
  const { workspace } = TestProject.locate(first);
  options.onProgress?.(`Running the tests of ${workspace.relative(workspace.project) || 'this folder'}`);
  const project = await TestProject.open(first, signal, undefined, { named: [] });
  try {
    const base = await resolveBase(project, request.base);
    const { evidence, unloadable } = await runSuite(project, files);
    tally.evidence.environment ??= evidence.environment;
    for (const { id, status } of evidence.asked) if (status !== 'failed') tally.others.push({ id, status });
    if (evidence.asked.length === 0 && unloadable[0]) {
      const { code, cause, cure } = unloadable[0].problem;
      throw new ProblemError(code, cause, cure);
    }
    tally.causes.push(...causesOfUnloadable(project, request, unloadable));
    await findCauses({ request, project, evidence, base }, options, (cause) => {
      tally.causes.push(causeSchema.parse(cause));
      options.onReport?.(suiteReport(request, tally, 'experiments'));
    });
    for (const note of evidence.notes) tally.evidence.notes.add(note);
  } catch (error) {
    // Work that runs beside the step that failed has no one left to wait for it.
    stop.abort();
    throw error;
  } finally {
    await project.close();
  }
}

function causesOfUnloadable(
  { workspace }: TestProject,
  request: ExplainRequest,
  files: SuiteRun['unloadable'],
): Cause[] {
  return [...new Set(files.map(({ problem }) => problem.cause))].flatMap((cause) => {
    const alike = files.filter(({ problem }) => problem.cause === cause);
    const [first] = alike;
    if (!first) return [];
    const report = notRunReport({ ...request, file: first.file }, new GatheredEvidence(), first.problem);
    const tests = alike.map(({ id, file }) => ({ id, status: 'failed' as const, location: workspace.locate(file, 1) }));
    return causeSchema.parse({ ...report, tests });
  });
}

function suiteReport(request: ExplainRequest, tally: Tally, stage: ExplainReport['stage']): ExplainReport {
  const causes = tally.causes.toSorted((a, b) => b.tests.length - a.tests.length);
  const tests = [...causes.flatMap((cause) => cause.tests), ...tally.others];
  const none = { code: 'no-tests', cause: 'No test was found and run there.', cure: 'Give a folder that holds tests.' };
  const frame = notRunReport(request, tally.evidence, tally.problems[0] ?? none);
  if (tests.every(({ status }) => status === 'skipped')) return { ...frame, causes };
  const [largest] = causes;
  const notes = [
    ...frame.notes,
    ...tally.problems.map(({ cause, cure }) => `Some tests were not run. ${cause} ${cure}`),
  ];
  // Tests that could not be run are no pass.
  if (!largest && frame.problem && tally.problems.length > 0) {
    const cause = `No test that ran fails, but some were not run. ${frame.problem.cause}`;
    return { ...frame, problem: { ...frame.problem, cause }, tests, causes };
  }
  return {
    ...frame,
    problem: undefined,
    ...largest,
    stage,
    outcome: !largest ? 'passed' : causes.every(({ outcome }) => outcome === 'flaky') ? 'flaky' : 'failed',
    tests,
    explanation: [`${suiteHeadline({ tests, causes })}.`, largest?.explanation ?? []].flat().join(' '),
    causes,
    notes,
    rerun: frame.rerun,
  };
}
