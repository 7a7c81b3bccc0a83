import type { Random } from '../../../experiments/inputs/random';

/** The score with these players taken away, for each set of them. */
type ScoreWithout = (absent: number[][]) => Promise<(number | undefined)[]>;

/**
 * What each player's presence adds to the score, averaged over the orders in which they could be taken away. The
 * values add up to the score with all, less the score with none. They are exact if every subset fits in `questions`,
 * and otherwise come from sampled orders, each also run backwards. Undefined if not one order fits or has its scores.
 */
export async function shapleyValues(
  count: number,
  scoreWithout: ScoreWithout,
  questions: number,
  random: Random,
): Promise<number[] | undefined> {
  const players = Array.from({ length: count }, (_, player) => player);
  if (2 ** count <= questions) return exactValues(players, scoreWithout);
  const totals = players.map(() => 0);
  let [order, complete] = [players, 0];
  for (let round = 0; (round + 1) * count <= questions; round++) {
    order = round % 2 === 0 ? shuffled(players, random) : order.toReversed();
    const scores = await scoreWithout([[], ...order.map((_, step) => order.slice(0, step + 1))]);
    if (scores.includes(undefined)) continue;
    complete++;
    for (const [step, player] of order.entries()) {
      totals[player] = (totals[player] ?? 0) + (scores[step] ?? 0) - (scores[step + 1] ?? 0);
    }
  }
  return complete > 0 ? totals.map((total) => total / complete) : undefined;
}

async function exactValues(players: number[], scoreWithout: ScoreWithout): Promise<number[] | undefined> {
  const subsets = Array.from({ length: 2 ** players.length }, (_, bits) =>
    players.filter((each) => bits & (1 << each)),
  );
  const scores = await scoreWithout(subsets);
  if (scores.includes(undefined)) return undefined;
  const factorial = (n: number): number => (n < 2 ? 1 : n * factorial(n - 1));
  return players.map((player) =>
    subsets.reduce((total, { length }, bits) => {
      if (bits & (1 << player)) return total;
      const share = (factorial(length) * factorial(players.length - length - 1)) / factorial(players.length);
      return total + share * ((scores[bits] ?? 0) - (scores[bits | (1 << player)] ?? 0));
    }, 0),
  );
}

export const shuffled = <Item>(items: readonly Item[], random: Random): Item[] =>
  items
    .map((item) => ({ item, key: random.next() }))
    .sort((first, second) => first.key - second.key)
    .map(({ item }) => item);
