import type { Outline, Statement } from '../languages/running';
import type { RunPlan } from '../languages/value-plans';
import { confirm } from './checks/confirm';
import { type Bout, type Contest, type Finding, isFailure, isFinding, type Side, settledPlan } from './checks/contest';
import { unobservedBetween } from './checks/differences';
import { Random } from './inputs/random';
import { Variations } from './inputs/variations';
import { runPlan, type Trial } from './plans';
import type { ConditionGoals } from './steering/conditions';
import { Distances, type Gap } from './steering/distances';
import { Explorer } from './steering/explorer';
import { Leads } from './steering/leads';
import { Obstacles } from './steering/obstacles';
import { scout } from './steering/scout';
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
  furthestUnfit: Bout | undefined;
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

const batchSizes = { early: 20, late: 50 };
const earlyRuns = 80;
const triesForNewInputs = 4;

/** Looks for inputs on which two versions differ: first by steering to the changed lines, then by varying what got there. */
export async function searchForDifference(contest: Contest, goal: SearchGoal): Promise<SearchResult> {
  const search = new Search(contest, goal);
  await search.open();
  for (const side of [1, 0] as const) await search.reach(side);
  await search.vary(goal.mostRuns / 6);
  for (const side of [1, 0] as const) await search.steerConditions(side);
  await search.tipConditions();
  await search.closeGapsToUntried(goal.mostRuns / 4);
  await search.closeGaps(goal.mostRuns / 6);
  // A difference shows only if the run goes on to use it, perhaps in a branch far from the change.
  await search.steer(1, ownStatements(contest.loaded.programs[1]), goal.mostRuns / 6);
  for (const side of [1, 0] as const) await search.scout(side);
  await search.vary(goal.mostRuns);
  for (let round = 0; round < (goal.spareRounds ?? 0) && search.renew(); round++) {
    await search.closeGapsToUntried(goal.mostRuns / 2);
    await search.tipConditions();
    await search.vary(goal.mostRuns);
  }
  return search.result;
}

class Search {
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
  private readonly bouts: Bout[] = [];
  private readonly leads: Leads;
  private readonly approaches: [Statement[], Statement[]];
  private readonly inputsSeen = new Set<string>();
  private readonly dismissals = new Map<string, number>();
  private readonly random: Random;
  private readonly variations: Variations;
  private readonly base: RunPlan;
  /** In runs. One that hangs or needs many values counts for several, so that the search ends alike on any machine. */
  private budget: number;
  /** Counted apart, so that unreal differences cannot use up the turns of real ones. */
  private readonly confirmations = { plain: 0, doubtful: 0 };
  private repeats = 0;
  private readonly deadline = performance.now() + patience.searchSeconds * 1000;

  constructor(
    private readonly contest: Contest,
    private readonly goal: SearchGoal,
  ) {
    this.random = new Random(goal.seed);
    this.base = runPlan({
      seed: goal.seed,
      values: goal.values ?? {},
      constructs: goal.constructs,
      avoids: goal.avoids,
      ...patience.comparedRun,
      terse: true,
    });
    this.budget = goal.mostRuns;
    const approachesOn = (side: Side) => {
      const found = new Set(goal.changed[side]);
      for (const index of found) found.add(contest.loaded.programs[side]?.statements[index]?.parent ?? index);
      return [...found];
    };
    const approaches: [number[], number[]] = [approachesOn(0), approachesOn(1)];
    this.leads = new Leads(contest, approaches, this.random);
    const statementsOf = (side: Side): Statement[] =>
      approaches[side].flatMap((index) => contest.loaded.programs[side]?.statements[index] ?? []);
    this.approaches = [statementsOf(0), statementsOf(1)];
    this.variations = new Variations(contest, this.approaches, this.random);
  }

  /** The likeliest values make the most natural witness, and the sturdiest get furthest. */
  async open(): Promise<void> {
    const { base } = this;
    await this.play([base], 1);
    if (this.mayGoOn()) await this.play([{ ...base, prefer: 'sturdiest' }, this.variations.ofStandIns(base)], 1);
  }

  /** A long condition on the way is got past one part at a time. */
  async reach(side: Side): Promise<void> {
    const { changed, conditions, mostRuns } = this.goal;
    const open = changed[side].filter((index) => !this.result.reached[side].has(index));
    await this.steer(side, [...changed[side], ...(conditions?.waysTo(side, open) ?? [])], mostRuns / 4, conditions);
  }

  async steerConditions(side: Side): Promise<void> {
    const targets = this.goal.conditions?.wanted[side].filter((way) => !this.result.reached[side].has(way)) ?? [];
    if (targets.length > 0) await this.steer(side, targets, this.goal.mostRuns / 5, this.goal.conditions);
  }

  /** Brings the comparisons in and around the changed lines to their bounds. */
  async closeGaps(mostRuns: number): Promise<void> {
    const isNear = ({ side, line }: Gap) =>
      this.approaches[side].some((each) => each.line <= line && line <= each.endLine);
    await this.pursue(
      () => true,
      (gap) => Number(isNear(gap)),
      mostRuns,
    );
  }

