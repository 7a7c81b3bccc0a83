import { isFailure } from '../../experiments/checks/version-pair';
import { searchBudget } from '../../experiments/thresholds';
import { wordsIn } from '../../languages/top-level';
import type { Evidence } from './compare-function';
import { isFunction, lastName } from './definition-keys';
import type { EditedFunction } from './find-edits';
import type { Unit } from './project/file-edits';
import { type Judgement, verdictOn } from './verdicts';
import type { Versions } from './versions';
import { isPrivate, publicCallersOf } from './watches';

interface Compared {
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
  if (direct.judgement.verdict === 'preserved' || !isPrivate(helper.new) || helper.isRedecorated) return direct;
  const faces = publicCallersOf(helper.new, unit.definitions[1].filter(isFunction));
  const pairs = [...unit.untouched, ...unit.edited.map((each) => [each.old, each.new] as const)];
  const callers = pairs.filter(([, now]) => faces.includes(now));
  const through = ([old, now]: (typeof callers)[number]) =>
    compare({ ...helper, old, new: now, reliesOn: [[helper.old], [helper.new]] });
  const reason = `likely preserved: it is private, and no difference showed in ${faces.map(({ name }) => name).join(', ')}`;
  if (helper.new.isSealed && helper.old.isSealed && callers.length > 0) {
    // Without a difference of its own, an edited caller's may be that caller's doing.
    const blames = (at: number) =>
      Boolean(direct.judgement.witness) || unit.untouched.some(([, now]) => now === callers[at]?.[1]);
    return byCallersAlone(
      direct,
      callers.map((each) => () => through(each)),
      blames,
      reason,
    );
  }
  if (evidence.kind !== 'ran' || !evidence.witness) return direct;
  const isKnown = callers.length === faces.length && callers.length <= searchBudget.callersOfHelper;
  if (callers.length === 0 || !isKnown || isUsedElsewhere(lastName(helper.new), versions)) return direct;
  // A guard that was dropped because no caller needs it will never decide anything for them.
  const hasLostGuard = isFailure(evidence.witness.new.observation);
  let [runs, best] = [evidence.runs, direct];
  for (const caller of callers) {
    const seen = await through(caller);
    if (seen.kind !== 'ran' || seen.witness || !seen.hasFitted || seen.isUnstable || seen.unobserved) return direct;
    runs += seen.runs;
    const undecided = seen.undecided.filter(({ side }) => side === 1 || !hasLostGuard);
    const tried = { ...seen, undecided, compilesAlike: false };
    const judgement = verdictOn(helper, tried);
    if (judgement.verdict === 'preserved') best = { each: helper, evidence: tried, judgement };
  }
  return best === direct ? direct : { ...best, judgement: { ...best.judgement, runs, reason } };
}

/** The compiler lets nothing else call it, so a witness of its own may be one that cannot occur. */
async function byCallersAlone(
  direct: Compared,
  callers: (() => Promise<Evidence>)[],
  blames: (caller: number) => boolean,
  reason: string,
): Promise<Compared> {
  const { each: helper } = direct;
  const seen: Compared[] = [];
  for (const [at, compare] of callers.slice(0, 2 * searchBudget.callersOfHelper).entries()) {
    const evidence = await compare();
    const judgement = verdictOn(helper, evidence);
    if (judgement.witness) return blames(at) ? { each: helper, evidence, judgement } : direct;
    seen.push({ each: helper, evidence, judgement });
  }
  const runs = seen.reduce((sum, { judgement }) => sum + judgement.runs, direct.judgement.runs);
  const isUntried = ({ evidence }: Compared) =>
    evidence.kind !== 'ran' || !evidence.hasFitted || evidence.isUnstable || evidence.unobserved;
  const best =
    seen.find(isUntried) ?? seen.find(({ judgement }) => judgement.verdict === 'preserved') ?? seen[0] ?? direct;
  if (best.judgement.verdict !== 'preserved') return { ...best, judgement: { ...best.judgement, runs } };
  if (seen.length === callers.length) return { ...best, judgement: { ...best.judgement, runs, reason } };
  const doubt = `it is private, and only ${seen.length} of its ${callers.length} callers were run`;
  return { ...best, judgement: { ...best.judgement, verdict: 'inconclusive', runs, reason: doubt } };
}

function isUsedElsewhere(name: string, { path, workspace, change }: Versions): boolean {
  const mentions = (text = '') => text.includes(name) && wordsIn(text).includes(name);
  return (change.setting.sources?.() ?? []).some((other) => other !== path && mentions(workspace.read(other)));
}
