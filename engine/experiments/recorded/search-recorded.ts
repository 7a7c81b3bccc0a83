import type { LiveCall, Variation } from '../../languages/recording';
import type { RecordedWitness } from '../../languages/test-writer';
import type { TestInfo, TestResult } from '../../languages/testing';
import { disagreements, holdsUnseen, inputDisagreements } from '../checks/compare-calls';
import {
  comparableCalls,
  type Dispute,
  disputesIn,
  type Noise,
  noiseBetween,
  pairCalls,
} from '../checks/compare-tests';
import { isConstant } from '../checks/snapshots';
import { patience, recordedBudget } from '../thresholds';
import type { Side, TestPair } from './test-pair';
import { type Clues, variationsOf } from './variations';

/** An edited function, and the recorded functions through which callers can see what it does. */
export interface Subject {
  /** Its own place among the recorded functions. */
  watch: number;
  /** A difference at these is one in it: itself if it is public, and else the public functions that call it. */
  faces: number[];
  /** A difference at these is one in it if it ran earlier: the other public methods of its class. */
  siblings: number[];
  lines: [number[], number[]];
}

export type RecordedFinding = { test: string; variation?: Variation } & Pick<RecordedWitness, 'variant'> & {
    info: TestInfo;
  } & (({ kind: 'call' } & Dispute) | { kind: 'test'; call: LiveCall | undefined; failed: TestResult });

export interface RecordedResult {
  finding?: RecordedFinding;
  /** The paired runs of tests that reached it. */
  runs: number;
  /** The new side's changed lines that were tried in full. */
  triedLines: number[];
  /** The inputs that were an instance of some class in every call, and never plain data. */
  instances: string[];
  /** Every changed line was tried in full, all that the calls did could be seen, and nothing differed. */
  vouches: boolean;
  /** A private place in an argument that the versions leave with different plain values. */
  hiddenPlace?: string;
  /** A test that now fails, and runs several edited functions, of which none could be singled out. */
  brokenTest?: string;
}

interface Tally {
  finding?: RecordedFinding;
  runs: number;
  /** On each side, by the goal's place. */
  met: [Set<number>, Set<number>];
  isInDoubt: boolean;
  hiddenPlace?: string;
  brokenTest?: string;
}

type Variations = Record<string, Variation>;
type Pair = [old: TestResult, now: TestResult];

/** Runs the tests on both versions as they are, then with one input of one call varied at a time. */
export class RecordedSearch {
  /** Time ran out with variations still to try. */
  wasCutShort = false;
  private readonly tallies: Map<Subject, Tally>;
  private readonly goalLines: [number[], number[]] = [[], []];
  private readonly plainRuns = new Map<string, TestResult>();
  private readonly noise = new Map<string, Noise>();
  private readonly timesTried = new Map<string, number>();
  private confirmations = 0;

  constructor(
    private readonly pair: TestPair,
    subjects: Subject[],
    private readonly clues: Omit<Clues, 'compared'>,
  ) {
    const fresh = (): Tally => ({ runs: 0, met: [new Set(), new Set()], isInDoubt: false });
    this.tallies = new Map(subjects.map((subject) => [subject, fresh()]));
  }

  /** The `reserve` are more tests that call the functions. Those are compared that now fail, or try what is still untried. */
  async run(tests: string[], rounds: number, reserve: string[] = []): Promise<RecordedResult[]> {
    await this.play(tests, {});
    for (const side of [1, 0] as const) await this.play(await this.tellingTests(side, reserve), {});
    let left = recordedBudget.variations;
    const deadline = performance.now() + patience.variationSeconds * 1000;
    for (let round = 0; round < rounds && left > 0; round++) {
      const variations = this.propose();
      const ids = Object.keys(variations);
      this.wasCutShort = ids.length > 0 && performance.now() > deadline;
      if (ids.length === 0 || this.wasCutShort) break;
      left -= ids.length;
      await this.play(ids, variations);
    }
    return [...this.tallies].map(([subject, tally]) => this.resultOf(subject, tally));
  }

  private async tellingTests(side: Side, reserve: string[]): Promise<string[]> {
    const unmet = [...this.tallies].flatMap(([{ lines }, { finding, met }]) =>
      this.goalLines[side].flatMap((line, at) =>
        !finding && lines[side].includes(line) && !met[side].has(at) ? at : [],
      ),
    );
    const ids = reserve.filter((id) => !this.plainRuns.has(id));
    // Even with every line tried, a change is not preserved while one of the project's own tests says otherwise.
    const isOpen = side === 1 ? [...this.tallies.values()].some(({ finding }) => !finding) : unmet.length > 0;
    if (!isOpen || ids.length === 0) return [];
    const results = [...(await this.pair.run(side, ids, { onlyCalls: true })).values()];
    const found = unmet.flatMap((at) => results.find(({ recorded }) => recorded?.goals[at]?.isMet)?.testId ?? []);
    const failing = results.flatMap(({ status, testId }) => (side === 1 && status === 'failed' ? testId : []));
    return [...new Set([...failing, ...found])].slice(0, recordedBudget.testsOfFunction);
  }

