import * as z from 'zod';
import type { RunnerPool } from '../../experiments/runner-pool';
import type { ChatModel } from '../../model/chat-model';
import type { OraclesReport } from '../../reports/oracles';
import { shardSchema } from '../../workspace/shard';
import { workspaceRequestSchema } from '../../workspace/workspace-request';

export const oraclesRequestSchema = workspaceRequestSchema.extend({
  /** Files, whose unsaved text counts, and folders. */
  paths: z.array(z.string()).min(1),
  /** Only the function at this line, counted from 1. */
  line: z.int().positive().optional(),
  /** With `line`: an expression over the parameters and `result`, which alone is checked and reported. */
  assertion: z.string().optional(),
  /** Whether to check each assertion by calling its function. Without it nothing runs. */
  verify: z.boolean().optional(),
  /** Whether to check, and also to write each checked assertion as a test. */
  withTests: z.boolean().optional(),
  /** Whether to call every public function too, and add what is seen to hold and to catch a fault. */
  observe: z.boolean().optional(),
  shard: shardSchema.optional(),
  seed: z.int().nonnegative().optional(),
});
export type OraclesRequest = z.infer<typeof oraclesRequestSchema>;

export interface OraclesOptions {
  /** Reads the comments in place of the built-in scorer. */
  model?: ChatModel;
  /** Keeps the interpreter warm for the next request. Its owner closes it. */
  pool?: RunnerPool;
  /** Aborting rejects with the signal's reason. */
  signal?: AbortSignal;
  /** Hears what is being done now, in a few words. */
  onProgress?(message: string): void;
  /** Asked before code runs on a system with no OS sandbox. Without it, the answer is yes. */
  allowWithoutSandbox?(): Promise<boolean>;
}

export interface SuggestOptions extends OraclesOptions {
  /** Hears the observed assertions before the project's tests have had their turn. */
  onReport?(report: OraclesReport): void;
}
