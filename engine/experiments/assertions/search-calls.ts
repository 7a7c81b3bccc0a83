import type { Choice } from '../../languages/observations';
import { elementKey } from '../../languages/value-paths';
import type { Offers, RunPlan, ValuePlan } from '../../languages/value-plans';
import { isFailure, type PairedRun, VersionPair } from '../checks/version-pair';
import { offerOf } from '../inputs/mutate';
import { isEnumerated } from '../inputs/plausible-offers';
import { atBounds, type Bounds } from '../inputs/scalars';
import { replayOf, runPlan } from '../plans';
import { ownStatements, type SearchGoal, searchForDifference } from '../search';
import { assertionBudget, patience } from '../thresholds';
import type { CallLog } from './call-log';
import { cluesFor, placesIn } from './condition-clues';
import type { InputTypes } from './input-types';
import { hasEnded, type MadeCall } from './made-call';

interface CallSearch {
  log: CallLog;
  types: InputTypes;
  bounds: Bounds;
  /** How the language's null is planned. */
  nothing: ValuePlan;
  seed: number;
  /** Where to steer, and for how long. Default: through the function's own statements. */
  goal?: Pick<SearchGoal, 'changed' | 'conditions' | 'mostRuns'>;
}

type Change = RunPlan['values'];

const strangers: ValuePlan[] = [
  { kind: 'str', value: 'a' },
  { kind: 'int', value: 3 },
  { kind: 'float', value: 2.5 },
  { kind: 'list', length: 0 },
];
const nonFinite = ['NaN', 'Infinity', '-Infinity'].map((text): ValuePlan => ({ kind: 'literal', text }));

/**
 * Finds a call that the function accepts, and varies one input of it at a time around the conditions. The search that
 * compares versions then steers through the code's own branches. Gives that first, ordinary call.
 */
export async function searchCalls(search: CallSearch): Promise<MadeCall | undefined> {
  const { log, types, seed } = search;
  const ordinary = await findOrdinary(search);
  if (!ordinary) return undefined;
  types.learn(ordinary);
  const offers = types.narrowed(log.offers);
  await varyEachAlone(search, ordinary, offers);
  const accepted = log.calls.find((made) => made.ending === 'returned' && !types.hasStranger(made));
  if (accepted && ordinary.ending !== 'returned') await varyEachAlone(search, accepted, offers);
  const { values } = replayOf(accepted ?? ordinary);
  const version = new OneVersion(log, types, offers);
  for (let round = 0; round < assertionBudget.rounds && (round === 0 || !hasMetEveryCase(search)); round++) {
    await searchForDifference(version, {
      changed: [ownStatements(log.loaded.programs[0]), []],
      seed: seed + round,
      mostRuns: assertionBudget.runsOfRound,
      values,
      constructs: true,
      ...search.goal,
    });
  }
  return ordinary;
}

/** A function by itself, which the search takes for two versions that always agree. */
class OneVersion extends VersionPair {
  constructor(
    private readonly log: CallLog,
    private readonly types: InputTypes,
    offers: Offers,
  ) {
    super(log.runner, log.loaded, offers, () => true);
  }

  override async run(plans: RunPlan[]): Promise<PairedRun[]> {
    return (await this.log.make(plans)).map((made) => {
      if (made.ending === 'returned') this.types.learn(made);
      const fits = hasEnded(made) && !isFailure(made.observation) && !this.types.hasStranger(made);
      return { old: made, new: made, fits, difference: undefined };
    });
  }
}

