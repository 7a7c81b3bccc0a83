import type { Notation } from '../../languages/contracts';
import type { Property, TestCase } from '../../languages/observing';
import type { Outline, Test } from '../../languages/running';
import type { CallLog } from '../assertions/call-log';
import { placesIn } from '../assertions/condition-clues';
import type { MadeCall } from '../assertions/made-call';
import { ownStatements } from '../search';
import { observingBudget } from '../thresholds';
import { exampleOf, fewThatCatchMost, witnessesOf } from './choose-assertions';
import { hasStandIns } from './choose-calls';
import type { Exhibit, FaultTrials } from './fault-trials';
import { mayReadClockOrChance, yearsOn } from './moments';
import { type Assertion, type Observed, type ObservedFile, textOf } from './observed';
import type { Held } from './property-log';

interface Setting {
  file: ObservedFile;
  observed: Observed;
  log: CallLog;
  outline: Outline;
  /** Of the function, and of what it uses in its file. */
  source: string;
}

/** Hunts the faults with the calls, and keeps the examples and properties that hold at any time and catch the most. */
export async function assertionsFrom(
  trials: FaultTrials,
  all: Exhibit[],
  held: Held[],
  setting: Setting,
): Promise<Assertion[]> {
  const { file, observed, outline, source } = setting;
  const givesResults = all.some(({ facts }) =>
    facts.some(({ expression, literal }) => expression.includes('$result') && !/^(None|undefined)$/.test(literal)),
  );
  const write = async (exhibit: Exhibit) => {
    const shown = exampleOf(exhibit, givesResults);
    const each: TestCase | undefined = shown && { call: exhibit.replayed.observation, check: shown.example };
    const text = each && (await textOf(file, observed.subject, each));
    return shown && each && text && { ...shown, each, text };
  };
  const found = await trials.hunt(all, async (exhibit) => (await write(exhibit)) !== undefined);
  // A coin may fall alike a few times, so a function that was seen to toss one has to fall alike many times.
  const times = Array.from({ length: observingBudget[trials.isUnsteady ? 'timesIfUnsteady' : 'times'] }, (_, at) =>
    yearsOn(at + 2),
  );
  const prove = async (some: Exhibit[]) => {
    const alike = await trials.steady(some, times);
    return mayReadClockOrChance(source) ? trials.steadyAllYear(alike) : alike;
  };
  const proven = await prove(found);
  // A property may catch a fault in a call that shows none by itself, as where the result is random.
  const others = all.filter((each) => held.length > 0 && !found.includes(each) && each.made.ending === 'returned');
  const steady = [...proven, ...(await trials.steady(others.slice(-observingBudget.callsForProperties)))];
  await trials.meet(steady);
  const writeAll = async (some: Exhibit[]) => (await Promise.all(some.map(write))).flatMap((each) => each ?? []);
  const chosen = fewThatCatchMost(await writeAll(proven));
  const plainer: Exhibit[] = [];
  for (const { exhibit, catches } of chosen) {
    const own = catches.filter((fault) => chosen.find((each) => each.catches.includes(fault))?.exhibit === exhibit);
    const simpler = await trials.simplify(exhibit, own, file.mayShow);
    if (simpler !== exhibit) plainer.push(...(await prove([simpler])));
  }
  await trials.meet(plainer);
  const examples = fewThatCatchMost([...chosen, ...(await writeAll(plainer))]).map(
    ({ each, text, exhibit, catches }): Assertion => ({
      source: hasStandIns(exhibit.made) ? 'invented' : 'constructed',
      cases: [each],
      text,
      catches,
      decided: exhibit.isSimplified ? undefined : lastDecided(exhibit.made, outline),
    }),
  );
  const real = steady.filter(({ made }) => !hasStandIns(made));
  const properties = await Promise.all(held.map((each, place) => propertyOf(each, witnessesOf(place, real), setting)));
  // A bound says less than a law, however many faults it catches.
  const best = properties
    .flatMap((each, place) => each.map((property) => ({ property, isBound: Number(held[place]?.limit !== undefined) })))
    .sort((a, b) => a.isBound - b.isBound || b.property.catches.length - a.property.catches.length);
  return [...examples, ...best.slice(0, observingBudget.properties).map(({ property }) => property)];
}

async function propertyOf(
  held: Held,
  witnesses: ReturnType<typeof witnessesOf>,
  setting: Setting,
): Promise<Assertion[]> {
  const { file, observed, log } = setting;
  const { condition, words, calls, names = [] } = held;
  const notation = file.language.contracts?.notation(file.path) as Notation;
  const named = placesIn([condition]);
  const check: Property = {
    kind: 'ensures',
    keys: Object.fromEntries([...log.keys].filter(([place]) => named.has(place))),
    names,
    kept: (bindings) => notation.kept([condition], bindings).map(({ statement }) => statement),
    condition: (bindings) => notation.condition(condition, bindings),
  };
  const cases = witnesses.exhibits.map(({ replayed }) => ({ call: replayed.observation, check }));
  const texts = await Promise.all(cases.map((each) => textOf(file, observed.subject, each)));
  const [text] = texts;
  if (!text || texts.includes(undefined)) return [];
  const property = { words, calls, expression: [...check.kept({}), check.condition({})].join('\n') };
  return [{ source: 'constructed', cases, text, catches: witnesses.catches, property }];
}

function lastDecided({ observation: { decided = [] } }: MadeCall, outline: Outline): Assertion['decided'] {
  const own = ownStatements(outline);
  const partsOf = (test: Test): { part: number; text: string }[] =>
    'join' in test ? test.of.flatMap(partsOf) : [test];
  const last = (outline.conditions ?? [])
    .flatMap(({ statement, test }) => (own.includes(statement) ? partsOf(test) : []))
    .findLast(({ part }) => decided.includes(2 * part) !== decided.includes(2 * part + 1));
  return last && { condition: last.text, value: decided.includes(2 * last.part + 1) };
}
