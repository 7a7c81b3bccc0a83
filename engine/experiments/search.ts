import type { Outline, Statement } from '../languages/running';
import type { RunPlan } from '../languages/value-plans';
import type { PairedRun, Side, VersionPair } from './checks/version-pair';
import { Random } from './inputs/random';
import { Variations } from './inputs/variations';
import { runPlan } from './plans';
import { type SearchGoal, SearchRecord, type SearchResult, withWays } from './search-record';
import type { ConditionGoals } from './steering/conditions';
import { Distances, type Gap } from './steering/distances';
import { Explorer } from './steering/explorer';
import { Obstacles } from './steering/obstacles';
import { RunsToVary } from './steering/runs-to-vary';
import { scout } from './steering/scout';
import { patience, searchBudget } from './thresholds';

export type { SearchGoal, SearchResult };

const batchSizes = { early: 20, late: 50 };
const earlyRuns = 80;
const triesForNewInputs = 4;

/** Looks for inputs on which two versions differ: first by steering to the changed lines, then by varying what got there. */
export async function searchForDifference(versionPair: VersionPair, goal: SearchGoal): Promise<SearchResult> {
  const search = new Search(versionPair, goal);
  await search.open();
  for (const side of [1, 0] as const) await search.reach(side);
  await search.vary(goal.mostRuns / 6);
  for (const side of [1, 0] as const) await search.steerConditions(side);
  await search.tipConditions();
  await search.closeGapsToUntried(goal.mostRuns / 4);
  await search.closeGaps(goal.mostRuns / 6);
  // A difference shows only if the run goes on to use it, perhaps in a branch far from the change.
  await search.steer(1, ownStatements(versionPair.loaded.programs[1]), goal.mostRuns / 6);
  for (const side of [1, 0] as const) await search.scout(side);
  await search.vary(goal.mostRuns);
  for (let round = 0; round < (goal.spareRounds ?? 0) && search.record.renew(); round++) {
    await search.closeGapsToUntried(goal.mostRuns / 2);
    await search.tipConditions();
    await search.vary(goal.mostRuns);
  }
  return search.record.result;
}

/** The ways of choosing the next inputs. */
class Search {
  readonly record: SearchRecord;
  private readonly runsToVary: RunsToVary;
  private readonly approaches: [Statement[], Statement[]];
  private readonly random: Random;
  private readonly variations: Variations;
  private readonly base: RunPlan;

  constructor(
    private readonly versionPair: VersionPair,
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
    const approachesOn = (side: Side) => {
      const found = new Set(goal.changed[side]);
      for (const index of found) found.add(versionPair.loaded.programs[side]?.statements[index]?.parent ?? index);
      return [...found];
    };
    const approaches: [number[], number[]] = [approachesOn(0), approachesOn(1)];
    this.runsToVary = new RunsToVary(versionPair, approaches, this.random);
    this.record = new SearchRecord(versionPair, goal, this.runsToVary);
    const statementsOf = (side: Side): Statement[] =>
      approaches[side].flatMap((index) => versionPair.loaded.programs[side]?.statements[index] ?? []);
    this.approaches = [statementsOf(0), statementsOf(1)];
    this.variations = new Variations(versionPair, this.approaches, this.random);
  }

  /** The likeliest values make the most natural witness, and the sturdiest get furthest. */
  async open(): Promise<void> {
    const { base } = this;
    await this.record.play([base], 1);
    if (this.record.mayGoOn())
      await this.record.play([{ ...base, prefer: 'sturdiest' }, this.variations.ofStandIns(base)], 1);
  }

  /** A long condition on the way is got past one part at a time. */
  async reach(side: Side): Promise<void> {
    const { changed, conditions, mostRuns } = this.goal;
    const open = changed[side].filter((index) => !this.record.result.reached[side].has(index));
    await this.steer(side, [...changed[side], ...(conditions?.waysTo(side, open) ?? [])], mostRuns / 4, conditions);
  }

