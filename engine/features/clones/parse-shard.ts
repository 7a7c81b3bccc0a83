import type { CloneOptions, ClonesRequest } from './clone-requests';
import { readSource } from './indexing/read-source';
import { cacheFileFor, contentKey } from './indexing/record-cache';
import type { Job } from './indexing/record-files';
import { Scope } from './indexing/scope';
import { isInShard, recordShared } from './indexing/shared-parsing';

/** Parses one shard's files into the cache, for a later scan of the same paths. Rejects with a `ProblemError`. */
export async function parseShard(
  request: ClonesRequest,
  { signal }: CloneOptions = {},
): Promise<{ files: number; cacheFile: string }> {
  const { shard = { index: 1, count: 1 } } = request;
  const scope = await Scope.open(request);
  const jobs = new Map<string, Job>();
  for (const path of scope.list().files) {
    const source = readSource(path);
    if (!('text' in source)) continue;
    const key = contentKey(path, source.text);
    if (isInShard(key, shard)) jobs.set(key, { path, text: source.text });
  }
  const cacheFile = cacheFileFor(scope.paths);
  await recordShared(jobs, { cacheFile, shard }, signal);
  return { files: jobs.size, cacheFile };
}
