import { affordable } from '../../../experiments/checks/try-patch';
import type { TestResult } from '../../../languages/testing';
import { applyEdit } from '../../../workspace/line-edits';
import type { RankedSuspect } from '../evidence/rank-suspects';
import type { CaseState } from '../report/case-state';
import type { Experiments, Tally } from './experiments';
import { editsOf } from './plan-edits';
import { sideEffectsOf } from './side-effects';

/** Edits of at least this likelihood mend everyday slips, such as `>` for `>=` or `min` for `max`. */
const everydaySlip = 0.7;
/** Beside the ranking's leader. */
const leastRelativeChance = 0.1;
const mostProbes = 4;
const mostProbesInFull = 2;
const testsProbed = 40;

/** Decides, for each edit that makes a test pass, whether the evidence singles it out. */
export async function singleOut(state: CaseState, experiments: Experiments): Promise<void> {
  const edited = state.suspects.flatMap((suspect) => {
    const tally = experiments.tallies.get(suspect.unit);
    return tally?.fix && tally.fix.source !== 'undo' ? { suspect, tally, fix: tally.fix } : [];
  });
  for (const { suspect, tally } of edited) {
    tally.doubt = await doubtAbout(state, experiments, suspect);
    tally.isSingledOut = false;
  }
  // An edit that no test checks may still be the right one, but one that only fits the test is no rival.
  const standing = edited.filter(({ suspect, tally }) => !tally.doubt || isPlausible(state, experiments, suspect));
  const restored = [...experiments.tallies].filter(([unit, { regression }]) => regression?.singledOut.includes(unit));
  for (const { suspect, tally, fix } of edited.filter((each) => !each.tally.doubt)) {
    const mendsAsMuch = (others: string[]) => fix.testsFixed.every((id) => others.includes(id));
    const older = restored.find(
      ([unit, other]) => unit !== suspect.unit && mendsAsMuch(other.regression?.testsFixed ?? []),
    );
    if (older) tally.doubt = `The test passed before \`${older[0].name}\` was changed.`;
    for (const rival of standing.filter((other) => other.suspect !== suspect && mendsAsMuch(other.fix.testsFixed))) {
      if (tally.doubt) break;
      tally.sideEffects ??= await sideEffectsOf(state, experiments.rig, suspect, fix);
      rival.tally.sideEffects ??= await sideEffectsOf(state, experiments.rig, rival.suspect, rival.fix);
      if (!(tally.sideEffects < rival.tally.sideEffects))
        tally.doubt = `An edit to \`${rival.suspect.unit.name}\` does as well.`;
    }
    tally.isSingledOut = !tally.doubt;
  }
}

/** Why an edit that makes the test pass confirms nothing, whatever its rivals. */
export async function doubtAbout(
  state: CaseState,
  experiments: Experiments,
  suspect: RankedSuspect,
): Promise<string | undefined> {
  const tally = experiments.tallyOf(suspect.unit);
  const { fix } = tally;
  if (!fix || fix.neighboursPassed === 0 || suspect.passed.length === 0)
    return 'No passing test runs this code, so nothing else checked the edit.';
  const left = suspect.failed.slice(0, 30).filter(({ id }) => !fix.testsFixed.includes(id));
  const isMendedElsewhere = (id: string) =>
    [...experiments.tallies.values()].some((other) => other.fix?.testsFixed.includes(id));
  const { startLine, endLine } = state.project.functions.statementAt(suspect.unit.path, fix.edit.location.startLine);
  const isOnIt = (line: number) => startLine <= line && line <= endLine;
  const runsIt = ({ reached = [] }: TestResult) =>
    suspect.unit.topLevel || reached.some(({ file, lines }) => file === suspect.unit.path && lines.some(isOnIt));
  const unmended = left.filter(({ id }) => !isMendedElsewhere(id));
  const isAsked = (result: TestResult) => state.evidence.asked.includes(result);
  if (unmended.some((each) => isAsked(each) && runsIt(each)) || unmended.length > fix.testsFixed.length)
    return 'Other failing tests that run this code still fail.';
  if (!isPlausible(state, experiments, suspect))
    return 'The other evidence points elsewhere, and an edit here may only make up for a fault there.';
  // No passing test can check a value that only failing ones depend on, but two that fail differently check each other.
  const mended = suspect.failed.filter(({ id }) => fix.testsFixed.includes(id));
  const isCrossChecked = suspect.unit.topLevel && new Set(mended.map(({ failure }) => failure?.message)).size > 1;
  tally.isPinned ??=
    tally.tradeOffs.some((each) => isOnIt(each.line)) ||
    isCrossChecked ||
    (await isPinned(state, experiments, suspect, startLine));
  return tally.isPinned ? undefined : 'Those tests also pass with wrong edits to that line, so they hardly check it.';
}

