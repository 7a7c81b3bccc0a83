import * as z from 'zod';
import { runOrLayer } from '../../../experiments/checks/project-layer';
import { cureForRefusal, refusalBehind, refusalProblem } from '../../../experiments/checks/refusals';
import { runFiles } from '../../../experiments/checks/run-files';
import { failureLine } from '../../../experiments/checks/test-results';
import { schemaVersion } from '../../../reports/common';
import { type FailuresReport, failuresReportSchema } from '../../../reports/trials';
import { withoutSecrets } from '../../../secrets/without-secrets';
import { canonicalPath } from '../../../workspace/paths';
import { ProblemError } from '../../../workspace/problem-error';
import { workspaceRequestSchema } from '../../../workspace/workspace-request';
import { TestProject } from '../evidence/test-project';
import { aboutFiles, testFilesByRunner } from '../suite/test-files';
import { containmentFor, type TrialOptions } from './standing-case';

const failuresRequestSchema = workspaceRequestSchema.extend({
  /** Test files and folders. With none, the working directory. */
  paths: z.array(z.string()),
});
export type FailuresRequest = z.infer<typeof failuresRequestSchema>;

/** Runs the tests of every project under some folders, contained, and says which fail. */
export function listFailures(request: FailuresRequest, options: TrialOptions = {}): Promise<FailuresReport> {
  const subject = { request, paths: request.paths, schema: failuresReportSchema };
  return withoutSecrets(subject, options, (guarded) => runAll(request, guarded));
}

async function runAll(request: FailuresRequest, options: TrialOptions): Promise<FailuresReport> {
  const report: FailuresReport = {
    schemaVersion,
    kind: 'failures',
    outcome: 'not-run',
    passed: 0,
    skipped: 0,
    failed: [],
    notes: [],
  };
  const noteProblem = (error: unknown, files?: string[]) => {
    options.signal?.throwIfAborted();
    if (!(error instanceof ProblemError)) throw error;
    report.problem ??= error.problem;
    const { cause, cure } = files ? aboutFiles(error.problem, files, request) : error.problem;
    report.notes.push(`Some tests were not run. ${cause} ${cure}`);
  };
  try {
    for (const files of testFilesByRunner(request, request.paths))
      await runProject(request, files, report, options).catch((error: unknown) => noteProblem(error, files));
  } catch (error) {
    noteProblem(error);
  }
  const refused = report.failed[0]?.refused;
  if (refused && report.passed === 0 && report.failed.every((each) => each.refused))
    return { ...report, problem: refusalProblem(refused), notes: [] };
  if (report.passed + report.failed.length > 0)
    return { ...report, problem: undefined, outcome: report.failed.length > 0 ? 'failed' : 'passed' };
  const none = { code: 'no-tests', cause: 'No test was found and run there.', cure: 'Give a folder that holds tests.' };
  return { ...report, problem: report.problem ?? none, notes: [] };
}

async function runProject(request: FailuresRequest, files: string[], report: FailuresReport, options: TrialOptions) {
  const first = { ...request, file: files[0] ?? '' };
  const { workspace } = TestProject.locate(first);
  const folder = workspace.relative(workspace.project) || 'this folder';
  options.onProgress?.(`Running the tests of ${folder}`);
  const containment = await containmentFor(workspace, options);
  const named = request.paths.map((path) => canonicalPath(path, request.cwd));
  const run = await runOrLayer(workspace.root, containment, async (held) => {
    const project = await TestProject.open(first, options.signal ?? new AbortController().signal, held, { named });
    const { testSeconds, searchSeconds: budgetSeconds } = project.budgets;
    const ran = await runFiles(project, { files }, { testSeconds, budgetSeconds }).finally(() => project.close());
    return { ...ran, results: [...ran.unloadable.values(), ...ran.results] };
  });
  const unloadable = new Map([...run.unloadable].map(([file, result]) => [result.testId, file]));
  for (const result of run.results) {
    if (result.status !== 'failed') report[result.status]++;
    else
      report.failed.push({
        id: result.id,
        file: workspace.relative(run.files.get(result.testId) ?? unloadable.get(result.testId) ?? first.file),
        failure: failureLine(result, workspace),
        refused: refusalBehind(result, run.refused),
      });
  }
  if (run.problem) throw run.problem;
  if (run.wasCutShort)
    report.notes.push(`Not every test of ${folder} was run. Give fewer paths, or raise \`budgets.searchSeconds\`.`);
  if (run.refused[0] && report.failed.length > 0)
    report.notes.push(
      `Tests were not allowed to ${[...new Set(run.refused)].slice(0, 3).join(', or to ')}, and may fail for that. ${cureForRefusal(run.refused[0])}`,
    );
}