  /** Tips the comparisons of the runs that came nearest to what is still untried, which may lie in a narrow range. */
  async closeGapsToUntried(mostRuns: number): Promise<void> {
    const { goal, result, contest } = this;
    const runOf = (bout: Bout, side: Side) => bout[side === 0 ? 'old' : 'new'].observation;
    const last = result.runs + mostRuns;
    for (const side of [1, 0] as const) {
      const outline = contest.loaded.programs[side];
      for (const target of outline ? goal.changed[side] : []) {
        const nearest = () => {
          let at: number | undefined = target;
          while (outline && at !== undefined && !result.reached[side].has(at)) at = new Obstacles(outline).before(at);
          return at;
        };
        // Each way past one condition leads up to the next.
        for (
          let from = nearest(), tried: number | undefined = -1;
          from !== target && from !== tried;
          [tried, from] = [from, nearest()]
        ) {
          const start = from;
          await this.pursue(
            (bout) => start === undefined || runOf(bout, side).completed.includes(start),
            (gap) => Number(gap.side === side && nearest() === start),
            last - result.runs,
          );
        }
      }
    }
    for (const part of goal.conditions?.undecided(result.reached) ?? []) {
      const isOpen = () =>
        goal.conditions
          ?.undecided(result.reached)
          .some(({ side, line, text }) => side === part.side && line === part.line && text === part.text);
      await this.pursue(
        (bout) => part.isWorkedOutIn(runOf(bout, part.side)),
        ({ side, line }) => (side === part.side && isOpen() ? (line === part.line ? 3 : 1) : 0),
        (last - result.runs) / 2,
      );
    }
  }

