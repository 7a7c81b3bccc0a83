import type { Input } from '../../languages/call-inputs';
import type { Call } from '../../languages/callees';
import type { Clues } from '../inputs/condition-clues';
import type { Random } from '../inputs/random';
import type { Guesses, InputSource } from '../inputs/typed-inputs';
import { type CallLog, keyOf, type MadeCall } from './call-log';

export interface Search {
  log: CallLog;
  source: InputSource;
  clues: Clues;
  random: Random;
  /** Whether the calls so far have been on both sides of every condition. */
  isEnough(calls: MadeCall[]): boolean;
}

const openingSizes = [8, 24, 40];
const mostVariations = 90;
const mixedSizes = [40, 80];

/** Finds a call that the function accepts, varies one input of it at a time, and then mixes what could be built. */
export async function searchCalls(search: Search): Promise<MadeCall[]> {
  const { log, source, clues, random } = search;
  const calls = new Map<string, MadeCall>();
  const keep = (made: MadeCall[]) => {
    for (const each of made) calls.set(keyOf(each.call), each);
  };
  const built = () =>
    [...calls.values()].filter(({ result }) => result.ending === 'returned' || result.ending === 'raised');
  const accepted = () => built().filter(({ result }) => result.ending === 'returned');
  keep(await open(search));
  if (built().length === 0) return [...calls.values()];

  const variations = clues.places.map((_, at) => source.variations(at));
  const order = clues.places
    .map((_, at) => at)
    .sort((a, b) => Number(clues.places[b]?.mentioned) - Number(clues.places[a]?.mentioned));
  const around = ({ call }: MadeCall) =>
    order.flatMap((at) =>
      (variations[at] ?? []).slice(0, clues.places[at]?.mentioned ? 30 : 8).map((input) => call.with(at, input)),
    );
  const first = accepted()[0] ?? built()[0];
  keep(await log.make((first ? around(first) : []).slice(0, mostVariations)));
  const second = accepted().find((each) => each !== first && !each.call.some((input) => input?.kind === 'null'));
  if (second && first?.result.ending !== 'returned') keep(await log.make(around(second).slice(0, mostVariations)));

  for (const [round, size] of mixedSizes.entries()) {
    if (round > 0 && search.isEnough([...calls.values()])) break;
    const [parents, seen] = [accepted().length > 0 ? accepted() : built(), built()];
    const another = (at: number, usual: Input | null): Input | null => {
      const dice = random.next();
      if (dice < 0.3) return usual;
      if (dice < 0.5) return random.pick(seen)?.call[at] ?? usual;
      return (dice < 0.75 ? random.pick(variations[at] ?? []) : source.draw(at, 0.7)) ?? usual;
    };
    const mixed = Array.from({ length: size }, () =>
      (random.pick(parents)?.call ?? []).map((usual, at) => another(at, usual)),
    );
    keep(await log.make(mixed));
  }
  return [...calls.values()];
}

/** Undeclared types are settled here, as the likeliest ones with which a call returns. Other guesses judge nothing. */
async function open({ log, source, clues }: Search): Promise<MadeCall[]> {
  const assumed = new Map<string, Guesses>();
  const made: MadeCall[] = [];
  for (const size of openingSizes) {
    const calls = Array.from({ length: size }, (_, turn): Call[] => {
      source.guesses = new Map();
      const daring = made.length + turn === 0 ? 0 : turn % 2 === 0 ? 0.7 : 0.25;
      const call = clues.places.map((_, at) => source.draw(at, daring));
      if (!call.every((input) => input !== undefined)) return [];
      assumed.set(keyOf(call), source.guesses);
      return [call];
    }).flat();
    made.push(...(await log.make(calls)));
    if (made.some(({ result }) => result.ending === 'returned')) break;
  }
  const guessesOf = ({ call }: MadeCall): Guesses => assumed.get(keyOf(call)) ?? new Map();
  const cost = (each: MadeCall) =>
    [...guessesOf(each).values()].reduce(
      (sum, rank) => sum + rank,
      { returned: 0, raised: 100, unbuilt: 200, lost: 200 }[each.result.ending],
    );
  const [best] = made.toSorted((a, b) => cost(a) - cost(b));
  const settled: Guesses = best ? guessesOf(best) : new Map();
  source.settled = settled;
  return made.filter((each) => [...guessesOf(each)].every(([path, rank]) => (settled.get(path) ?? 0) === rank));
}
