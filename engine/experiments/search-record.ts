import type { RunPlan } from '../languages/value-plans';
import { confirm } from './checks/confirm';
import { unobservedBetween } from './checks/differences';
import {
  type Finding,
  isFailure,
  isFinding,
  type PairedRun,
  type Side,
  settledPlan,
  type VersionPair,
} from './checks/version-pair';
import type { Trial } from './plans';
import type { ConditionGoals } from './steering/conditions';
import type { RunsToVary } from './steering/runs-to-vary';
import { patience, searchBudget } from './thresholds';

export interface SearchGoal {
  /** The changed statements, in each side's outline. */
  changed: [number[], number[]];
  /** The parts of their conditions. A way that one has gone counts among the statements that were `reached`. */
  conditions?: ConditionGoals;
  seed: number;
  mostRuns: number;
  /** How often it may have as many again, while a changed line or condition is untried. */
  spareRounds?: number;
  /** What the first plans start from. */
  values?: RunPlan['values'];
  constructs?: boolean;
  avoids?: RunPlan['avoids'];
}

export interface SearchResult {
  witness: Finding | undefined;
  runs: number;
  /** On each side, the statements that completed in a run whose inputs fit. */
  reached: [Set<number>, Set<number>];
  /** Runs that differed, but on inputs that the code is not meant for, or in a way that could not be confirmed. */
  setAside: number;
  /** Of the runs whose inputs did not fit, the one that got furthest. It may say what stood in the way. */
  furthestUnfit: PairedRun | undefined;
  /** The new side's statements that completed in any run. */
  visited: Set<number>;
  hasFitted: boolean;
  isUnstable: boolean;
  wasCutShort: boolean;
  /** Why the runs may have missed the point of the edit, although they reached it. */
  unobserved?: string;
  /** Where runs only read a database: whether any found a row. Two queries that find nothing always agree. */
  foundRows?: boolean;
}

/** Makes the runs of one search, pays for them from its budget, and keeps what they showed. */
export class SearchRecord {
  readonly result: SearchResult = {
    witness: undefined,
    runs: 0,
    reached: [new Set(), new Set()],
    setAside: 0,
    furthestUnfit: undefined,
    visited: new Set(),
    hasFitted: false,
    isUnstable: false,
    wasCutShort: false,
  };
  readonly pairedRuns: PairedRun[] = [];
  /** In runs. One that hangs or needs many values counts for several, so that the search ends alike on any machine. */
  budget: number;
  /** Counted apart, so that unreal differences cannot use up the turns of real ones. */
  private readonly confirmations = { plain: 0, doubtful: 0 };
  repeats = 0;
  readonly deadline = performance.now() + patience.searchSeconds * 1000;
  private readonly inputsSeen = new Set<string>();
  private readonly dismissals = new Map<string, number>();

  constructor(
    private readonly versionPair: VersionPair,
    private readonly goal: SearchGoal,
    private readonly runsToVary: RunsToVary,
  ) {
    this.budget = goal.mostRuns;
  }

  hasTried(plan: RunPlan): boolean {
    return this.inputsSeen.has(spelt(plan));
  }

  /** Where runs are cheap, a search that has left something untried gets more of them. */
  renew(): boolean {
    const { goal, result } = this;
    const isUntried =
      goal.changed.some((own, side) => own.some((index) => !result.reached[side]?.has(index))) ||
      goal.conditions?.undecided(result.reached).length;
    if (!isUntried || result.witness || this.repeats >= searchBudget.repeats || !result.hasFitted) return false;
    this.budget = goal.mostRuns;
    return true;
  }

  mayGoOn(): boolean {
    const { result } = this;
    if (this.budget <= 0 || (result.witness && !isFailure(result.witness.old.observation))) return false;
    result.wasCutShort ||= result.runs > 0 && performance.now() > this.deadline;
    return !result.wasCutShort;
  }

  async play(plans: RunPlan[], leader: Side): Promise<PairedRun[]> {
    const pairedRuns = await this.versionPair.run(plans, leader);
    for (const pairedRun of pairedRuns) this.learn(pairedRun);
    for (const pairedRun of pairedRuns.filter(isFinding)) await this.examine(pairedRun);
    return pairedRuns;
  }

