/** Whether the decision flips without these players, for each set of them. */
type Flips = (absent: number[][]) => Promise<boolean[]>;

const mostPaired = 12;

/**
 * Looks for the fewest players whose removal flips the decision: each alone, then the most promising in twos, then
 * ever longer starts of each of `orders`, less every player that is not needed. `left` tells how much may yet be asked.
 */
export async function smallestFlip(
  orders: number[][],
  flips: Flips,
  left: () => number,
): Promise<number[] | undefined> {
  const firstThatFlips = async (sets: number[][]) => {
    for (let from = 0; from < sets.length && left() > 0; from += 4) {
      const batch = sets.slice(from, from + Math.min(4, left()));
      const found = batch[(await flips(batch)).indexOf(true)];
      if (found) return found;
    }
    return undefined;
  };
  const [promising = []] = orders;
  let best: number[] | undefined;
  for (const order of orders) {
    const starts = order.slice(0, best ? best.length + 2 : undefined).map((_, last) => order.slice(0, last + 1));
    let found = await firstThatFlips(starts);
    for (let smaller = found; smaller; ) {
      const set = smaller;
      found = set;
      smaller = await firstThatFlips(set.toReversed().map((spared) => set.filter((player) => player !== spared)));
    }
    if (found && found.length < (best?.length ?? Number.POSITIVE_INFINITY)) best = found;
  }
  if (best?.length === 1) return best;
  const single = await firstThatFlips(promising.map((player) => [player]));
  if (single || best?.length === 2) return single ?? best;
  const few = promising.slice(0, mostPaired);
  return (
    (await firstThatFlips(few.flatMap((first, index) => few.slice(0, index).map((second) => [second, first])))) ?? best
  );
}
