import { isFailure } from '../../experiments/checks/contest';
import { searchBudget } from '../../experiments/thresholds';
import { wordsIn } from '../../languages/top-level';
import type { Evidence } from './compare-function';
import { isFunction, lastName } from './definition-keys';
import type { EditedFunction } from './find-edits';
import type { Unit } from './project/file-edits';
import { type Judgement, verdictOn } from './verdicts';
import type { Versions } from './versions';
import { isPrivate, publicCallersOf } from './watches';

export interface Compared {
  each: EditedFunction;
  evidence: Evidence;
  judgement: Judgement;
}

/**
 * A private function that differs by itself may not for any of its callers, who alone decide what it is given and what
 * becomes of its result. Its own witness stands unless they have tried the edit in full.
 */
export async function asCallersSeeIt(
  direct: Compared,
  unit: Unit,
  versions: Versions,
  compare: (caller: EditedFunction) => Promise<Evidence>,
): Promise<Compared> {
  const { each: helper, evidence } = direct;
  if (evidence.kind !== 'ran' || !evidence.witness || !isPrivate(helper.new) || helper.isRedecorated) return direct;
  const faces = publicCallersOf(helper.new, unit.definitions[1].filter(isFunction));
  const pairs = [...unit.untouched, ...unit.edited.map((each) => [each.old, each.new] as const)];
  const callers = pairs.filter(([, now]) => faces.includes(now));
  const isKnown = callers.length === faces.length && callers.length <= searchBudget.callersOfHelper;
  if (callers.length === 0 || !isKnown || isUsedElsewhere(lastName(helper.new), versions)) return direct;
  // A guard that was dropped because no caller needs it will never decide anything for them.
  const hasLostGuard = isFailure(evidence.witness.new.observation);
  let [runs, best] = [evidence.runs, direct];
  for (const [old, now] of callers) {
    const seen = await compare({ ...helper, old, new: now, reliesOn: [[helper.old], [helper.new]] });
    if (seen.kind !== 'ran' || seen.witness || !seen.hasFitted || seen.isUnstable || seen.unobserved) return direct;
    runs += seen.runs;
    const undecided = seen.undecided.filter(({ side }) => side === 1 || !hasLostGuard);
    const through = { ...seen, undecided, compilesAlike: false };
    const judgement = verdictOn(helper, through);
    if (judgement.verdict === 'preserved') best = { each: helper, evidence: through, judgement };
  }
  const reason = `likely preserved: it is private, and no difference showed in ${faces.map(({ name }) => name).join(', ')}`;
  return best === direct ? direct : { ...best, judgement: { ...best.judgement, runs, reason } };
}

function isUsedElsewhere(name: string, { path, workspace, change }: Versions): boolean {
  const mentions = (text = '') => text.includes(name) && wordsIn(text).includes(name);
  return (change.setting.sources?.() ?? []).some((other) => other !== path && mentions(workspace.read(other)));
}
