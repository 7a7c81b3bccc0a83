import { patchBudget } from '../../../experiments/thresholds';
import type { Lead } from '../evidence/leads';
import { offerOrigins, valuesRead } from '../evidence/other-suspects';
import { asFailingTest } from '../evidence/trail';
import type { CaseState } from '../report/case-state';
import type { Experiments } from './experiments';
import { type PlannedEdit, planEdits } from './plan-edits';
import { doubtAbout } from './single-out';

/** An edit less likely than this, beside the one that was found, is no rival to it. */
const rivalShare = 0.5;
const rivalsOfOneLead = 4;
/** Edits less likely than this, beside the likeliest, get only `patchBudget.shareForUnlikely` of the budget. */
const unlikelyShare = 0.4;

/** Tries the planned edits until the answer is settled, or the edits or the budget run out. */
export async function searchForFix(state: CaseState, experiments: Experiments, onFix: () => void): Promise<void> {
  const { lab, dossier, leads } = state;
  const [primary] = dossier.failing;
  if (!primary || primary.failure.testFault || !(await experiments.canJudge(primary))) return;
  const tallyOf = (lead: Lead) => experiments.tallies.get(lead.unit);
  const restored = leads.flatMap((lead) => {
    const { regression, fix } = tallyOf(lead) ?? {};
    return regression?.singledOut.includes(lead.unit) && fix ? regression.testsFixed : [];
  });
  /** By failing test: the priority of the edit that mended it. Nothing rivals what passed before. */
  const mended = new Map(restored.map((id) => [id, Number.POSITIVE_INFINITY]));
  if (dossier.failing.every(({ id }) => mended.has(id))) return;

  // Where the history has told which changes broke a test, the fault lies among them.
  const traced = new Set(leads.flatMap((lead) => tallyOf(lead)?.regression?.testsFixed ?? []));
  const isAllTraced = dossier.failing.every(({ id }) => traced.has(id));
  const suspects = isAllTraced ? leads.filter((lead) => tallyOf(lead)?.regression) : [...leads];
  const known = lab.syntax.literals(asFailingTest(lab, dossier, primary).source.replace(/^[ \t]+/gm, ''));
  const values = isAllTraced ? [] : valuesRead(state);
  const plan = planEdits(lab, suspects, values, known);
  const unlikely =
    unlikelyShare * Math.max(...plan.map(({ priority, likelihood }) => priority / Math.max(1, likelihood)));

  const { rig } = experiments;
  const seconds = lab.budgets.experimentSeconds;
  const [spentBefore, started] = [rig.spent, performance.now()];
  const shareUsed = () => {
    const byClock = (performance.now() - started) / 1000 / patchBudget.overrun;
    return Math.max(rig.spent - spentBefore, byClock) / seconds;
  };
  // An edit that leaves other failures in the same function may only fit this one, so the search goes on for a better.
  const mendsAll = (lead: Lead) => {
    const { fix } = tallyOf(lead) ?? {};
    return fix?.source === 'mutation' && lead.failed.slice(0, 30).every(({ id }) => fix.testsFixed.includes(id));
  };
  const rivalsTried = new Map<Lead, number>();
  const isWorthTrying = ({ lead, priority }: PlannedEdit) => {
    const best = Math.min(
      ...dossier.failing.flatMap((each) => (lead.failed.includes(each) ? (mended.get(each.id) ?? 0) : [])),
    );
    if (mendsAll(lead) || priority < rivalShare * best) return false;
    if (best > 0) rivalsTried.set(lead, (rivalsTried.get(lead) ?? 0) + 1);
    return (rivalsTried.get(lead) ?? 0) <= rivalsOfOneLead;
  };

  for (const proposal of plan) {
    const { lead, priority } = proposal;
    if (!isWorthTrying(proposal)) continue;
    if (shareUsed() >= (priority < unlikely ? patchBudget.shareForUnlikely : 1)) {
      if (!leads.some((each) => tallyOf(each)?.fix))
        dossier.notes.add('Not every edit fitted in the time budget (`budgets.experimentSeconds`).');
      break;
    }
    if ((await experiments.tryEdit(proposal)).status !== 'confirmed') continue;
    if (!leads.includes(lead)) leads.push(lead);
    if (mendsAll(lead)) {
      const doubt = await doubtAbout(state, experiments, lead);
      // Rivals matter only to an edit that could be confirmed, and none would be better placed than the leader's.
      const bar = !doubt ? priority : lead === suspects[0] ? Number.POSITIVE_INFINITY : undefined;
      if (bar) for (const id of tallyOf(lead)?.fix?.testsFixed ?? []) mended.set(id, mended.get(id) ?? bar);
    }
    onFix();
  }
  if (!leads.some((lead) => tallyOf(lead)?.fix)) offerOrigins(leads, values);
}
