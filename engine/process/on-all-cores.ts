import { availableParallelism } from 'node:os';
import pMap, { pMapSkip } from 'p-map';

export const cores = availableParallelism();

/**
 * Works on as many items at once as there are cores, and keeps their order. After a failure it starts no more, and
 * rejects only once the others have ended, so that none of their processes outlives the call.
 */
export async function onAllCores<Item, Result>(
  items: Item[],
  work: (item: Item) => Promise<Result>,
): Promise<Result[]> {
  const failures: unknown[] = [];
  const attempt = async (item: Item) => {
    try {
      return failures.length > 0 ? pMapSkip : await work(item);
    } catch (error) {
      failures.push(error);
      return pMapSkip;
    }
  };
  const results = await pMap(items, attempt, { concurrency: cores });
  if (failures.length > 0) throw failures[0];
  return results;
}