  private propose(): Variations {
    const variations: Variations = {};
    for (const [id, { recorded }] of this.plainRuns) {
      const open = [...this.tallies].filter(([{ watch }, { finding }]) => !finding && calls(recorded?.calls, watch));
      const faces = new Set(open.flatMap(([subject]) => subject.faces));
      const clues = { ...this.clues, compared: recorded?.compared ?? [] };
      const proposals = [...faces].flatMap((watch) =>
        (recorded?.calls ?? [])
          .filter((call) => call.watch === watch)
          .flatMap((call, at) => variationsOf(call, at, clues)),
      );
      const ownKey = ({ variation }: { variation: Variation }) => JSON.stringify([id, variation]);
      const [best] = proposals
        .filter((each) => !this.timesTried.has(ownKey(each)))
        .map((each) => ({ ...each, promise: each.promise - 2 * (this.timesTried.get(each.kind) ?? 0) }))
        .sort((a, b) => b.promise - a.promise);
      if (!best || best.promise < 0) continue;
      this.timesTried.set(ownKey(best), 1).set(best.kind, (this.timesTried.get(best.kind) ?? 0) + 1);
      variations[id] = best.variation;
    }
    return variations;
  }

  private async play(ids: string[], variations: Variations): Promise<void> {
    if (ids.length === 0) return;
    const [before, after] = await Promise.all([
      this.pair.run(0, ids, { variations }),
      this.pair.run(1, ids, { variations }),
    ]);
    for (const [id, old] of before) {
      const [now, variation] = [after.get(id), variations[old.testId]];
      const isValid = variation ? old.recorded?.calls.some(({ isVaried }) => isVaried) : old.status === 'passed';
      if (!now || !isValid) continue;
      if (!variation && old.recorded) {
        const compared = [...old.recorded.compared, ...(now.recorded?.compared ?? [])];
        this.plainRuns.set(old.testId, { ...old, recorded: { ...old.recorded, compared } });
      }
      await this.judge([old, now], variation);
    }
  }

  private async judge(pair: Pair, variation: Variation | undefined): Promise<void> {
    const [old, now] = pair;
    const reached = [...this.tallies].filter(
      ([{ watch }, { finding }]) => !finding && pair.some(({ recorded }) => calls(recorded?.calls, watch)),
    );
    if (reached.length === 0) return;
    const breaks = !variation && breaksBehaviour(now);
    const isQuiet = (noise: Noise) =>
      pairCalls(old, now).every(({ key, old: first, new: second }) =>
        [...inputDisagreements(first, second), ...disagreements(first, second)].every(
          ({ path, isHidden }) => noise.get(key)?.has(path) || (isHidden && this.noise.has(old.id)),
        ),
      );
    const isSettled = !breaks && isQuiet(this.noise.get(old.id) ?? new Map());
    const reruns = isSettled ? undefined : await this.rerun(old, variation);
    if (reruns) this.noise.set(old.id, noiseBetween([old, reruns[0]], [now, reruns[1]]));
    const noise = this.noise.get(old.id) ?? new Map();
    const comparable = comparableCalls(old, now, noise);
    const isWritten = (word: string) => this.clues.words.has(word) || this.clues.isSpeltOut(word);
    const disputes = disputesIn(comparable, noise, isWritten);
    const again = reruns ? disputesIn(comparableCalls(...reruns, noise), noise, isWritten) : [];
    const repeated = disputes.filter(({ key, disagreement }) =>
      again.some((each) => each.key === key && each.disagreement.path === disagreement.path),
    );
    const confirmed = repeated.filter(({ disagreement }) => !disagreement.isHidden);
    const test = { test: old.id, ...(await this.pair.describe(old.testId)) };
    const order = old.recorded?.calls ?? [];
    const startOf = (watch: number) => order.findIndex((call) => call.watch === watch);
    const direct = ({ faces }: Subject) => confirmed.find((each) => faces.includes(each.old.watch));
    const isExplained = reached.some(([subject]) => direct(subject));
    const failsAgain = breaks && reruns?.[0].status === 'passed' && breaksBehaviour(reruns[1]);
    for (const [subject, tally] of reached) {
      const { watch, faces, siblings } = subject;
      const later = confirmed.find(
        (each) => siblings.includes(each.old.watch) && order.indexOf(each.old) > startOf(watch),
      );
      const dispute = direct(subject) ?? (isExplained ? undefined : later);
      if (dispute) tally.finding = { kind: 'call', ...test, variation, ...dispute };
      else if (failsAgain && confirmed.length === 0 && reached.length === 1) {
        tally.finding = { kind: 'test', ...test, call: order[startOf(watch)], failed: now };
      } else if (failsAgain && confirmed.length === 0) tally.brokenTest ??= old.id;
      const own = comparable.filter((each) => faces.includes(each.old.watch));
      const isVague = ({ result, inputs }: LiveCall) => [result, ...inputs.map(([, each]) => each)].some(holdsUnseen);
      tally.runs++;
      tally.hiddenPlace ??= repeated.find(
        (each) => faces.includes(each.old.watch) && isInArgument(each),
      )?.disagreement.path;
      tally.isInDoubt ||=
        (!variation && now.status !== 'passed' && !isExplained) ||
        disputes.some((each) => faces.includes(each.old.watch)) ||
        own.some(
          (each) => isVague(each.old) || noise.get(each.key)?.has('result') || noise.get(each.key)?.has('ending'),
        );
      // What a run showed counts only if all its calls were compared.
      if (own.length === order.filter((call) => faces.includes(call.watch)).length && own.length > 0)
        this.note(pair, tally);
    }
  }

