import { dirname, extname, join } from 'node:path';
import { runOrLayer } from '../../../experiments/checks/project-layer';
import { hasFailed } from '../../../experiments/checks/test-results';
import { TestRig } from '../../../experiments/checks/test-rig';
import { KeptWarm } from '../../../experiments/kept-warm';
import { stampOf } from '../../../experiments/recorded/warm-tests';
import type { RunnerPool } from '../../../experiments/runner-pool';
import { type Containment, sandboxCure } from '../../../process/containment';
import { containmentForTests } from '../../../process/sandbox';
import { ProblemError } from '../../../workspace/problem-error';
import type { Workspace } from '../../../workspace/workspace';
import { GatheredEvidence } from '../evidence/gathered-evidence';
import { runReachingTests } from '../evidence/run-reaching-tests';
import { runTestFile } from '../evidence/run-test-file';
import { TestProject } from '../evidence/test-project';
import type { ExplainOptions, ExplainRequest } from '../explain-request';

export interface TrialOptions extends Pick<ExplainOptions, 'signal' | 'onProgress' | 'allowWithoutSandbox'> {
  /** Keeps the tests loaded for the next request. Its owner closes it. */
  pool?: RunnerPool;
}

/** The tests that a request names, as they ran in containment with no edit. It stands until a file changes. */
export interface StandingCase {
  project: TestProject;
  evidence: GatheredEvidence;
  rig: TestRig;
  sandbox: string;
  close(): Promise<void>;
}

export async function containmentFor({ settings }: Workspace, options: TrialOptions): Promise<Containment> {
  const containment = await containmentForTests(settings.experiments.allowNetwork);
  if (containment.sandbox || (await options.allowWithoutSandbox?.()) !== false) return containment;
  const cause = 'There is no OS sandbox here, and running without one was declined.';
  throw new ProblemError('no-sandbox', cause, `${sandboxCure} Or allow it.`);
}

export async function withCase<T>(
  request: ExplainRequest,
  workspace: Workspace,
  options: TrialOptions,
  work: (standing: StandingCase) => Promise<T>,
): Promise<T> {
  const { cwd, file, test, line, ids, seed } = request;
  const containment = await containmentFor(workspace, options);
  // No file is left out of the stamp: this name only says which extension the code has.
  const key = stampOf(workspace, join(dirname(file), `*${extname(file)}`), [cwd, file, test, line, ids, seed]);
  const warm = options.pool?.cases ?? new KeptWarm();
  const open = (signal: AbortSignal) => {
    options.onProgress?.('Running the test');
    const run = async (held: Containment) => {
      const standing = await openCase(request, signal, held);
      return { ...standing, results: standing.evidence.asked, refused: standing.evidence.refused };
    };
    return runOrLayer(workspace.root, containment, run, (standing) => standing.close());
  };
  try {
    return await warm.use(key, options.signal ?? new AbortController().signal, open, work);
  } finally {
    if (!options.pool) await warm.close();
  }
}

async function openCase(request: ExplainRequest, signal: AbortSignal, containment: Containment): Promise<StandingCase> {
  const project = await TestProject.open(request, signal, containment);
  const evidence = new GatheredEvidence();
  try {
    if (project.holdsTests(project.file)) await runOwnTests(project, evidence, request);
    else await runReachingTests(project, evidence, request);
  } catch (error) {
    await project.close();
    throw error;
  }
  const rig = new TestRig(
    {
      seed: project.seed,
      fileOf: (result) => evidence.fileOf(result),
      openSession: (options) => project.openSession({ ...options, hasExactTrials: true }),
      withSession: (options, use) => project.withSession(options, use),
    },
    project.budgets.testSeconds,
    containment,
  );
  return { project, evidence, rig, sandbox: containment.sandbox?.name ?? 'none', close: () => project.close() };
}

/** A syntax error or a missing module leaves no fault to look for, but a patch may mend it. */
async function runOwnTests(project: TestProject, evidence: GatheredEvidence, request: ExplainRequest): Promise<void> {
  try {
    await runTestFile(project, evidence, request, () => {});
    await project.closeSessions();
  } catch (error) {
    if (!(error instanceof ProblemError) || !/^(syntax-error|missing-module)$/.test(error.problem.code)) throw error;
    const failed = await project.withSession({ files: [project.file] }, async ({ loadResults }) =>
      loadResults.find(hasFailed),
    );
    if (!failed) throw error;
    evidence.tests.set(failed.testId, { id: failed.testId, file: project.file, titles: [], leftOut: false });
    evidence.asked.push(failed);
  }
}