/** Such an edit seldom passes by chance, so the ranking, which is only a guess, cannot overrule it. */
const mendsSlip = (proposal: Tally['proposal']): boolean =>
  proposal !== undefined && proposal.likelihood >= everydaySlip && !proposal.onlyMends && !proposal.isFitted;

/** Most faults need more than a small edit, so finding none in a likelier function does not clear that function. */
function isPlausible({ suspects }: CaseState, { tallies }: Experiments, suspect: RankedSuspect): boolean {
  const { fix, proposal, regression } = tallies.get(suspect.unit) ?? {};
  if (regression || fix?.source === 'model' || mendsSlip(proposal)) return true;
  const mendsItsTests = (other: RankedSuspect) => other.failed.some(({ id }) => fix?.testsFixed.includes(id));
  const best = Math.max(0, ...suspects.filter(mendsItsTests).map(({ probability }) => probability));
  return suspect.probability >= (suspect.unit.topLevel ? leastRelativeChance : 0.5) * best;
}

/** Whether the passing tests notice when the statement at a line is wrong or, for an everyday slip, its function. */
async function isPinned(
  { project, evidence, suspects }: CaseState,
  { rig, tallies }: Experiments,
  suspect: RankedSuspect,
  near: number,
): Promise<boolean> {
  const { path } = suspect.unit;
  const { startLine, endLine } = project.functions.statementAt(path, near);
  const counts = [...suspect.lines].flatMap(([line, { passed }]) =>
    startLine <= line && line <= endLine ? passed : [],
  );
  // That only failing tests run the statement points at it too, so the rest of the leading suspect may stand for it.
  const isAvoided = counts.length > 0 && Math.max(...counts) === 0;
  const isSlip = mendsSlip(tallies.get(suspect.unit)?.proposal);
  if (isAvoided && suspect !== suspects[0] && !isSlip) return false;
  const isOnIt = (line: number) =>
    (!isAvoided && startLine <= line && line <= endLine) ||
    ((isAvoided || isSlip) && (suspect.lines.get(line)?.passed ?? 0) > 0);
  const text = project.workspace.read(path) ?? '';
  // The likeliest edits move a boundary by one, which few tests notice. Those after them are cruder.
  const isCrude = ({ likelihood }: { likelihood: number }) => Number(likelihood < 1);
  const probes = editsOf(project, suspect)
    .filter(({ line, onlyMends }) => isOnIt(line) && !onlyMends)
    .sort((a, b) => isCrude(b) - isCrude(a) || Math.abs(a.line - near) - Math.abs(b.line - near))
    .slice(0, mostProbes)
    .map(({ edit }) => new Map([[path, applyEdit(text, edit()) ?? text]]));
  // Some code, such as one query, has hardly any small edit. It can still be made to return nothing.
  const emptied = text
    .split('\n')
    .map((code, row) => (isOnIt(row + 1) ? code.replace(/\breturn [^;]*[\w)\]'"](;?)$/, 'return$1') : code))
    .join('\n');
  if (emptied !== text) probes.splice(1, 0, new Map([[path, emptied]]));
  const tests = affordable(suspect.passed);
  const target = evidence.failing.find((failed) => suspect.failed.includes(failed));
  const control = target && (await rig.control(target));
  const session = control?.status === 'fails' ? control.quick?.session : undefined;
  for (const overlay of probes) if (session && (await rig.firstBroken(session, overlay, tests))) return true;

  // A trial sees only the tests of one file, and cannot swap in every edit.
  const probed = tests.slice(0, testsProbed);
  for (const overlay of probes.slice(0, mostProbesInFull)) {
    const { results } = await rig.runInFull(overlay, probed, Math.min(rig.testSeconds, 5));
    const broken = probed.filter(({ id }) => results.some((result) => result.id === id && result.failure));
    if ((await rig.stillPassing(broken)).length > 0) return true;
  }
  return false;
}