  /** Old and then new, so that a clock which ticked between the first two runs shows as noise. */
  private async rerun({ id, testId }: TestResult, variation: Variation | undefined): Promise<Pair | undefined> {
    if (variation && this.confirmations++ >= recordedBudget.confirmations) return undefined;
    const variations = variation ? { [testId]: variation } : {};
    const old = (await this.pair.run(0, [testId], { variations, isFresh: true })).get(id);
    const now = (await this.pair.run(1, [testId], { variations })).get(id);
    return old && now && [old, now];
  }

  private note(pair: Pair, { met }: Tally): void {
    for (const side of [0, 1] as const) {
      const goals = pair[side].recorded?.goals ?? [];
      if (goals.length > 0) this.goalLines[side] = goals.map(({ line }) => line);
      for (const [at, { isMet }] of goals.entries()) if (isMet) met[side].add(at);
    }
  }

  private resultOf({ lines, watch }: Subject, tally: Tally): RecordedResult {
    const { finding, runs, met, isInDoubt, hiddenPlace, brokenTest } = tally;
    const isTried = (side: Side, line: number) =>
      this.goalLines[side].every((each, at) => each !== line || met[side].has(at));
    const hasGoals = ([0, 1] as const).some((side) => lines[side].some((line) => this.goalLines[side].includes(line)));
    const triedAll = ([0, 1] as const).every((side) => lines[side].every((line) => isTried(side, line)));
    const triedLines = lines[1].filter((line) => this.goalLines[1].includes(line) && isTried(1, line));
    const given = [...this.plainRuns.values()]
      .flatMap(({ recorded }) => recorded?.calls ?? [])
      .flatMap((call) => (call.watch === watch ? call.inputs : []));
    const isPlain = ([, value]: LiveCall['inputs'][number]) =>
      typeof value === 'string' || value.shape || value.type === '{}';
    const instances = given
      .map(([name]) => name)
      .filter((name) => !given.some((each) => each[0] === name && isPlain(each)));
    return {
      finding,
      runs,
      instances,
      triedLines,
      hiddenPlace,
      brokenTest,
      vouches: !finding && !isInDoubt && hasGoals && triedAll,
    };
  }
}

const calls = (made: LiveCall[] | undefined, watch: number) => made?.some((call) => call.watch === watch) ?? false;

/** A class may keep its own fields in another form. What it leaves in the fields of others is part of what it does. */
function isInArgument({ old: call, disagreement: { path, old, new: now } }: Dispute): boolean {
  const root = /^[\w$]+/.exec(path)?.[0] ?? '';
  const isArgument = !/^(self|cls|this)$/.test(root) && call.inputs.some(([name]) => name === root);
  return isArgument && isConstant(old) && isConstant(now);
}

/** A test that stumbles in its own code may only have reached for something private. */
function breaksBehaviour({ failure, recorded }: TestResult): boolean {
  if (failure?.phase !== 'call') return false;
  return failure.kind === 'assertion' || (recorded?.calls.some(({ error }) => error?.type === failure.type) ?? false);
}
