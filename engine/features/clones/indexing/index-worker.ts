import { parentPort } from 'node:worker_threads';
import * as z from 'zod';
import { recordFile } from './file-record';

const jobSchema = z.object({ path: z.string(), text: z.string() });

parentPort?.on('message', async (message: unknown) => {
  const { path, text } = jobSchema.parse(message);
  parentPort?.postMessage(await recordFile(path, text));
});
