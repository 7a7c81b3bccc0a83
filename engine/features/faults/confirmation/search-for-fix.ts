import { patchBudget } from '../../../experiments/thresholds';
import type { Dossier } from '../evidence/dossier';
import type { Lab } from '../evidence/lab';
import type { Lead } from '../evidence/leads';
import type { Experiments } from './experiments';
import { planEdits } from './plan-edits';

/** Tries the planned edits until every failure is mended, or the edits or the budget run out. */
export async function searchForFix(
  lab: Lab,
  dossier: Dossier,
  leads: Lead[],
  experiments: Experiments,
  onFix: () => void,
): Promise<void> {
  const [primary] = dossier.failing;
  if (!primary || primary.failure.testFault || !(await experiments.canJudge(primary))) return;
  const { experimentSeconds } = lab.budgets;
  const [last, deadline] = [
    experiments.rig.spent + experimentSeconds,
    performance.now() + patchBudget.overrun * experimentSeconds * 1000,
  ];
  const fixOf = (lead: Lead) => experiments.tallies.get(lead.unit)?.fix;
  // An edit that leaves other failures in the same function may only fit this one, so the search goes on for a better.
  const settles = (lead: Lead) => lead.failed.slice(0, 30).every(({ id }) => fixOf(lead)?.testsFixed.includes(id));
  const mended = new Set<string>();

  for (const proposal of planEdits(lab, leads)) {
    const { lead, source } = proposal;
    if (dossier.failing.every((failed) => mended.has(failed.id) || !lead.failed.includes(failed))) continue;
    // An uncommitted change is the likeliest cause of all, and is tried however slow the test is.
    if ((experiments.rig.spent >= last || performance.now() > deadline) && source !== 'undo') {
      if (!leads.some(fixOf))
        dossier.notes.add('Not every edit fitted in the time budget (`budgets.experimentSeconds`).');
      return;
    }
    if ((await experiments.tryEdit(proposal)).status !== 'confirmed') continue;
    if (settles(lead) || source === 'undo') for (const id of fixOf(lead)?.testsFixed ?? []) mended.add(id);
    onFix();
  }
}
