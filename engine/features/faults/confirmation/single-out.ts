import { affordable } from '../../../experiments/checks/try-patch';
import { applyEdit } from '../../../workspace/line-edits';
import type { Lead } from '../evidence/leads';
import type { CaseState } from '../report/case-state';
import type { Experiments } from './experiments';
import { editsOf } from './plan-edits';
import { sideEffectsOf } from './side-effects';

/** Edits of at least this likelihood mend everyday slips, such as `>` for `>=` or `min` for `max`. */
const everydaySlip = 0.7;
/** Beside the ranking's leader. */
const leastRelativeChance = 0.1;
const mostProbes = 6;
const mostProbesInFull = 3;
const testsProbed = 40;

/** Decides, for each edit that makes a test pass, whether the evidence singles it out. */
export async function singleOut(state: CaseState, experiments: Experiments): Promise<void> {
  const edited = state.leads.flatMap((lead) => {
    const tally = experiments.tallies.get(lead.unit);
    return tally?.fix && tally.fix.source !== 'undo' ? { lead, tally, fix: tally.fix } : [];
  });
  for (const { lead, tally } of edited) {
    tally.doubt = await doubtAbout(state, experiments, lead);
    tally.isSingledOut = false;
  }
  // An edit that no test checks may still be the right one, but one that only fits the test is no rival.
  const standing = edited.filter(({ lead, tally }) => !tally.doubt || isPlausible(state, experiments, lead));
  const restored = [...experiments.tallies].filter(([unit, { regression }]) => regression?.singledOut.includes(unit));
  for (const { lead, tally, fix } of edited.filter((each) => !each.tally.doubt)) {
    const mendsAsMuch = (others: string[]) => fix.testsFixed.every((id) => others.includes(id));
    const older = restored.find(
      ([unit, other]) => unit !== lead.unit && mendsAsMuch(other.regression?.testsFixed ?? []),
    );
    if (older) tally.doubt = `The test passed before \`${older[0].name}\` was changed.`;
    for (const rival of standing.filter((other) => other.lead !== lead && mendsAsMuch(other.fix.testsFixed))) {
      if (tally.doubt) break;
      tally.sideEffects ??= await sideEffectsOf(state, experiments.rig, lead, fix);
      rival.tally.sideEffects ??= await sideEffectsOf(state, experiments.rig, rival.lead, rival.fix);
      if (!(tally.sideEffects < rival.tally.sideEffects))
        tally.doubt = `An edit to \`${rival.lead.unit.name}\` does as well.`;
    }
    tally.isSingledOut = !tally.doubt;
  }
}

/** Why an edit that makes the test pass confirms nothing, whatever its rivals. */
export async function doubtAbout(state: CaseState, experiments: Experiments, lead: Lead): Promise<string | undefined> {
  const tally = experiments.tallyOf(lead.unit);
  const { fix } = tally;
  if (!fix || fix.neighboursPassed === 0 || lead.passed.length === 0)
    return 'No passing test runs this code, so nothing else checked the edit.';
  const left = lead.failed.slice(0, 30).filter(({ id }) => !fix.testsFixed.includes(id));
  const isMendedElsewhere = (id: string) =>
    [...experiments.tallies.values()].some((other) => other.fix?.testsFixed.includes(id));
  if (left.filter(({ id }) => !isMendedElsewhere(id)).length > fix.testsFixed.length)
    return 'Most failing tests that run this code still fail.';
  if (!isPlausible(state, experiments, lead))
    return 'The other evidence points elsewhere, and an edit here may only make up for a fault there.';
  tally.isPinned ??= tally.tradeOffs.length > 0 || (await isPinned(state, experiments, lead));
  return tally.isPinned ? undefined : 'Those tests also pass with wrong edits here, so they hardly check it.';
}

/** Most faults need more than a small edit, so finding none in a likelier function does not clear that function. */
function isPlausible({ leads }: CaseState, { tallies }: Experiments, lead: Lead): boolean {
  const { fix, likelihood = 0, regression } = tallies.get(lead.unit) ?? {};
  if (regression || fix?.source === 'model') return true;
  const own = (lead.readBy?.reader ?? lead).probability;
  const mendsItsTests = (other: Lead) => other.failed.some(({ id }) => fix?.testsFixed.includes(id));
  const best = Math.max(0, ...leads.filter(mendsItsTests).map(({ probability }) => probability));
  return own >= (likelihood >= everydaySlip ? leastRelativeChance : 0.5) * best;
}

/** Whether the passing tests that run some code notice when it is wrong. Edits near the one that was found show it. */
async function isPinned({ lab, dossier }: CaseState, { rig, tallies }: Experiments, lead: Lead): Promise<boolean> {
  const { path, topLevel } = lead.unit;
  const near = tallies.get(lead.unit)?.fix?.edit.location.startLine ?? 0;
  const text = lab.workspace.read(path) ?? '';
  // The likeliest edits move a boundary by one, which few tests notice. Those after them are cruder.
  const isCrude = ({ likelihood }: { likelihood: number }) => Number(likelihood < 1);
  const probes = editsOf(lab, lead, [])
    .filter(({ line }) => topLevel || (lead.lines.get(line)?.passed ?? 1) > 0)
    .sort((a, b) => isCrude(b) - isCrude(a) || Math.abs(a.line - near) - Math.abs(b.line - near))
    .slice(0, mostProbes)
    .map(({ edit }) => new Map([[path, applyEdit(text, edit()) ?? text]]));
  // Some code, such as one query, has hardly any small edit. It can still be made to return nothing.
  const emptied = text
    .split('\n')
    .map((code, row) =>
      lead.lines.get(row + 1)?.passed ? code.replace(/\breturn [^;]*[\w)\]'"](;?)$/, 'return$1') : code,
    )
    .join('\n');
  if (emptied !== text) probes.splice(1, 0, new Map([[path, emptied]]));
  const tests = affordable(lead.passed);
  const target = dossier.failing.find((failed) => lead.failed.includes(failed));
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
