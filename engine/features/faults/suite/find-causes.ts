import { type FailedResult, secondsFor } from '../../../experiments/checks/test-results';
import type { Overlay } from '../../../experiments/checks/test-rig';
import { passesIn } from '../../../experiments/checks/try-patch';
import type { Cause } from '../../../reports/explain';
import { applyEdit } from '../../../workspace/line-edits';
import { recordSlices } from '../chain/record-slices';
import type { GatheredEvidence } from '../evidence/gathered-evidence';
import { rankSuspects } from '../evidence/rank-suspects';
import type { TestProject } from '../evidence/test-project';
import { findCause } from '../explain-failure';
import type { ExplainOptions, ExplainRequest } from '../explain-request';
import { undone } from '../history/changes';
import { buildReport, orderOf } from '../report/build-report';
import type { CaseState } from '../report/case-state';
import type { Placed } from '../report/final-order';
import { Spectrum, withTheirLike } from './group-failures';

/** Later groups are only ranked. */
const groupsExamined = 8;

interface Suite {
  request: ExplainRequest;
  project: TestProject;
  evidence: GatheredEvidence;
  base?: string;
}

/** Examines one likely group of failures after another. An edit that mends some tells which truly belong together. */
export async function findCauses(
  suite: Suite,
  options: ExplainOptions,
  onCause: (cause: Cause) => void,
): Promise<void> {
  const { project, evidence: whole, base } = suite;
  const spectrum = new Spectrum(
    project,
    whole.asked.filter(({ status }) => status === 'passed'),
  );
  let left = whole.failing;
  for (let round = 0; left.length > 0; round++) {
    const group = spectrum.likeliestGroup(left);
    const evidence = whole.about(group);
    const state: CaseState = { request: suite.request, project, evidence, base, suspects: [], stage: 'values' };
    const onProgress = (step: string) => options.onProgress?.(`Cause ${round + 1}: ${step.toLowerCase()}`);
    if (round < groupsExamined) {
      await recordSlices(project, evidence);
      await findCause(state, { ...options, onProgress, onReport: undefined });
    } else {
      state.suspects = rankSuspects(project, evidence);
      whole.notes.add(
        `No edits were tried beyond the first ${groupsExamined} causes. Give a test's file to examine it.`,
      );
    }

    const tests = await accountedFor(state, spectrum, left);
    const isShared = ({ unit }: CaseState['suspects'][number]) =>
      unit.topLevel || tests.every((failed) => spectrum.reaches(failed, unit) || mends(state, unit, failed));
    evidence.asked = tests;
    const file = project.workspace.relative(evidence.fileOf(tests[0] as FailedResult));
    const request = { ...suite.request, file, test: tests[0]?.failure.phase === 'import' ? undefined : tests[0]?.id };
    onCause(buildReport({ ...state, request, suspects: state.suspects.filter(isShared), stage: 'done' }));
    left = left.filter((failed) => !tests.includes(failed));
  }
}

/** A function that did its work while the code loaded is on no test's trail, but its undoing shows whom it reached. */
function mends({ experiments }: CaseState, unit: Placed['suspect']['unit'], { id }: FailedResult): boolean {
  const { regression, fix } = experiments?.tallies.get(unit) ?? {};
  return (regression ?? fix)?.testsFixed.includes(id) ?? false;
}

/** The failures that the leading suspect accounts for. There is always at least one. */
async function accountedFor(state: CaseState, spectrum: Spectrum, left: FailedResult[]): Promise<FailedResult[]> {
  const { project, evidence, experiments } = state;
  const group = evidence.failing;
  const [leader] = orderOf(state);
  if (evidence.flaky || state.testLooksWrong) return withTheirLike(group.slice(0, 1), group);
  if (!leader) return group;
  const { unit } = leader.suspect;
  // An edit that confirms nothing may fit only some of the failures that its function causes.
  const proof = leader.regression ?? (leader.confirmed ? leader.fix : undefined);
  const overlay = overlayOf(project, leader);
  if (!proof || !overlay || !experiments) {
    const reaching = group.filter((failed) => leader.suspect.failed.includes(failed));
    return reaching.length > 0 ? withTheirLike(reaching, group) : group;
  }
  const mayMend = (failed: FailedResult) => leader.regression || unit.topLevel || spectrum.reaches(failed, unit);
  const untried = left.filter((failed) => !proof.testsFixed.includes(failed.id) && mayMend(failed));
  // A file that does not load would keep the others from being judged, and one hanging test would end the run.
  const runnable = untried.filter(
    ({ failure }) => failure.phase !== 'import' && /^(assertion|exception)$/.test(failure.kind),
  );
  const [first] = runnable;
  const run =
    first && (await experiments.rig.runInFull(overlay, runnable, secondsFor(first, project.budgets.testSeconds)));
  const more = runnable.filter((failed) => run && passesIn(run, failed));
  const origins = group.filter(({ id }) => proof.testsFixed.includes(id));
  const alike = withTheirLike(origins, untried).filter(({ failure }) => failure.phase === 'import');
  const ids = [...proof.testsFixed, ...more.map(({ id }) => id)];
  for (const each of [leader.regression, leader.fix]) if (each) each.testsFixed = ids;
  return origins.length > 0 ? [...origins, ...more, ...alike] : group;
}

function overlayOf(project: TestProject, { regression, fix }: Placed): Overlay | undefined {
  if (regression) return undone(project, regression.changes);
  const texts = (fix ? [fix.edit, ...(fix.otherEdits ?? [])] : []).map((edit): [string, string] => {
    const path = project.workspace.pathOf(edit.location);
    const text = project.workspace.read(path) ?? '';
    return [path, applyEdit(text, edit) ?? text];
  });
  return fix && new Map(texts);
}