  private learn(pairedRun: PairedRun): void {
    const { result } = this;
    const observations = [pairedRun.old.observation, pairedRun.new.observation];
    this.pairedRuns.push(pairedRun);
    result.runs++;
    const least = pairedRun.old.observation.isHeavy ? searchBudget.costOfHeavyRun : 1;
    this.budget -= Math.max(
      least,
      Math.round(pairedRun.old.observation.choices.length / searchBudget.choicesInUsualRun),
    );
    for (const { outcome, outOfSteps } of observations) {
      if (outOfSteps || outcome === 'recursion') this.budget -= searchBudget.costOfLongLoop;
      else if (['timed-out', 'crashed', 'out-of-memory'].includes(outcome))
        this.budget -= searchBudget.costOfLostProcess;
    }
    const inputs = spelt(settledPlan(pairedRun));
    this.repeats = this.inputsSeen.has(inputs) ? this.repeats + 1 : 0;
    this.inputsSeen.add(inputs);
    result.hasFitted ||= pairedRun.fits;
    if (pairedRun.fits) result.foundRows ||= pairedRun.old.observation.foundRows ?? result.foundRows;
    result.unobserved ??= observations.find(({ unobserved }) => unobserved)?.unobserved;
    if (pairedRun.fits) result.unobserved ??= unobservedBetween(pairedRun.old.observation, pairedRun.new.observation);
    const progressOf = (each: PairedRun | undefined) => each?.new.observation.completed.length ?? 0;
    if (!pairedRun.fits && progressOf(pairedRun) >= progressOf(result.furthestUnfit)) result.furthestUnfit = pairedRun;
    if (!pairedRun.fits && pairedRun.difference) result.setAside++;
    this.noteReach(pairedRun);
    this.runsToVary.add(pairedRun);
  }

  private noteReach(pairedRun: PairedRun): void {
    for (const index of pairedRun.new.observation.completed) this.result.visited.add(index);
    for (const side of pairedRun.fits ? ([0, 1] as const) : []) {
      const { completed, exception, line } = withWays(side, pairedRun, this.goal.conditions).observation;
      // A failing assertion has done its work, though it never completes. So has a call that is there to raise.
      const statements = (exception && this.versionPair.loaded.programs[side]?.statements) || [];
      const failed = [line ?? 0, ...(exception?.callingLines ?? [])].map((at) =>
        statements.findLastIndex((each) => each.line <= at && at <= each.endLine),
      );
      for (const index of [...completed, ...failed]) this.result.reached[side].add(index);
    }
  }

  private async examine(found: Finding): Promise<void> {
    const { result } = this;
    const isWeak = isFailure(found.old.observation);
    if (result.witness && (isWeak || !isFailure(result.witness.old.observation))) return;
    const basis = this.versionPair.doubtfulStandIns(found).length > 0 ? 'doubtful' : 'plain';
    const { aspect, path } = found.difference;
    const kind = JSON.stringify([basis, aspect, path, found.old.observation.completed]);
    const dismissed = this.dismissals.get(kind) ?? 0;
    const isHanging = aspect === 'termination';
    // Waiting out a long loop is dear, so it is done once for each path.
    const isSpent = dismissed >= (isHanging ? 1 : 3) || this.confirmations[basis] >= searchBudget.confirmations;
    const confirmation = isSpent ? undefined : await confirm(this.versionPair, found);
    if (confirmation?.kind !== 'witness') {
      this.dismissals.set(kind, dismissed + 1);
      this.confirmations[basis] += isSpent ? 0 : isHanging ? 3 : 1;
      result.setAside++;
      result.isUnstable ||= confirmation?.kind === 'unstable';
      if (confirmation?.kind === 'dismissed' && confirmation.instead) this.noteReach(confirmation.instead);
      return;
    }
    result.witness = confirmation.witness;
    this.budget = Math.min(this.budget, searchBudget.runsForBetterWitness);
  }
}

/** One side's trial, with the ways that its conditions went among its completed statements. */
export function withWays(side: Side, pairedRun: PairedRun, conditions: ConditionGoals | undefined): Trial {
  const [{ plan, observation }, other] = side === 0 ? [pairedRun.old, pairedRun.new] : [pairedRun.new, pairedRun.old];
  const ways = conditions?.waysIn(side, observation, other.observation) ?? [];
  return { plan, observation: { ...observation, completed: [...observation.completed, ...ways] } };
}

const spelt = ({ values }: RunPlan) => JSON.stringify(Object.entries(values).sort(([a], [b]) => (a < b ? -1 : 1)));
