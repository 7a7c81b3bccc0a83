import type { FailedResult } from '../../experiments/checks/test-results';
import { type ExplainReport, explainReportSchema } from '../../reports/explain';
import { withoutSecrets } from '../../secrets/without-secrets';
import { ProblemError } from '../../workspace/problem-error';
import { doubtTheTest } from './confirmation/doubt-the-test';
import { Experiments } from './confirmation/experiments';
import { searchForFix } from './confirmation/search-for-fix';
import { consultModel } from './consult-model';
import { recheckFailure } from './evidence/check-flakiness';
import { Dossier } from './evidence/dossier';
import { gatherEvidence } from './evidence/gather-evidence';
import { Lab } from './evidence/lab';
import { findLeads } from './evidence/leads';
import { recordValues } from './evidence/rerun';
import { type ExplainOptions, type ExplainRequest, splitTestId } from './explain-request';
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
  let lab: Lab | undefined;
  try {
    options.onProgress?.('Running the test');
    lab = await Lab.open(request, signal);
    const refusal = lab.functions.refusalOf(lab.file);
    if (refusal) throw refusal;
    return await examine({ request, lab, dossier, leads: [], stage: 'neighbours' }, options);
  } catch (error) {
    // Work that runs beside the step that failed has no one left to wait for it.
    stop.abort();
    options.signal?.throwIfAborted();
    if (error instanceof ProblemError) return notRunReport(request, dossier, error.problem);
    throw error;
  } finally {
    await lab?.close();
  }
}

async function examine(state: CaseState, options: ExplainOptions): Promise<ExplainReport> {
  const { request, lab, dossier } = state;
  const update = (change: Partial<CaseState>, progress?: string) => {
    Object.assign(state, change);
    if (lab.signal.aborted) return;
    if (progress) options.onProgress?.(progress);
    options.onReport?.(buildReport(state));
  };

  await gatherEvidence(lab, dossier, request, (leads) => update({ leads }, 'Running neighbouring tests'));
  const [failed] = dossier.failing;
  if (!failed) return buildReport({ ...state, stage: 'done' });

  const leads = findLeads(lab, dossier);
  update({ leads, stage: 'values' }, 'Recording values');
  const experiments = await Experiments.prepare(
    lab,
    dossier,
    leads.length > 0 ? options.allowWithoutSandbox : async () => false,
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

  await searchForFix(lab, dossier, leads, experiments, () => update({}));
  state.testLooksWrong = await doubtTheTest(lab, dossier, leads, experiments);
  // The model comes last, so that it starts from what the edits showed, and its own cannot use up their time.
  if (options.model && leads.length > 0) {
    update({ stage: 'model' }, `Asking ${options.model.name}`);
    const findings = await consultModel({ lab, dossier, failed, leads, experiments }, options.model, (investigation) =>
      update({ investigation }),
    );
    update({ findings, investigation: findings?.investigation });
  }
  return buildReport({ ...state, stage: 'done' });
}
