import { once } from 'node:events';
import { availableParallelism } from 'node:os';
import { setImmediate } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import { shippedPath } from '../../../workspace/paths';
import { type FileRecord, fileRecordSchema, recordFile } from './file-record';

export interface Job {
  path: string;
  text: string;
}

/** Starting a worker costs as much as parsing this much text. */
const charactersPerWorker = 400_000;
/** Each holds its own parsers, of about 80 MB. */
const mostWorkers = 3;

/** Parses files in worker threads. What they leave undone, as when none can start, is done in this thread. */
export async function recordFiles(
  jobs: readonly Job[],
  signal?: AbortSignal,
): Promise<{ records: Map<Job, FileRecord>; workerError?: Error }> {
  const records = new Map<Job, FileRecord>();
  const characters = jobs.reduce((total, { text }) => total + text.length, 0);
  const count = Math.min(
    mostWorkers,
    availableParallelism(),
    jobs.length - 1,
    Math.floor(characters / charactersPerWorker),
  );
  const pending = jobs.toSorted((first, second) => first.text.length - second.text.length);
  const work = async () => {
    const worker = startWorker(count);
    try {
      for (let job = pending.pop(); job; job = pending.pop()) {
        worker.postMessage({ path: job.path, text: job.text });
        const [record] = await once(worker, 'message', { signal });
        records.set(job, fileRecordSchema.parse(record));
      }
    } finally {
      await worker.terminate();
    }
  };
  const endings = await Promise.allSettled(Array.from({ length: count }, work));
  for (const job of jobs) {
    if (records.has(job)) continue;
    await setImmediate(undefined, { signal });
    records.set(job, await recordFile(job.path, job.text));
  }
  return { records, workerError: endings.find((ending) => ending.status === 'rejected')?.reason };
}

function startWorker(count: number): Worker {
  // A file's tree should die young, which takes room. The workers share a fixed amount of it.
  const options = { execArgv: [], resourceLimits: { maxYoungGenerationSizeMb: Math.min(48, 96 / count) } };
  if (!import.meta.url.endsWith('.ts')) return new Worker(shippedPath('dist', 'clones-worker.js'), options);
  const loader = shippedPath('node_modules', 'tsx', 'dist', 'cjs', 'index.cjs');
  const source = shippedPath('engine', 'features', 'clones', 'indexing', 'index-worker.ts');
  return new Worker(source, { ...options, execArgv: ['--require', loader] });
}
