import { parentPort } from 'node:worker_threads';
import * as z from 'zod';
import { recordFile } from './file-record';

const jobSchema = z.object({ path: z.string(), text: z.string() });

/** Answers go back in the order of the jobs, though one may have to wait for its grammar. */
let latest = Promise.resolve();

parentPort?.on('message', (message: unknown) => {
  const { path, text } = jobSchema.parse(message);
  latest = latest.then(async () => parentPort?.postMessage(await recordFile(path, text)));
});
