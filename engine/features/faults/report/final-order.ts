import { softmax } from '../../../learned/inference';
import type { Fix } from '../../../reports/explain';
import type { Tally } from '../confirmation/experiments';
import type { RankedSuspect } from '../evidence/rank-suspects';
import type { Regression } from '../history/regression';
import { fuseVotes } from '../ranking/fuse-votes';

export interface Placed {
  suspect: RankedSuspect;
  logit: number;
  probability: number;
  /** Its share of a model's votes. */
  share: number;
  fix?: Fix;
  regression?: Regression;
  confirmed: boolean;
}

/** How far a suspect stands above all those with less evidence together, in logits. */
const margins = { history: 4, edit: 2 };

/**
 * Weighs in a model's votes, then puts confirmed suspects first, and after them the others among the changes that broke
 * the test. Votes can bring a function level with the first, and an edit that only makes the test pass moves nothing.
 */
export function finalOrder(
  suspects: RankedSuspect[],
  culpritsByRun: string[][],
  tallyOf: (suspect: RankedSuspect) => Tally | undefined,
): Placed[] {
  const byId = new Map(suspects.map((suspect) => [suspect.unit.id, suspect]));
  const fused = fuseVotes(
    suspects.map(({ unit, logit }) => ({ id: unit.id, logit })),
    culpritsByRun,
  ).flatMap(({ id, logit, share }) => {
    const suspect = byId.get(id);
    if (!suspect) return [];
    const { fix, regression, isSingledOut } = tallyOf(suspect) ?? {};
    const confirmed = Boolean(isSingledOut || regression?.singledOut.includes(suspect.unit));
    return { suspect, logit, share, fix, regression, confirmed };
  });
  const first = fused.findIndex(({ suspect }) => suspect === suspects[0]);
  for (const placed of fused) placed.logit = Math.min(placed.logit, fused[first]?.logit ?? Infinity);
  fused.unshift(...fused.splice(Math.max(0, first), 1));

  type Unscored = Omit<Placed, 'probability'>;
  const standing = ({ confirmed, regression }: Unscored) => (confirmed ? 2 : regression ? 1 : 0);
  const mended = ({ confirmed, regression, fix }: Unscored) =>
    ((regression ?? (confirmed ? fix : undefined))?.testsFixed ?? []).length;
  const ordered = fused.toSorted((a, b) => standing(b) - standing(a) || mended(b) - mended(a));
  for (let i = ordered.length - 2; i >= 0; i--) {
    const [upper, lower] = [ordered[i], ordered[i + 1]];
    if (!upper || !lower || standing(upper) === 0) continue;
    const margin = upper.regression && !lower.regression ? margins.history : margins.edit;
    const below = ordered.filter((each) => standing(each) < standing(upper));
    const odds = below.reduce((sum, { logit }) => sum + Math.exp(logit - upper.logit), 0);
    const gain = below.length > 0 ? Math.max(0, Math.log(Math.min(odds, Number.MAX_VALUE))) + margin : 0;
    upper.logit = Math.max(upper.logit + gain, lower.logit);
  }
  const probabilities = softmax(ordered.map(({ logit }) => logit));
  return ordered.map((placed, i) => ({ ...placed, probability: probabilities[i] ?? 0 }));
}
