import type { Random } from '../../../experiments/inputs/random';
import type { Side } from '../../../reports/clones';
import type { FunctionPair } from '../detectors/detector';
import type { Experiments } from './experiments';
import type { Segment } from './segment';
import { shapleyValues } from './shapley';
import { smallestFlip } from './smallest-flip';

interface Weighing {
  pair: FunctionPair;
  segments: readonly Segment[];
  experiments: Experiments;
  /** The decision on the intact pair. */
  clone: boolean;
  /** How many mutants there is time for. */
  affordable: number;
  random: Random;
}

/** The ids of segments that stay or go together. */
interface Player {
  side: Side;
  ids: number[];
}

const fewestPlayers = 24;

/** Each segment's Shapley value, and the ids of the fewest segments found whose removal flips the decision. */
export async function weighSegments(weighing: Weighing): Promise<{ effects?: number[]; flip?: number[] }> {
  const { segments, experiments, clone, affordable, random } = weighing;
  const players = playersOf(weighing);
  const idsOf = (set: number[]) => set.flatMap((player) => players[player]?.ids ?? []);
  const without = (sets: number[][]) =>
    experiments.run(sets.map((set) => idsOf(set).flatMap((id) => segments[id] ?? [])));
  const values = await shapleyValues(
    players.length,
    async (sets) => (await without(sets)).map((outcome) => outcome?.score),
    Math.min(Math.floor(0.6 * experiments.left), Math.max(affordable, 2 * players.length)),
    random,
  );
  const shares = new Map(
    players.flatMap(({ ids }, player) => ids.map((id) => [id, (values?.[player] ?? 0) / ids.length] as const)),
  );

  const promise = (player: number) =>
    (clone ? 1 : -1) * (values?.[player] ?? segments[players[player]?.ids[0] ?? -1]?.value ?? 0);
  const order = players.map((_, player) => player).sort((first, second) => promise(second) - promise(first));
  const onSide = (side: Side) => order.filter((player) => players[player]?.side === side);
  const reserve = Math.max(
    Math.floor(0.3 * experiments.left),
    experiments.left - 4 * Math.max(affordable, players.length),
  );
  const flip = await smallestFlip(
    [order, onSide('a'), onSide('b')],
    async (sets) => (await without(sets)).map((outcome) => outcome !== undefined && outcome.clone !== clone),
    () => experiments.left - reserve,
  );
  return { effects: values && segments.map((_, id) => shares.get(id) ?? 0), flip: flip && idsOf(flip) };
}

/** Each segment plays alone, but in long functions neighbours play together and share their value. */
function playersOf({ pair, segments, affordable }: Weighing): Player[] {
  // A lone bracket can be removed only with its statement, so it has no effect of its own.
  const worded = [...segments.entries()].filter(([, { side, start, end }]) =>
    /[^\s()[\]{},;:]/.test(pair[side].source.slice(start, end)),
  );
  const size = Math.ceil(worded.length / Math.max(fewestPlayers, affordable));
  const players: Player[] = [];
  for (const [id, { side }] of worded) {
    const last = players.at(-1);
    if (last?.side === side && last.ids.length < size) last.ids.push(id);
    else players.push({ side, ids: [id] });
  }
  return players;
}
