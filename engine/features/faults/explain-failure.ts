import { dirname, extname, join } from 'node:path';
import type { FailedResult } from '../../experiments/checks/test-results';
import { KeptWarm } from '../../experiments/kept-warm';
import { stampOf } from '../../experiments/recorded/warm-tests';
import { type ExplainReport, explainReportSchema } from '../../reports/explain';
import { withoutSecrets } from '../../secrets/without-secrets';
import { ProblemError } from '../../workspace/problem-error';
import { doubtTheTest } from './confirmation/doubt-the-test';
import { Experiments } from './confirmation/experiments';
import { searchForFix } from './confirmation/search-for-fix';
import { singleOut } from './confirmation/single-out';
import { consultModel } from './consult-model';
import { recheckFailure } from './evidence/check-flakiness';
import { Dossier } from './evidence/dossier';
import { gatherEvidence } from './evidence/gather-evidence';
import { Lab } from './evidence/lab';
import { findLeads } from './evidence/leads';
import { recordValues } from './evidence/rerun';
import { type ExplainOptions, type ExplainRequest, splitTestId } from './explain-request';
import { resolveBase } from './history/find-culprits';
import { searchHistory } from './history/search-history';
import { buildReport, notRunReport } from './report/build-report';
import type { CaseState } from './report/case-state';

const leadsWatched = 6;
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
  const dossier = new Dossier();
  const warm = options.pool?.labs ?? new KeptWarm();
  let staysWarm = false;
  try {
    options.onProgress?.('Running the test');
    const { file, workspace } = Lab.locate(request);
    // No file is left out of the stamp: this name only says which extension the code has.
    const key = options.pool
      ? stampOf(workspace, join(dirname(file), `*${extname(file)}`), [request.cwd, file, request.seed])
      : '';
    const open = (own: AbortSignal) => Lab.open(request, own);
    return await warm.use(key, signal, open, async (lab) => {
      try {
        const refusal = lab.functions.refusalOf(lab.file);
        if (refusal) throw refusal;
        const base = await resolveBase(lab, request.base);
        const report = await examine({ request, lab, dossier, base, leads: [], stage: 'neighbours' }, options);
        // What a test leaves running when it hangs or crashes must not outlive the request.
        staysWarm = options.pool !== undefined && report.outcome === 'failed' && !report.problem;
        if (staysWarm) await lab.closeSessions();
        return report;
      } catch (error) {
        // Work that runs beside the step that failed has no one left to wait for it.
        stop.abort();
        throw error;
      }
    });
  } catch (error) {
    options.signal?.throwIfAborted();
    if (error instanceof ProblemError) return notRunReport(request, dossier, error.problem);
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
    if (state.lab.signal.aborted) return;
    if (progress) options.onProgress?.(progress);
    options.onReport?.(buildReport(state));
  };

async function examine(state: CaseState, options: ExplainOptions): Promise<ExplainReport> {
  const { request, lab, dossier } = state;
  const update = updater(state, options);
  await gatherEvidence(lab, dossier, request, (leads) => update({ leads }, 'Running neighbouring tests'));
  await findCause(state, options);
  return buildReport({ ...state, stage: 'done' });
}

/** Ranks what the dossier's failures reached, records values, and then searches the history and tries edits. */
export async function findCause(state: CaseState, options: ExplainOptions): Promise<void> {
  const { lab, dossier } = state;
  const update = updater(state, options);
  const [failed] = dossier.failing;
  if (!failed) return;

  const leads = findLeads(lab, dossier);
  update({ leads, stage: 'values' }, 'Recording values');
  const experiments = await Experiments.prepare(
    lab,
    dossier,
    leads.length > 0 || lab.workspace.repository ? options.allowWithoutSandbox : async () => false,
  );
  // Each suspect's values come from the first failing test that reaches it.
  const watched = (test: FailedResult) =>
    leads
      .slice(0, leadsWatched)
      .filter((lead) => dossier.failing.find((each) => lead.failed.includes(each)) === test)
      .map(({ unit }) => unit);
  const record = async () => {
    if (!dossier.flaky) await recheckFailure(lab, dossier, failed, watched(failed));
    for (const other of dossier.failing
      .slice(1)
      .filter((each) => watched(each).length > 0)
      .slice(0, otherTestsWatched)) {
      await recordValues(lab, dossier, other, watched(other));
    }
  };
  // The contained process loads meanwhile, unless it could meet this one at a shared database.
  const head = lab.workspace.settings.experiments.allowNetwork ? undefined : experiments.canJudge(failed);
  await Promise.all([record(), head]);
  update({ experiments, stage: 'experiments' }, 'Trying edits');

  await searchHistory(state, experiments, () => update({}));
  await searchForFix(state, experiments, () => update({}));
  await singleOut(state, experiments);
  state.testLooksWrong = await doubtTheTest(lab, dossier, experiments);
  // The model comes last, so that it starts from what the edits showed, and its own cannot use up their time.
  if (options.model && leads.length > 0) {
    update({ stage: 'model' }, `Asking ${options.model.name}`);
    const findings = await consultModel({ lab, dossier, failed, leads, experiments }, options.model, (investigation) =>
      update({ investigation }),
    );
    await singleOut(state, experiments);
    update({ findings, investigation: findings?.investigation });
  }
}
