import type { FailedResult } from '../../experiments/checks/test-results';
import { KeptWarm } from '../../experiments/kept-warm';
import { type ExplainReport, explainReportSchema } from '../../reports/explain';
import { withoutSecrets } from '../../secrets/without-secrets';
import { ProblemError } from '../../workspace/problem-error';
import { doubtTheTest } from './confirmation/doubt-the-test';
import { Experiments } from './confirmation/experiments';
import { searchForFix } from './confirmation/search-for-fix';
import { singleOut } from './confirmation/single-out';
import { consultModel } from './consult-model';
import { recheckFailure } from './evidence/check-flakiness';
import { gatherEvidence } from './evidence/gather-evidence';
import { GatheredEvidence } from './evidence/gathered-evidence';
import { rankSuspects } from './evidence/rank-suspects';
import { recordValues } from './evidence/rerun';
import { TestProject } from './evidence/test-project';
import { WarmProject } from './evidence/warm-project';
import { type ExplainOptions, type ExplainRequest, splitTestId } from './explain-request';
import { resolveBase } from './history/find-culprits';
import { searchHistory } from './history/search-history';
import { buildReport, notRunReport } from './report/build-report';
import type { CaseState } from './report/case-state';

const suspectsWatched = 6;
const otherTestsWatched = 2;

/** Finds out why a test fails. Whatever the user can mend comes back as a `not-run` report, not as a rejection. */
export function explainFailure(request: ExplainRequest, options: ExplainOptions = {}): Promise<ExplainReport> {
  const subject = { request, paths: [splitTestId(request).file], schema: explainReportSchema };
  return withoutSecrets(subject, options, (guarded) => openCase(request, guarded));
}

async function openCase(given: ExplainRequest, options: ExplainOptions): Promise<ExplainReport> {
  const request = splitTestId(given);
  const stop = new AbortController();
  const signal = AbortSignal.any([stop.signal, ...(options.signal ? [options.signal] : [])]);
  const evidence = new GatheredEvidence();
  const warm = options.pool?.projects ?? new KeptWarm();
  let staysWarm = false;
  try {
    options.onProgress?.('Running the test');
    const { workspace, language } = TestProject.locate(request);
    const key = JSON.stringify([workspace.project, workspace.settings, language.name]);
    const open = async (own: AbortSignal) => new WarmProject(own, options.pool !== undefined);
    return await warm.use(key, signal, open, async (held) => {
      const project = await held.projectFor(request);
      try {
        const refusal = project.functions.refusalOf(project.file);
        if (refusal) throw refusal;
        const base = await resolveBase(project, request.base);
        const report = await examine({ request, project, evidence, base, suspects: [], stage: 'neighbours' }, options);
        // What a test leaves running when it hangs or crashes must not outlive the request.
        staysWarm = options.pool !== undefined && /^(failed|passed)$/.test(report.outcome) && !report.problem;
        if (staysWarm) await project.closeSessions();
        return report;
      } catch (error) {
        // Work that runs beside the step that failed has no one left to wait for it.
        stop.abort();
        throw error;
      }
    });
  } catch (error) {
    options.signal?.throwIfAborted();
    if (error instanceof ProblemError) return notRunReport(request, evidence, error.problem);
    throw error;
  } finally {
    if (!staysWarm) await warm.release();
  }
}

/** Moves a case on, and tells whoever listens. */
const updater =
  (state: CaseState, options: ExplainOptions) =>
  (change: Partial<CaseState>, progress?: string): void => {
    Object.assign(state, change);
    if (state.project.signal.aborted) return;
    if (progress) options.onProgress?.(progress);
    options.onReport?.(buildReport(state));
  };

async function examine(state: CaseState, options: ExplainOptions): Promise<ExplainReport> {
  const { request, project, evidence } = state;
  const update = updater(state, options);
  await gatherEvidence(project, evidence, request, (suspects) => {
    update({ suspects }, 'Running neighbouring tests');
    if (suspects.length > 0) void Experiments.loadAhead(project, evidence);
  });
  await findCause(state, options);
  return buildReport({ ...state, stage: 'done' });
}

/** Ranks what the failures reached, records values, and then searches the history and tries edits. */
export async function findCause(state: CaseState, options: ExplainOptions): Promise<void> {
  const { project, evidence } = state;
  const update = updater(state, options);
  const [failed] = evidence.failing;
  if (!failed) return;

  const suspects = rankSuspects(project, evidence);
  update({ suspects, stage: 'values' }, 'Recording values');
  const experiments = await Experiments.prepare(
    project,
    evidence,
    suspects.length > 0 || project.workspace.repository ? options.allowWithoutSandbox : async () => false,
  );
  // Each suspect's values come from the first failing test that reaches it.
  const watched = (test: FailedResult) =>
    suspects
      .filter(({ unit, lines }) => !unit.topLevel || lines.size > 0)
      .slice(0, suspectsWatched)
      .filter((suspect) => evidence.failing.find((each) => suspect.failed.includes(each)) === test)
      .map(({ unit }) => unit);
  const record = async () => {
    if (!evidence.flaky) await recheckFailure(project, evidence, failed, watched(failed));
    for (const other of evidence.failing
      .slice(1)
      .filter((each) => watched(each).length > 0)
      .slice(0, otherTestsWatched)) {
      await recordValues(project, evidence, other, watched(other));
    }
  };
  // The contained process loads meanwhile, unless it could meet this one at a shared database.
  const head = project.workspace.settings.experiments.allowNetwork ? undefined : experiments.canJudge(failed);
  await Promise.all([record(), head]);
  update({ experiments, stage: 'experiments' }, 'Trying edits');

  await searchHistory(state, experiments, () => update({}));
  await searchForFix(state, experiments, () => update({}));
  await singleOut(state, experiments);
  state.testLooksWrong = await doubtTheTest(project, evidence, experiments);
  // The model comes last, so that it starts from what the edits showed, and its own cannot use up their time.
  if (options.model && suspects.length > 0) {
    update({ stage: 'model' }, `Asking ${options.model.name}`);
    const findings = await consultModel(
      { project, evidence, failed, suspects, experiments },
      options.model,
      (investigation) => update({ investigation }),
    );
    await singleOut(state, experiments);
    update({ findings, investigation: findings?.investigation });
  }
}