/** Of the calls that return, the one with the likeliest types, and with no stand-in if that can be had. */
async function findOrdinary({ log, seed }: CallSearch): Promise<MadeCall | undefined> {
  const base = runPlan({ seed, ...patience.call });
  const costOf = ({ ending, isInvented, inputs }: MadeCall) => {
    const isUnlikely = ({ slot, value, options }: Choice) =>
      !options && value.kind !== offerOf(slot, log.offers)?.likeliest.kind;
    const unlikely = [...inputs.values()].flat().filter(isUnlikely).length;
    return (ending === 'returned' ? 0 : 100) + (isInvented ? 50 : 0) + Math.min(unlikely, 40);
  };
  const best = () => log.calls.filter(hasEnded).toSorted((a, b) => costOf(a) - costOf(b))[0];
  await log.make([base]);
  for (const [round, count] of assertionBudget.openingRuns.entries()) {
    const losses = log.calls.filter(({ ending }) => ending === 'lost').length;
    if ((best()?.ending === 'returned' && !best()?.isInvented) || losses >= assertionBudget.losses) break;
    const prefer = round === 0 ? 'sturdiest' : 'weighted';
    await log.make(Array.from({ length: count }, (_, at) => ({ ...base, prefer, seed: seed + round * 100 + at })));
  }
  return best();
}

/** Two calls that differ in one input show that it alone brought an exception. */
async function varyEachAlone(search: CallSearch, lead: MadeCall, offers: Offers): Promise<void> {
  const { log, bounds } = search;
  const named = placesIn(log.watch.conditions);
  const alternatives = ({ key, slot, value, options }: Choice): Change[] => {
    const near = options || isEnumerated(log.slot(slot)) ? [] : atBounds(value, bounds);
    const offered = options ?? offers[slot]?.candidates.map((each) => each.value) ?? [];
    return Object.hasOwn(log.fixed, key) ? [] : [...near, ...offered].map((other) => ({ [key]: other }));
  };
  const byPlace = [...lead.inputs].map(([place, choices]) => {
    const all = [...strangersFor(place, lead, search), ...choices.flatMap(alternatives)];
    const distinct = [...new Map(all.map((each) => [JSON.stringify(each), each])).values()];
    return distinct.slice(0, named.has(place) ? assertionBudget.valuesOfNamedPlace : assertionBudget.valuesOfPlace);
  });
  const plan = replayOf(lead);
  const plans = byPlace.flat().map((change) => ({ ...plan, values: { ...plan.values, ...change } }));
  // In small batches, since a call that hangs is found to be dear only afterwards.
  for (let losses = 0; plans.length > 0 && losses < assertionBudget.losses; ) {
    const calls = await log.make(plans.splice(0, assertionBudget.batch));
    losses += calls.filter(({ observation }) => observation.outOfTime).length;
  }
}

/** The values that only a condition asks for. */
function strangersFor(place: string, lead: MadeCall, { log, nothing }: CallSearch): Change[] {
  const key = log.keys.get(place);
  if (key === undefined) return [];
  const { absences, nullElement, nonFinite: isTested, typeTest, equals } = cluesFor(place, log.watch.conditions);
  const values = [
    ...absences.map((each): ValuePlan => (each === 'null' ? nothing : { kind: 'none' })),
    ...(isTested ? nonFinite : []),
    ...(typeTest ? strangers : []),
  ];
  const copies = equals.flatMap((other) => {
    const from = log.keys.get(other);
    const choices = from === undefined ? [] : (lead.inputs.get(other) ?? []);
    return [Object.fromEntries(choices.map((each) => [key + each.key.slice(from?.length), each.value]))];
  });
  const holding = [0, 1].map(
    (at): Change => ({ [key]: { kind: 'list', length: at + 1 }, [elementKey(key, at)]: nothing }),
  );
  return [...values.map((value) => ({ [key]: value })), ...(nullElement ? holding : []), ...copies];
}

/** The calls so far have been on both sides of every guard, and have returned where a result is promised. */
function hasMetEveryCase({ log }: CallSearch): boolean {
  const { calls, watch } = log;
  const isMet = (made: MadeCall, guard: (typeof watch.guards)[number] | undefined, side = true) =>
    !guard || log.truthOf(made, guard, 'before') === side;
  return (
    watch.guards.every((guard) => [true, false].every((side) => calls.some((made) => isMet(made, guard, side)))) &&
    watch.oracles.every(
      (oracle) =>
        oracle.kind !== 'post' || calls.some((made) => made.ending === 'returned' && isMet(made, oracle.guard)),
    )
  );
}
