import { type Ending, endAlike } from './versions';

/**
 * Finds the newest of `count` earlier versions that passes, where 0 is the newest. It goes back in growing steps. A test
 * may pass for only a few commits, between its feature's birth and the fault, so it also looks between any two
 * versions that fail differently. If the budget ends first, a newer version than the one found may pass too.
 */
export async function lastPassing(
  count: number,
  present: Ending,
  endingAt: (version: number) => Promise<Ending>,
  mayGoOn: () => boolean,
): Promise<{ version: number; isNewest: boolean } | undefined> {
  const known = new Map<number, Ending>([[-1, present]]);
  for (;;) {
    const tried = [...known].sort(([a], [b]) => a - b);
    const pairs = tried.slice(1).map(([older, ending], at) => {
      const [newer, newerEnding] = tried[at] ?? [-1, present];
      return { newer, older, ending, differ: !endAlike(ending, newerEnding) };
    });
    const passing = pairs.find(({ ending }) => ending.status === 'passes');
    const found = passing && { version: passing.older, isNewest: passing.older - passing.newer === 1 };
    const gap = (passing ? [passing] : pairs).find(({ newer, older, differ }) => differ && older - newer > 1);
    const [oldest, oldestEnding] = tried.at(-1) ?? [-1, present];
    const isAtEnd = passing || oldest === count - 1 || (oldest >= 0 && oldestEnding.status === 'does-not-load');
    const further = isAtEnd ? undefined : Math.min(count - 1, Math.max(0, 3 * oldest + 2));
    const next = gap ? Math.floor((gap.newer + gap.older) / 2) : further;
    if (next === undefined || !mayGoOn()) return found;
    known.set(next, await endingAt(next));
  }
}