  private async pursue(counts: (bout: Bout) => boolean, weigh: (gap: Gap) => number, mostRuns: number): Promise<void> {
    const distances = new Distances(this.goal.spareRounds !== undefined);
    const learn = (bouts: Bout[]) => {
      for (const bout of bouts.filter(counts)) distances.learn(bout);
      return bouts;
    };
    learn(this.bouts);
    for (const last = this.result.runs + mostRuns; this.result.runs < last && this.mayGoOn(); ) {
      const gap = distances.next(weigh);
      if (!gap) break;
      await distances.pursue(gap, async (plans) => (this.mayGoOn() ? learn(await this.play(plans, gap.side)) : []));
    }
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

  /** A part that compares computed values goes the other way only if the inputs are worked back from those. */
  async tipConditions(): Promise<void> {
    for (let round = 0; round < searchBudget.tippingRounds && this.mayGoOn(); round++) {
      const open = this.goal.conditions?.undecided(this.result.reached) ?? [];
      const lines = open.map(({ line }) => line);
      const leads = this.bouts.filter(
        (bout) =>
          bout.fits && open.some((part) => part.isWorkedOutIn(bout[part.side === 0 ? 'old' : 'new'].observation)),
      );
      // Later runs have got past more.
      const plans = Array.from({ length: Math.min(searchBudget.tippingRuns, this.budget) }).flatMap(() => {
        const lead = this.random.pick(leads, (_, at) => (at + 1) ** 2);
        return (lead && this.variations.towards(lead, lines)) ?? [];
      });
      if (plans.length === 0) break;
      await this.play(plans, round % 2 === 0 ? 0 : 1);
    }
  }

  async steer(side: Side, targets: number[], mostRuns: number, conditions?: ConditionGoals): Promise<void> {
    const { contest, base } = this;
    const outline = conditions?.outlineOf(side) ?? contest.loaded.programs[side];
    if (!outline) return;
    const explorer = new Explorer({ outline, offers: contest.offers, targets, base, callsFunctions: false });
    const teach = (bouts: Bout[]) => {
      for (const bout of bouts) explorer.learn(withWays(side, bout, bout.fits ? conditions : undefined));
    };
    teach(this.bouts);
    for (const last = this.result.runs + mostRuns; this.result.runs < last && this.mayGoOn(); ) {
      const plans = explorer.propose(Math.min(6, this.budget));
      if (plans.length === 0) break;
      teach(await this.play(plans, side));
    }
  }

  async scout(side: Side): Promise<void> {
    const { contest, goal } = this;
    const isOpen = (index: number) => !this.result.reached[side].has(index);
    const unreached = goal.changed[side].filter(isOpen);
    const conditions = unreached.length > 0 ? undefined : goal.conditions;
    const targets = conditions?.wanted[side].filter(isOpen) ?? unreached;
    if (targets.length === 0 || !this.mayGoOn()) return;
    const base = { ...this.base, seed: goal.seed + 1, program: side, calls: contest.calls[side], batched: true };
    const known = this.bouts.map((bout) => withWays(side, bout, bout.fits ? conditions : undefined));
    const plans = await scout(contest, side, { targets, base, known, conditions, deadline: this.deadline });
    if (plans.length > 0) await this.play(plans.slice(0, this.budget), side);
  }

  async vary(mostRuns: number): Promise<void> {
    const last = this.result.runs + mostRuns;
    while (this.result.runs < last && this.repeats < searchBudget.repeats && this.mayGoOn()) {
      // Small batches at first, since a run that hangs is found to be dear only afterwards.
      // Large ones later, when little is left to learn, since each may cost a new copy of the interpreter.
      const most = batchSizes[this.result.runs < earlyRuns ? 'early' : 'late'];
      const plans = Array.from({ length: Math.min(most, this.budget, 1 + this.result.runs) }).flatMap(
        () => this.untriedVariation() ?? [],
      );
      if (plans.length === 0) break;
      await this.play(plans, this.random.next() < 0.5 ? 0 : 1);
    }
  }

  /** It settles for a repeat if nothing else turns up. */
  private untriedVariation(): RunPlan | undefined {
    for (let triesLeft = triesForNewInputs; ; triesLeft--) {
      const lead = this.leads.pick();
      const plan = lead && this.variations.of(lead);
      if (!plan || triesLeft === 0 || !this.inputsSeen.has(spelt(plan))) return plan;
    }
  }

  private mayGoOn(): boolean {
    const { result } = this;
    if (this.budget <= 0 || (result.witness && !isFailure(result.witness.old.observation))) return false;
    result.wasCutShort ||= result.runs > 0 && performance.now() > this.deadline;
    return !result.wasCutShort;
  }

  private async play(plans: RunPlan[], leader: Side): Promise<Bout[]> {
    const bouts = await this.contest.run(plans, leader);
    for (const bout of bouts) this.learn(bout);
    for (const bout of bouts.filter(isFinding)) await this.examine(bout);
    return bouts;
  }

  private learn(bout: Bout): void {
    const { result } = this;
    const observations = [bout.old.observation, bout.new.observation];
    this.bouts.push(bout);
    result.runs++;
    const least = bout.old.observation.isHeavy ? searchBudget.costOfHeavyRun : 1;
    this.budget -= Math.max(least, Math.round(bout.old.observation.choices.length / searchBudget.choicesInUsualRun));
    for (const { outcome, outOfSteps } of observations) {
      if (outOfSteps || outcome === 'recursion') this.budget -= searchBudget.costOfLongLoop;
      else if (['timed-out', 'crashed', 'out-of-memory'].includes(outcome))
        this.budget -= searchBudget.costOfLostProcess;
    }
    const inputs = spelt(settledPlan(bout));
    this.repeats = this.inputsSeen.has(inputs) ? this.repeats + 1 : 0;
    this.inputsSeen.add(inputs);
    result.hasFitted ||= bout.fits;
    if (bout.fits) result.foundRows ||= bout.old.observation.foundRows ?? result.foundRows;
    result.unobserved ??= observations.find(({ unobserved }) => unobserved)?.unobserved;
    if (bout.fits) result.unobserved ??= unobservedBetween(bout.old.observation, bout.new.observation);
    const progressOf = (each: Bout | undefined) => each?.new.observation.completed.length ?? 0;
    if (!bout.fits && progressOf(bout) >= progressOf(result.furthestUnfit)) result.furthestUnfit = bout;
    if (!bout.fits && bout.difference) result.setAside++;
    this.noteReach(bout);
    this.leads.add(bout);
  }

  private noteReach(bout: Bout): void {
    for (const index of bout.new.observation.completed) this.result.visited.add(index);
    for (const side of bout.fits ? ([0, 1] as const) : []) {
      const { completed, exception, line } = withWays(side, bout, this.goal.conditions).observation;
      // A failing assertion has done its work, though it never completes. So has a call that is there to raise.
      const statements = (exception && this.contest.loaded.programs[side]?.statements) || [];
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
    const basis = this.contest.doubtfulStandIns(found).length > 0 ? 'doubtful' : 'plain';
    const { aspect, path } = found.difference;
    const kind = JSON.stringify([basis, aspect, path, found.old.observation.completed]);
    const dismissed = this.dismissals.get(kind) ?? 0;
    const isHanging = aspect === 'termination';
    // Waiting out a long loop is dear, so it is done once for each path.
    const isSpent = dismissed >= (isHanging ? 1 : 3) || this.confirmations[basis] >= searchBudget.confirmations;
    const confirmation = isSpent ? undefined : await confirm(this.contest, found);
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
function withWays(side: Side, bout: Bout, conditions: ConditionGoals | undefined): Trial {
  const [{ plan, observation }, other] = side === 0 ? [bout.old, bout.new] : [bout.new, bout.old];
  const ways = conditions?.waysIn(side, observation, other.observation) ?? [];
  return { plan, observation: { ...observation, completed: [...observation.completed, ...ways] } };
}

const spelt = ({ values }: RunPlan) => JSON.stringify(Object.entries(values).sort(([a], [b]) => (a < b ? -1 : 1)));

/** The statements of the target itself. */
export function ownStatements(outline: Outline | undefined): number[] {
  const root = outline?.functions[outline.target ?? -1]?.statement;
  const inside = new Set([root]);
  for (const [index, { parent }] of outline?.statements.entries() ?? [])
    if (inside.has(parent ?? -1)) inside.add(index);
  return [...inside].filter((index) => index !== undefined);
}
