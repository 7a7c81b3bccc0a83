import * as z from 'zod';
import type { Offering } from '../../experiments/inputs/offers';
import type { RunnerPool } from '../../experiments/runner-pool';
import type { ChatModel } from '../../model/chat-model';
import { workspaceRequestSchema } from '../../workspace/workspace-request';

export const runRequestSchema = workspaceRequestSchema.extend({
  /** A file, whose unsaved text counts. With `untitled`, only the name by which the report calls the buffer. */
  file: z.string(),
  /** A buffer that is no file. `language` is a language's name or the editor's id for it, such as `python`. */
  untitled: z.object({ text: z.string(), language: z.string() }).optional(),
  /** Default: the whole text. Counted from 1; columns are in UTF-16 units, and `endColumn` is exclusive. */
  selection: z
    .object({
      startLine: z.int().positive(),
      endLine: z.int().positive(),
      startColumn: z.int().positive().optional(),
      endColumn: z.int().positive().optional(),
    })
    .optional(),
  /** The user's own values, as expressions of the language, by the `key` of an injected value. */
  pins: z.record(z.string(), z.string()).optional(),
  seed: z.int().nonnegative().optional(),
});
export type RunRequest = z.infer<typeof runRequestSchema>;

export interface RunOptions {
  /** Asked for values if lines stay unreached. */
  model?: ChatModel;
  /** Keeps the interpreter warm for the next request. Its owner closes it. */
  pool?: RunnerPool;
  /** Aborting ends every process that was started, and rejects with the signal's reason. */
  signal?: AbortSignal;
  /** Hears what is being done now, in a few words. */
  onProgress?(message: string): void;
  /** Asked before the code runs on a system with no OS sandbox. Without it, the answer is yes. */
  allowWithoutSandbox?(): Promise<boolean>;
  /** Swaps or leaves out parts of the method, so that a benchmark can measure what each adds. */
  method?: { offer?: Offering; inject?: boolean; records?: boolean; callsFunctions?: boolean; mostRuns?: number };
}
