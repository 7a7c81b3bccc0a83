import { type AuditOutcome, auditOutcomes, type CausalEffect, type DetectorAudit } from '../../../reports/clone-audit';
import type { Judgement } from '../detectors/detector';
import type { Removed, Scope } from '../explaining/mutate-pair';

/** All that one detector said about one labelled pair. */
export interface Trial {
  id: string;
  /** People's label. */
  clone: boolean;
  /** How many times the pair counts. */
  weight: number;
  /** Whether people marked the segments that its mutants lack. */
  hasPeoplesSegments: boolean;
  intact: Judgement | undefined;
  mutants: Partial<Record<MutantName, Judgement>>;
  /** The decision of a second run on the intact pair. */
  rerun: boolean | undefined;
}

export const scopes = ['core', 'all'] as const;
export const mutantNames = ['core_diff', 'all_diff', 'core_sim', 'all_sim'] as const;
export type MutantName = (typeof mutantNames)[number];

/** "Clone" should rest on the similarities, and "not a clone" on the differences. */
export const groundsOf = ({ clone }: Judgement): Removed => (clone ? 'similarities' : 'differences');
export const mutantName = (removed: Removed, scope: Scope): MutantName =>
  `${scope}_${removed === 'similarities' ? 'sim' : 'diff'}`;

export type Measures = Omit<DetectorAudit, 'name' | 'rank' | 'meanPlace'>;

interface Removal {
  trial: Trial;
  outcome: AuditOutcome;
  scope: Scope;
  flipped: boolean;
  shift: number;
}

export function measure(trials: readonly Trial[]): Measures {
  const count = (wanted: (trial: Trial) => boolean): number => total(trials.filter(wanted), ({ weight }) => weight);
  const counts = byOutcome((outcome) => count((trial) => outcomeOf(trial) === outcome));
  const removals = trials.flatMap(removalsOf);
  const effectOn = (outcome: AuditOutcome, scope?: Scope): CausalEffect =>
    effectOf(removals.filter((each) => each.outcome === outcome && each.scope === (scope ?? each.scope)));
  const confounding = (scope: Scope) =>
    meanOver(
      removals.filter((each) => each.scope === scope && each.outcome !== 'tn'),
      ({ outcome, flipped }) => Number(outcome === 'tp' ? !flipped : flipped),
    );
  const alignment = (scope: Scope) =>
    meanOver(
      removals.filter((each) => each.scope === scope && each.outcome === 'tp' && each.trial.hasPeoplesSegments),
      ({ flipped }) => 100 * Number(flipped),
    );
  return {
    pairs: count(({ intact }) => intact !== undefined),
    unanswered: count(({ intact }) => intact === undefined),
    counts,
    ...accuracyOf(counts),
    ace: {
      ...byOutcome((each) => ({ core: effectOn(each, 'core'), all: effectOn(each, 'all'), both: effectOn(each) })),
      aggregate: effectOf(removals),
    },
    alignment: meanOfKnown(scopes.map(alignment)),
    confounding: { core: confounding('core'), all: confounding('all') },
    consistency: ratio(
      count(({ intact, rerun }) => intact !== undefined && rerun === intact.clone),
      count(({ intact, rerun }) => intact !== undefined && rerun !== undefined),
    ),
  };
}

export function accuracyOf({ tp, fp, tn, fn }: Measures['counts']): Pick<Measures, 'f1' | 'balancedAccuracy' | 'mcc'> {
  const f1 = ratio(2 * tp, 2 * tp + fp + fn);
  // With pairs of one kind alone, nothing shows whether a detector tells the kinds apart.
  if (tp + fn === 0 || tn + fp === 0) return { f1, balancedAccuracy: null, mcc: null };
  return {
    f1,
    balancedAccuracy: (tp / (tp + fn) + tn / (tn + fp)) / 2,
    mcc: ratio(tp * tn - fp * fn, Math.sqrt((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn))) ?? 0,
  };
}

function outcomeOf({ clone, intact }: Trial): AuditOutcome | undefined {
  return intact && `${intact.clone === clone ? 't' : 'f'}${intact.clone ? 'p' : 'n'}`;
}

function removalsOf(trial: Trial): Removal[] {
  const [{ intact }, outcome] = [trial, outcomeOf(trial)];
  if (!intact || !outcome) return [];
  return scopes.flatMap((scope) => {
    const mutant = trial.mutants[mutantName(groundsOf(intact), scope)];
    if (!mutant) return [];
    const shift = intact.clone ? intact.score - mutant.score : mutant.score - intact.score;
    return [{ trial, outcome, scope, flipped: mutant.clone !== intact.clone, shift }];
  });
}

const effectOf = (removals: Removal[]): CausalEffect => ({
  effect: meanOver(removals, ({ shift }) => shift),
  mutants: total(removals, ({ trial }) => trial.weight),
  flipped: total(removals, ({ trial, flipped }) => (flipped ? trial.weight : 0)),
});

const meanOver = (removals: Removal[], of: (removal: Removal) => number): number | null =>
  ratio(
    total(removals, (each) => each.trial.weight * of(each)),
    total(removals, ({ trial }) => trial.weight),
  );

export function meanOfKnown(values: readonly (number | null)[]): number | null {
  const known = values.filter((value) => value !== null);
  return ratio(total(known, Number), known.length);
}

const total = <T>(items: readonly T[], of: (item: T) => number): number =>
  items.reduce((sum, each) => sum + of(each), 0);
const ratio = (part: number, whole: number): number | null => (whole === 0 ? null : part / whole);
const byOutcome = <T>(make: (outcome: AuditOutcome) => T) =>
  Object.fromEntries(auditOutcomes.map((outcome) => [outcome, make(outcome)])) as Record<AuditOutcome, T>;
