import { on } from 'node:events';
import { availableParallelism } from 'node:os';
import { setImmediate } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { Worker } from 'node:worker_threads';
import { shippedPath } from '../../../workspace/paths';
import { type FileRecord, fileRecordSchema, recordFile } from './file-record';

export interface Job {
  path: string;
  text: string;
}

export interface Recorded {
  records: Map<Job, FileRecord>;
  workerError?: Error;
}

/** Starting a worker costs as much as parsing this much text. */
const charactersPerWorker = 1_000_000;
/** Each holds its own parsers, of about 80 MB. */
const mostWorkers = 2;
/** A worker is kept this far ahead, since this thread hands it nothing while it parses a file of its own. */
const charactersAhead = 400_000;

/** Parses files in this thread and in workers. What a worker leaves undone, as when it cannot start, is done here. */
export async function recordFiles(jobs: readonly Job[], signal?: AbortSignal): Promise<Recorded> {
  const records = new Map<Job, FileRecord>();
  const characters = jobs.reduce((total, { text }) => total + text.length, 0);
  const worthStarting = Math.floor(characters / charactersPerWorker);
  const count = Math.min(mostWorkers, availableParallelism() - 1, jobs.length - 1, worthStarting);
  // A large file's tree outlives a few collections. V8 would then put every later tree among the old objects, which
  // costs a scan a third more memory.
  if (worthStarting > 0) setFlagsFromString('--no-allocation-site-pretenuring');
  const pending = jobs.toSorted((first, second) => first.text.length - second.text.length);
  const workHere = async (left: Job[]) => {
    for (let job = left.pop(); job; job = left.pop()) {
      await setImmediate(undefined, { signal });
      records.set(job, await recordFile(job.path, job.text));
    }
  };
  const workers = Array.from({ length: count }, () => workThere(pending, records, signal));
  const [own, ...endings] = await Promise.allSettled([workHere(pending), ...workers]);
  if (own.status === 'rejected') throw own.reason;
  await workHere(jobs.filter((job) => !records.has(job)));
  return { records, workerError: endings.find((ending) => ending.status === 'rejected')?.reason };
}

async function workThere(pending: Job[], records: Map<Job, FileRecord>, signal?: AbortSignal): Promise<void> {
  const worker = startWorker();
  const sent: Job[] = [];
  const send = () => {
    let ahead = sent.reduce((total, { text }) => total + text.length, 0);
    // Near the end, a long queue would leave this thread idle.
    while (ahead < charactersAhead && sent.length <= pending.length / 4) {
      const job = pending.pop();
      if (!job) return;
      worker.postMessage(job);
      sent.push(job);
      ahead += job.text.length;
    }
  };
  try {
    send();
    if (sent.length === 0) return;
    for await (const [record] of on(worker, 'message', { signal })) {
      const job = sent.shift();
      if (job) records.set(job, fileRecordSchema.parse(record));
      send();
      if (sent.length === 0) return;
    }
  } finally {
    await worker.terminate();
  }
}

function startWorker(): Worker {
  // A file's tree should die young, which takes room.
  const options = { execArgv: [], resourceLimits: { maxYoungGenerationSizeMb: 48 } };
  if (!import.meta.url.endsWith('.ts')) return new Worker(shippedPath('dist', 'clones-worker.js'), options);
  const loader = shippedPath('node_modules', 'tsx', 'dist', 'cjs', 'index.cjs');
  const source = shippedPath('engine', 'features', 'clones', 'indexing', 'index-worker.ts');
  return new Worker(source, { ...options, execArgv: ['--require', loader] });
}
