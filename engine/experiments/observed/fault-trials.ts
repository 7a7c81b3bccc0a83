import type { Observation } from '../../languages/observations';
import type { Outline } from '../../languages/running';
import type { Fact } from '../../languages/test-writer';
import type { RunPlan } from '../../languages/value-plans';
import type { CallLog } from '../assertions/call-log';
import type { MadeCall } from '../assertions/made-call';
import { type Notice, steadyFacts, tellApart } from '../checks/tell-apart';
import { shrink } from '../inputs/shrink';
import { replayOf } from '../plans';
import { observingBudget, patience, shrinkBudget } from '../thresholds';
import { costOf, isExemplary, pathOf } from './choose-calls';
import type { Fault } from './faults';
import { type Moment, wholeYear, yearsOn } from './moments';
import { simplerCalls } from './simpler-calls';

/** A call that a test could make, with what faults did to it. */
export interface Exhibit {
  /** As the search made it, which says what lines it ran. */
  made: MadeCall;
  /** On the module as its callers get it, with its values in words. */
  replayed: MadeCall;
  /** Those that no clock, chance or address has a say in. */
  facts: Fact[];
  /** On the faulty text, with no fault switched on. */
  sound?: Observation;
  /** It is a simpler form of `made`, which may go another way through the code. */
  isSimplified?: boolean;
  notices: Map<Fault, Notice>;
  /** By fault: the places, among the properties that are asked for, of those that it broke. */
  broken: Map<Fault, number[]>;
}

const longestLiteral = 600;
const firstMoment = yearsOn(1);
const isMessage = ({ expression }: Fact) => /^str\(\$thrown\)$|^\$thrown\.(message|getMessage\(\))$/.test(expression);

/** Undefined if the call did not end alike when it was made again. */
export function exhibitOf(
  made: MadeCall,
  replayed: MadeCall | undefined,
  mayShow: (text: string) => boolean,
): Exhibit | undefined {
  if (replayed?.ending !== made.ending) return undefined;
  const { facts: all = [], exception } = replayed.observation;
  // The words of an error that a library raised change with its releases.
  const facts = all
    .filter(
      (each) => !exception || (isMessage(each) && made.observation.exception?.deliberate && each.literal.length > 2),
    )
    .filter(({ literal }) => literal.length <= longestLiteral && mayShow(literal));
  return { made, replayed, facts, notices: new Map(), broken: new Map() };
}

const isNoticed = (notice: Notice | undefined): boolean => notice?.by === 'ending' || notice?.by === 'facts';

/** Makes the same calls with one fault after another, on a loaded `FaultyText`. */
export class FaultTrials {
  /** A test would hang on these, which no assertion is needed for. */
  readonly endless = new Set<Fault>();
  /** Some call came out otherwise at another time, or with other random numbers. */
  isUnsteady = false;
  private readonly asked: number[];
  /** Each is a way through the code, and then an expression. */
  private readonly varying = new Set<string>();
  /** By way through the code: whether a call ended alike on every day of a year. */
  private readonly endsAlike = new Map<string, boolean>();

  constructor(
    private readonly log: CallLog,
    private readonly faults: Fault[],
    /** Of the sound text. */
    private readonly outline: Outline,
  ) {
    this.asked = [...log.watch.after.keys()];
  }

  /** Those that come out alike on the faulty text and at other times. What varied for one call is asserted of none like it. */
  async steady(exhibits: Exhibit[], moments: Moment[] = [firstMoment]): Promise<Exhibit[]> {
    const runs = await this.run(
      exhibits.flatMap((exhibit) => moments.map((moment) => ({ exhibit, fault: 0, moment }))),
    );
    const kept = exhibits.filter((exhibit, at) => {
      const own = runs.slice(at * moments.length, (at + 1) * moments.length);
      const [first, before] = [exhibit.replayed.observation, exhibit.facts];
      const facts = own.reduce<Fact[] | undefined>((rest, again) => rest && steadyFacts(first, rest, again), before);
      for (const lost of before.filter((each) => facts && !facts.includes(each)))
        this.varying.add(pathOf(exhibit.made) + lost.expression);
      exhibit.sound ??= own[0];
      this.isUnsteady ||= facts?.length !== before.length;
      return facts !== undefined;
    });
    return kept.map((each) => this.withoutVarying(each));
  }

  /** A branch may be taken on one day of the year. That is dear to find out, so one call speaks for all that go its way. */
  async steadyAllYear(exhibits: Exhibit[]): Promise<Exhibit[]> {
    for (const each of exhibits) {
      const path = pathOf(each.made);
      if (!this.endsAlike.has(path)) this.endsAlike.set(path, (await this.steady([each], wholeYear)).length > 0);
    }
    return exhibits.filter(({ made }) => this.endsAlike.get(pathOf(made))).map((each) => this.withoutVarying(each));
  }

  private withoutVarying(exhibit: Exhibit): Exhibit {
    exhibit.facts = exhibit.facts.filter(({ expression }) => !this.varying.has(pathOf(exhibit.made) + expression));
    return exhibit;
  }

