import { languageOf } from '../../../languages/languages';
import { committedTexts } from '../../../workspace/committed-texts';
import { hunksBetween } from '../../../workspace/line-edits';
import { recordSlices } from '../chain/record-slices';
import type { ExplainRequest } from '../explain-request';
import { checkNeedForCompany, recheckPass } from './check-flakiness';
import type { Dossier } from './dossier';
import type { Lab } from './lab';
import { findLeads, type Lead } from './leads';
import { retrace } from './retrace';
import { runNeighbours } from './run-neighbours';
import { runReachingTests } from './run-reaching-tests';
import { rejectFailedSetup, runTestFile } from './run-test-file';

const topicsForNeighbours = 8;

/** Runs the tests and then their neighbours. `onFirstRanking` hears the leads as soon as one test has failed. */
export async function gatherEvidence(
  lab: Lab,
  dossier: Dossier,
  request: ExplainRequest,
  onFirstRanking: (leads: Lead[]) => void,
): Promise<void> {
  await noteChanges(lab, dossier);

  let leads: Lead[] | undefined;
  const rankOnce = () => {
    if (!leads) {
      for (const failed of dossier.failing) rejectFailedSetup(lab, failed);
      leads = findLeads(lab, dossier);
      onFirstRanking(leads);
    }
    return leads;
  };
  const session = lab.holdsTests(lab.file) ? await runTestFile(lab, dossier, request, rankOnce) : undefined;
  if (!lab.holdsTests(lab.file)) await runReachingTests(lab, dossier, request);
  if (dossier.failing.length === 0) await recheckPass(lab, dossier);
  const [primary] = dossier.failing;
  if (!primary) return;

  if (primary.tracing === 'cut-short' && primary.failure.kind !== 'timeout' && primary.failure.kind !== 'crash') {
    dossier.notes.add(
      'The test ran too long to be traced to its end. Raise `budgets.testSeconds` to trace more of it.',
    );
  }
  // Python drops its tracer when the stack is full.
  if (
    primary.tracing === 'displaced' &&
    primary.failure.kind !== 'timeout' &&
    !/Recursion/.test(primary.failure.type)
  ) {
    dossier.notes.add(
      'A debugger or coverage tool took over tracing during the test, so some functions may be missing. Turn it off for a full ranking.',
    );
  }
  const topics = rankOnce()
    .slice(0, topicsForNeighbours)
    .map(({ unit, probability }) => ({ path: unit.path, name: unit.name, weight: probability }));
  const hadCompany = lab.holdsTests(lab.file) ? dossier.asked[0]?.testId !== primary.testId : dossier.all.length > 1;
  await Promise.all([
    runNeighbours(lab, dossier, session, topics),
    recordSlices(lab, dossier),
    hadCompany && retrace(lab, dossier.failing, (failed) => dossier.fileOf(failed)),
  ]);
  if (session) await checkNeedForCompany(lab, dossier, primary, session);
  dossier.gathered = true;
  void session?.close();
}

/** Notes the uncommitted changes to the code, which the ranking weighs. */
export async function noteChanges(lab: Lab, dossier: Dossier): Promise<void> {
  const { workspace } = lab;
  const committed = await committedTexts(workspace, (path) => languageOf(path) === lab.language, lab.signal);
  const [problem] = committed.problems;
  if (problem)
    dossier.notes.add(`Some uncommitted changes could not be used as evidence. ${problem.cause} ${problem.cure}`);
  for (const [path, text] of committed.texts) {
    dossier.changes.set(path, { committed: text, hunks: hunksBetween(text, workspace.read(path) ?? '') });
  }
}
