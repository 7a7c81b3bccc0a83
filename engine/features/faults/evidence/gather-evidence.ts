import { languageOf } from '../../../languages/languages';
import { committedTexts } from '../../../workspace/committed-texts';
import { hunksBetween } from '../../../workspace/line-edits';
import { recordSlices } from '../chain/record-slices';
import type { ExplainRequest } from '../explain-request';
import { checkNeedForCompany, recheckPass } from './check-flakiness';
import type { GatheredEvidence } from './gathered-evidence';
import { type RankedSuspect, rankSuspects } from './rank-suspects';
import { retrace } from './retrace';
import { runNeighbours } from './run-neighbours';
import { runReachingTests } from './run-reaching-tests';
import { rejectFailedSetup, runTestFile } from './run-test-file';
import type { TestProject } from './test-project';

const topicsForNeighbours = 8;

/** Runs the tests and then their neighbours. `onFirstRanking` hears the suspects as soon as one test has failed. */
export async function gatherEvidence(
  project: TestProject,
  evidence: GatheredEvidence,
  request: ExplainRequest,
  onFirstRanking: (suspects: RankedSuspect[]) => void,
): Promise<void> {
  await noteChanges(project, evidence);

  let suspects: RankedSuspect[] | undefined;
  const rankOnce = () => {
    if (!suspects) {
      for (const failed of evidence.failing) rejectFailedSetup(project, failed);
      suspects = rankSuspects(project, evidence);
      onFirstRanking(suspects);
    }
    return suspects;
  };
  const session = project.holdsTests(project.file)
    ? await runTestFile(project, evidence, request, rankOnce)
    : undefined;
  if (!project.holdsTests(project.file)) await runReachingTests(project, evidence, request);
  if (evidence.failing.length === 0) await recheckPass(project, evidence);
  const [primary] = evidence.failing;
  if (!primary) return;

  if (primary.tracing === 'cut-short' && primary.failure.kind !== 'timeout' && primary.failure.kind !== 'crash') {
    evidence.notes.add(
      'The test ran too long to be traced to its end. Raise `budgets.testSeconds` to trace more of it.',
    );
  }
  // Python drops its tracer when the stack is full.
  if (
    primary.tracing === 'displaced' &&
    primary.failure.kind !== 'timeout' &&
    !/Recursion/.test(primary.failure.type)
  ) {
    evidence.notes.add(
      'A debugger or coverage tool took over tracing during the test, so some functions may be missing. Turn it off for a full ranking.',
    );
  }
  const topics = rankOnce()
    .slice(0, topicsForNeighbours)
    .map(({ unit, probability }) => ({ path: unit.path, name: unit.name, weight: probability }));
  const hadCompany = project.holdsTests(project.file)
    ? evidence.asked[0]?.testId !== primary.testId
    : evidence.all.length > 1;
  // One after the other, so that they can share a process.
  const lookCloser = async () => {
    if (hadCompany) await retrace(project, evidence);
    await recordSlices(project, evidence);
  };
  await Promise.all([runNeighbours(project, evidence, session, topics), lookCloser()]);
  if (session) await checkNeedForCompany(project, evidence, primary, session);
  evidence.gathered = true;
  void session?.close();
}

/** Notes the uncommitted changes to the code, which the ranking weighs. */
export async function noteChanges(project: TestProject, evidence: GatheredEvidence): Promise<void> {
  const { workspace } = project;
  const committed = await committedTexts(workspace, (path) => languageOf(path) === project.language, project.signal);
  const [problem] = committed.problems;
  if (problem)
    evidence.notes.add(`Some uncommitted changes could not be used as evidence. ${problem.cause} ${problem.cure}`);
  for (const [path, text] of committed.texts) {
    evidence.changes.set(path, { committed: text, hunks: hunksBetween(text, workspace.read(path) ?? '') });
  }
}
