import { mkdirSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import type { Shard } from '../../../workspace/shard';
import type { FileRecord } from './file-record';
import { readCache, writeCache } from './record-cache';
import { type Job, type Recorded, recordFiles } from './record-files';

/** Shards that share a cache folder leave what they parsed beside the scan's cache file. */
export interface Sharing {
  cacheFile: string;
  shard: Shard | undefined;
}

const pollMilliseconds = 50;
/** A shard that was killed leaves its mark, so the others wait this long for it, and as long as their own part took. */
const graceMilliseconds = 5000;

/** A file goes by its content, so that every machine deals it to the same shard. */
export const isInShard = (key: string, { index, count }: Shard): boolean =>
  Number.parseInt(key.slice(0, 8), 16) % count === index - 1;

/**
 * Any group may span all files, so a scan needs every record. A shard parses its own part first, takes the parts that
 * the others leave, and parses what is still missing. The records are the same whoever made them.
 */
export async function recordShared(
  jobs: ReadonlyMap<string, Job>,
  { cacheFile, shard }: Sharing,
  signal?: AbortSignal,
): Promise<Recorded & { taken: Set<string> }> {
  const records = new Map<Job, FileRecord>();
  const taken = new Set<string>();
  const take = () => {
    for (const part of records.size < jobs.size ? besides(cacheFile, '.part') : []) {
      for (const [key, record] of readCache(part)) {
        const job = jobs.get(key);
        if (!job || records.has(job)) continue;
        records.set(job, record);
        taken.add(key);
      }
    }
  };
  const parse = async (isWanted: (key: string) => boolean) => {
    const missing = [...jobs].filter(([key, job]) => isWanted(key) && !records.has(job)).map(([, job]) => job);
    const parsed = await recordFiles(missing, signal);
    for (const [job, record] of parsed.records) records.set(job, record);
    return parsed.workerError;
  };
  take();
  let workerError: Error | undefined;
  if (shard && records.size < jobs.size) {
    const started = Date.now();
    const part = `${cacheFile}.${shard.index}-${shard.count}`;
    mark(`${part}.busy`, true);
    try {
      workerError = await parse((key) => isInShard(key, shard));
      const own = new Map<string, FileRecord>();
      for (const [key, job] of jobs) {
        const record = records.get(job);
        if (record && isInShard(key, shard)) own.set(key, record);
      }
      writeCache(`${part}.part`, own);
    } finally {
      mark(`${part}.busy`, false);
    }
    const deadline = 2 * Date.now() - started + graceMilliseconds;
    const isAwaited = (file: string) => changedAt(file) > started - 60_000;
    while (records.size < jobs.size && Date.now() < deadline && besides(cacheFile, '.busy').some(isAwaited)) {
      await setTimeout(pollMilliseconds, undefined, { signal });
    }
    take();
  }
  return { records, taken, workerError: (await parse(() => true)) ?? workerError };
}

function besides(cacheFile: string, ending: string): string[] {
  try {
    return readdirSync(dirname(cacheFile))
      .filter((name) => name.startsWith(basename(cacheFile)) && name.endsWith(ending))
      .map((name) => join(dirname(cacheFile), name));
  } catch {
    return [];
  }
}

const changedAt = (file: string): number => statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;

/** A folder that refuses costs only speed. */
function mark(file: string, isBusy: boolean): void {
  try {
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    if (isBusy) writeFileSync(file, '');
    else rmSync(file, { force: true });
  } catch {}
}
