import { softmax } from '../../../learned/inference';
import type { Fix } from '../../../reports/explain';
import type { Lead } from '../evidence/leads';
import { fuseVotes } from '../ranking/fuse-votes';

export interface Placed {
  lead: Lead;
  logit: number;
  probability: number;
  /** Its share of a model's votes. */
  share: number;
  fix?: Fix;
}

/** How far a confirmed function stands above the best unconfirmed one, in logits. */
const confirmationMargin = 2;
const uncheckedMargin = 0.5;

/**
 * Weighs in a model's votes, then puts confirmed functions first: those whose fix mends more tests before others.
 * Votes alone can bring a function level with the first, but only an experiment takes it past.
 */
export function finalOrder(leads: Lead[], culpritsByRun: string[][], fixOf: (lead: Lead) => Fix | undefined): Placed[] {
  const byId = new Map(leads.map((lead) => [lead.unit.id, lead]));
  const fused = fuseVotes(
    leads.map(({ unit, logit }) => ({ id: unit.id, logit })),
    culpritsByRun,
  ).flatMap(({ id, logit, share }) => {
    const lead = byId.get(id);
    return lead ? [{ lead, logit, share, fix: fixOf(lead) }] : [];
  });
  const first = fused.findIndex(({ lead }) => lead === leads[0]);
  for (const placed of fused) placed.logit = Math.min(placed.logit, fused[first]?.logit ?? Infinity);
  fused.unshift(...fused.splice(Math.max(0, first), 1));
  const mended = ({ fix }: { fix?: Fix }) => fix?.testsFixed.length ?? 0;
  const ordered = fused.toSorted((a, b) => mended(b) - mended(a));
  for (let i = ordered.length - 2; i >= 0; i--) {
    const [upper, lower] = [ordered[i], ordered[i + 1]];
    // An edit that no passing test has checked may only fit the test, and says less.
    const margin = upper?.fix?.neighboursPassed || upper?.fix?.source === 'undo' ? confirmationMargin : uncheckedMargin;
    if (upper?.fix && lower) upper.logit = Math.max(upper.logit + margin, lower.logit + (lower.fix ? 0 : margin));
  }
  const probabilities = softmax(ordered.map(({ logit }) => logit));
  return ordered.map((placed, i) => ({ ...placed, probability: probabilities[i] ?? 0 }));
}
