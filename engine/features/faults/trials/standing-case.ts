import { dirname, extname, join } from 'node:path';
import { hasFailed } from '../../../experiments/checks/test-results';
import { TestRig } from '../../../experiments/checks/test-rig';
import { KeptWarm } from '../../../experiments/kept-warm';
import { stampOf } from '../../../experiments/recorded/warm-tests';
import type { RunnerPool } from '../../../experiments/runner-pool';
import { type Containment, sandboxCure } from '../../../process/containment';
import { containmentForTests } from '../../../process/sandbox';
import { ProblemError } from '../../../workspace/problem-error';
import type { Workspace } from '../../../workspace/workspace';
import { Dossier } from '../evidence/dossier';
import { Lab } from '../evidence/lab';
import { runReachingTests } from '../evidence/run-reaching-tests';
import { runTestFile } from '../evidence/run-test-file';
import type { ExplainOptions, ExplainRequest } from '../explain-request';

export interface TrialOptions extends Pick<ExplainOptions, 'signal' | 'onProgress' | 'allowWithoutSandbox'> {
  /** Keeps the tests loaded for the next request. Its owner closes it. */
  pool?: RunnerPool;
}

/** The tests that a request names, as they ran in containment with no edit. It stands until a file changes. */
export interface StandingCase {
  lab: Lab;
  dossier: Dossier;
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
  const { cwd, file, test, line, seed } = request;
  const containment = await containmentFor(workspace, options);
  // No file is left out of the stamp: this name only says which extension the code has.
  const key = stampOf(workspace, join(dirname(file), `*${extname(file)}`), [cwd, file, test, line, seed]);
  const warm = options.pool?.cases ?? new KeptWarm();
  const open = (signal: AbortSignal) => {
    options.onProgress?.('Running the test');
    return openCase(request, signal, containment);
  };
  try {
    return await warm.use(key, options.signal ?? new AbortController().signal, open, work);
  } finally {
    if (!options.pool) await warm.close();
  }
}

async function openCase(request: ExplainRequest, signal: AbortSignal, containment: Containment): Promise<StandingCase> {
  const lab = await Lab.open(request, signal, containment);
  const dossier = new Dossier();
  try {
    if (lab.holdsTests(lab.file)) await runOwnTests(lab, dossier, request);
    else await runReachingTests(lab, dossier, request);
  } catch (error) {
    await lab.close();
    throw error;
  }
  const rig = new TestRig(
    {
      seed: lab.seed,
      fileOf: (result) => dossier.fileOf(result),
      openSession: (options) => lab.openSession({ ...options, hasExactTrials: true }),
      withSession: (options, use) => lab.withSession(options, use),
    },
    lab.budgets.testSeconds,
    containment,
  );
  return { lab, dossier, rig, sandbox: containment.sandbox?.name ?? 'none', close: () => lab.close() };
}

/** A syntax error or a missing module leaves no fault to look for, but a patch may mend it. */
async function runOwnTests(lab: Lab, dossier: Dossier, request: ExplainRequest): Promise<void> {
  try {
    await runTestFile(lab, dossier, request, () => {});
    await lab.closeSessions();
  } catch (error) {
    if (!(error instanceof ProblemError) || !/^(syntax-error|missing-module)$/.test(error.problem.code)) throw error;
    const failed = await lab.withSession({ files: [lab.file] }, async ({ loadResults }) => loadResults.find(hasFailed));
    if (!failed) throw error;
    dossier.tests.set(failed.testId, { id: failed.testId, file: lab.file, titles: [], leftOut: false });
    dossier.asked.push(failed);
  }
}