  async steerConditions(side: Side): Promise<void> {
    const targets =
      this.goal.conditions?.wanted[side].filter((way) => !this.record.result.reached[side].has(way)) ?? [];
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
    const { goal, versionPair } = this;
    const { result } = this.record;
    const runOf = (pairedRun: PairedRun, side: Side) => pairedRun[side === 0 ? 'old' : 'new'].observation;
    const last = result.runs + mostRuns;
    for (const side of [1, 0] as const) {
      const outline = versionPair.loaded.programs[side];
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
            (pairedRun) => start === undefined || runOf(pairedRun, side).completed.includes(start),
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
        (pairedRun) => part.isWorkedOutIn(runOf(pairedRun, part.side)),
        ({ side, line }) => (side === part.side && isOpen() ? (line === part.line ? 3 : 1) : 0),
        (last - result.runs) / 2,
      );
    }
  }

  private async pursue(
    counts: (pairedRun: PairedRun) => boolean,
    weigh: (gap: Gap) => number,
    mostRuns: number,
  ): Promise<void> {
    const distances = new Distances(this.goal.spareRounds !== undefined);
    const learn = (pairedRuns: PairedRun[]) => {
      for (const pairedRun of pairedRuns.filter(counts)) distances.learn(pairedRun);
      return pairedRuns;
    };
    learn(this.record.pairedRuns);
    for (const last = this.record.result.runs + mostRuns; this.record.result.runs < last && this.record.mayGoOn(); ) {
      const gap = distances.next(weigh);
      if (!gap) break;
      await distances.pursue(gap, async (plans) =>
        this.record.mayGoOn() ? learn(await this.record.play(plans, gap.side)) : [],
      );
    }
  }

  /** A part that compares computed values goes the other way only if the inputs are worked back from those. */
  async tipConditions(): Promise<void> {
    for (let round = 0; round < searchBudget.tippingRounds && this.record.mayGoOn(); round++) {
      const open = this.goal.conditions?.undecided(this.record.result.reached) ?? [];
      const lines = open.map(({ line }) => line);
      const runsToVary = this.record.pairedRuns.filter(
        (pairedRun) =>
          pairedRun.fits &&
          open.some((part) => part.isWorkedOutIn(pairedRun[part.side === 0 ? 'old' : 'new'].observation)),
      );
      // Later runs have got past more.
      const plans = Array.from({ length: Math.min(searchBudget.tippingRuns, this.record.budget) }).flatMap(() => {
        const promising = this.random.pick(runsToVary, (_, at) => (at + 1) ** 2);
        return (promising && this.variations.towards(promising, lines)) ?? [];
      });
      if (plans.length === 0) break;
      await this.record.play(plans, round % 2 === 0 ? 0 : 1);
    }
  }

  async steer(side: Side, targets: number[], mostRuns: number, conditions?: ConditionGoals): Promise<void> {
    const { versionPair, base } = this;
    const outline = conditions?.outlineOf(side) ?? versionPair.loaded.programs[side];
    if (!outline) return;
    const explorer = new Explorer({ outline, offers: versionPair.offers, targets, base, callsFunctions: false });
    const teach = (pairedRuns: PairedRun[]) => {
      for (const pairedRun of pairedRuns)
        explorer.learn(withWays(side, pairedRun, pairedRun.fits ? conditions : undefined));
    };
    teach(this.record.pairedRuns);
    for (const last = this.record.result.runs + mostRuns; this.record.result.runs < last && this.record.mayGoOn(); ) {
      const plans = explorer.propose(Math.min(6, this.record.budget));
      if (plans.length === 0) break;
      teach(await this.record.play(plans, side));
    }
  }

  async scout(side: Side): Promise<void> {
    const { versionPair, goal } = this;
    const isOpen = (index: number) => !this.record.result.reached[side].has(index);
    const unreached = goal.changed[side].filter(isOpen);
    const conditions = unreached.length > 0 ? undefined : goal.conditions;
    const targets = conditions?.wanted[side].filter(isOpen) ?? unreached;
    if (targets.length === 0 || !this.record.mayGoOn()) return;
    const base = { ...this.base, seed: goal.seed + 1, program: side, calls: versionPair.calls[side], batched: true };
    const known = this.record.pairedRuns.map((pairedRun) =>
      withWays(side, pairedRun, pairedRun.fits ? conditions : undefined),
    );
    const plans = await scout(versionPair, side, { targets, base, known, conditions, deadline: this.record.deadline });
    if (plans.length > 0) await this.record.play(plans.slice(0, this.record.budget), side);
  }

  async vary(mostRuns: number): Promise<void> {
    const last = this.record.result.runs + mostRuns;
    while (this.record.result.runs < last && this.record.repeats < searchBudget.repeats && this.record.mayGoOn()) {
      // Small batches at first, since a run that hangs is found to be dear only afterwards.
      // Large ones later, when little is left to learn, since each may cost a new copy of the interpreter.
      const most = batchSizes[this.record.result.runs < earlyRuns ? 'early' : 'late'];
      const plans = Array.from({ length: Math.min(most, this.record.budget, 1 + this.record.result.runs) }).flatMap(
        () => this.untriedVariation() ?? [],
      );
      if (plans.length === 0) break;
      await this.record.play(plans, this.random.next() < 0.5 ? 0 : 1);
    }
  }

  /** It settles for a repeat if nothing else turns up. */
  private untriedVariation(): RunPlan | undefined {
    for (let triesLeft = triesForNewInputs; ; triesLeft--) {
      const promising = this.runsToVary.pick();
      const plan = promising && this.variations.of(promising);
      if (!plan || triesLeft === 0 || !this.record.hasTried(plan)) return plan;
    }
  }
}

/** The statements of the target itself. */
export function ownStatements(outline: Outline | undefined): number[] {
  const root = outline?.functions[outline.target ?? -1]?.statement;
  const inside = new Set([root]);
  for (const [index, { parent }] of outline?.statements.entries() ?? [])
    if (inside.has(parent ?? -1)) inside.add(index);
  return [...inside].filter((index) => index !== undefined);
}
