import { patchBudget } from '../../../experiments/thresholds';
import type { RankedSuspect } from '../evidence/rank-suspects';
import type { CaseState } from '../report/case-state';
import type { Experiments } from './experiments';
import { type PlannedEdit, planEdits } from './plan-edits';
import { doubtAbout } from './single-out';
import { solveNumber } from './solve-number';

/** An edit less likely than this, beside the one that was found, is no rival to it. */
const rivalShare = 0.5;
const rivalsOfOneSuspect = 4;
/** The edits after these get only `patchBudget.shareForUnlikely` of the budget. */
const likelyEdits = 20;

/** Tries the planned edits until the answer is settled, or the edits or the budget run out. */
export async function searchForFix(state: CaseState, experiments: Experiments, onFix: () => void): Promise<void> {
  const { project, evidence, suspects } = state;
  const [primary] = evidence.failing;
  if (!primary || primary.failure.testFault || !(await experiments.canJudge(primary))) return;
  const tallyOf = (suspect: RankedSuspect) => experiments.tallies.get(suspect.unit);
  const restored = suspects.flatMap((suspect) => {
    const { regression, fix } = tallyOf(suspect) ?? {};
    return regression?.singledOut.includes(suspect.unit) && fix ? regression.testsFixed : [];
  });
  /** By failing test: the priority of the edit that mended it. Nothing rivals what passed before. */
  const mended = new Map(restored.map((id) => [id, Number.POSITIVE_INFINITY]));
  if (evidence.failing.every(({ id }) => mended.has(id))) return;

  // Where the history has told which changes broke a test, the fault lies among them.
  const traced = new Set(suspects.flatMap((suspect) => tallyOf(suspect)?.regression?.testsFixed ?? []));
  const isAllTraced = evidence.failing.every(({ id }) => traced.has(id));
  const toEdit = isAllTraced ? suspects.filter((suspect) => tallyOf(suspect)?.regression) : [...suspects];
  const plan = planEdits(project, evidence, toEdit);
  const unlikely = plan[likelyEdits - 1]?.priority ?? 0;

  const { rig } = experiments;
  const seconds = project.budgets.experimentSeconds;
  const [spentBefore, started] = [rig.spent, performance.now()];
  const shareUsed = () => {
    const byClock = (performance.now() - started) / 1000 / patchBudget.overrun;
    return Math.max(rig.spent - spentBefore, byClock) / seconds;
  };
  // An edit that leaves other failures in the same function may only fit this one, so the search goes on for a better.
  const mendsAll = (suspect: RankedSuspect) => {
    const { fix } = tallyOf(suspect) ?? {};
    return fix?.source === 'mutation' && suspect.failed.slice(0, 30).every(({ id }) => fix.testsFixed.includes(id));
  };
  const rivalsTried = new Map<RankedSuspect, number>();
  const isWorthTrying = ({ suspect, priority }: PlannedEdit) => {
    const best = Math.min(
      ...evidence.failing.flatMap((each) => (suspect.failed.includes(each) ? (mended.get(each.id) ?? 0) : [])),
    );
    if (mendsAll(suspect) || priority < rivalShare * best) return false;
    if (best > 0) rivalsTried.set(suspect, (rivalsTried.get(suspect) ?? 0) + 1);
    return (rivalsTried.get(suspect) ?? 0) <= rivalsOfOneSuspect;
  };

  const solved = new Set<string>();
  for (let proposal = plan.shift(); proposal; proposal = plan.shift()) {
    const { suspect, priority, line, number } = proposal;
    if (!isWorthTrying(proposal)) continue;
    if (shareUsed() >= (priority < unlikely && !proposal.isOwed ? patchBudget.shareForUnlikely : 1)) {
      if (!suspects.some((each) => tallyOf(each)?.fix))
        evidence.notes.add('Not every edit fitted in the time budget (`budgets.experimentSeconds`).');
      continue;
    }
    const { status, messages } = await experiments.tryEdit(proposal);
    const place = `${suspect.unit.id} ${line} ${number?.from}`;
    if (number && messages && messages[0] !== messages[1] && !solved.has(place)) {
      solved.add(place);
      const values = solveNumber(
        { value: number.from, message: messages[0] },
        { value: number.to, message: messages[1] },
      );
      plan.unshift(...values.map(number.editWith));
    }
    if (status !== 'confirmed') continue;
    if (mendsAll(suspect)) {
      const doubt = await doubtAbout(state, experiments, suspect);
      // Rivals matter only to an edit that could be confirmed, and none would be better placed than the leader's.
      const bar = !doubt ? priority : suspect === toEdit[0] ? Number.POSITIVE_INFINITY : undefined;
      if (bar) for (const id of tallyOf(suspect)?.fix?.testsFixed ?? []) mended.set(id, mended.get(id) ?? bar);
    }
    onFix();
  }
}