  /** Each call meets only the faults that none before it has shown. Gives the calls that showed one. */
  async hunt(exhibits: Exhibit[], canShow: (exhibit: Exhibit) => Promise<boolean>): Promise<Exhibit[]> {
    const [open, found] = [new Set(this.faults), [] as Exhibit[]];
    for (let at = 0, runs = 0; at < exhibits.length && open.size > 0 && runs < observingBudget.faultyRuns; ) {
      // Most faults fall to the first calls, and the few that are left can meet several calls at once.
      const size = at === 0 || open.size > 12 ? 1 : 4;
      const batch = await this.steady(exhibits.slice(at, at + size));
      at += size;
      // A fault that many calls have passed through may well change nothing.
      const triesOf = (fault: Fault) => exhibits.filter(({ notices }) => notices.has(fault)).length;
      runs += await this.meet(
        batch,
        [...open].filter((each) => triesOf(each) < observingBudget.triesOfFault),
      );
      for (const exhibit of batch) {
        const shown = [...open].filter((fault) => isNoticed(exhibit.notices.get(fault)));
        if (shown.length === 0 || !(await canShow(exhibit))) continue;
        found.push(exhibit);
        for (const fault of shown) open.delete(fault);
      }
    }
    return found;
  }

  /** Tries those faults on each call that lie on its way and that it has not met. Gives the number of runs. */
  async meet(exhibits: Exhibit[], faults = this.faults): Promise<number> {
    const pairs = exhibits.flatMap((exhibit) =>
      faults
        .filter((each) => !this.endless.has(each) && !exhibit.notices.has(each) && this.reaches(exhibit.made, each))
        .map((each) => ({ exhibit, each, fault: this.faults.indexOf(each) + 1, moment: firstMoment })),
    );
    const runs = await this.run(pairs);
    for (const [at, { exhibit, each }] of pairs.entries()) {
      const [{ sound, facts }, faulty] = [exhibit, runs[at]];
      if (!sound || !faulty) continue;
      const notice = tellApart(sound, facts, faulty);
      exhibit.notices.set(each, notice);
      if (notice.by === 'endless') this.endless.add(each);
      const isBroken = (place: number) => sound.asserted?.after[place] && faulty.asserted?.after[place] === false;
      exhibit.broken.set(each, this.asked.filter(isBroken));
    }
    return pairs.length;
  }

  /** A call with less to read that still shows these faults, or else the same. */
  simplify(start: Exhibit, faults: Fault[], mayShow: (text: string) => boolean): Promise<Exhibit> {
    let best = start;
    const attempt = async (plan: RunPlan): Promise<Exhibit | undefined> => {
      const how = { ...patience.faultyCall, asImported: false, batched: true, surveys: true, asked: [] };
      const [replayed] = await this.log.replayAll(
        [{ plan, observation: { ...start.made.observation, choices: [] } }],
        how,
      );
      if (!replayed || !isExemplary(replayed) || costOf(replayed) >= costOf(best.replayed)) return undefined;
      // The faulty text numbers its statements otherwise.
      const { completed, decided } = start.made.observation;
      const made = {
        ...replayed,
        plan: { ...replayed.plan, terse: true },
        observation: { ...replayed.observation, completed, decided },
      };
      const found = replayed.ending === start.made.ending ? exhibitOf(made, replayed, mayShow) : undefined;
      const [simpler] = found ? await this.steady([{ ...found, isSimplified: true }]) : [];
      if (simpler) await this.meet([simpler], faults);
      if (!simpler || !faults.every((each) => isNoticed(simpler.notices.get(each)))) return undefined;
      best = simpler;
      return simpler;
    };
    return shrink(start, {
      simplify: ({ made }) => simplerCalls(made),
      attempt: (plans) => Promise.all(plans.map(attempt)),
      mostRuns: shrinkBudget.example,
    });
  }

  private reaches({ observation: { completed, exception } }: MadeCall, { line }: Fault): boolean {
    const { statements } = this.outline;
    const own = statements.flatMap((each, at) => (each.line <= line && line <= each.endLine ? at : []));
    // A statement that a `return` or an error leaves never completes, but the one before it has.
    const isEntered = (at: number) => {
      const { previous = null, parent = null } = statements[at] ?? {};
      const isOpen = previous === null ? parent === null || completed.includes(parent) : completed.includes(previous);
      return (
        completed.includes(at) || completed.some((each) => statements[each]?.parent === at) || (exception && isOpen)
      );
    };
    return own.length === 0 || own.some(isEntered);
  }

  private async run(runs: { exhibit: Exhibit; fault: number; moment: Moment }[]): Promise<Observation[]> {
    const plans = runs.map(
      ({ exhibit, fault, moment }): RunPlan => ({
        ...replayOf(exhibit.made),
        ...patience.faultyCall,
        ...moment,
        fault,
        asked: this.asked,
        surveys: true,
        detailed: false,
      }),
    );
    return plans.length > 0 ? this.log.runner.run(plans) : [];
  }
}
