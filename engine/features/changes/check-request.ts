import * as z from 'zod';
import type { RunnerPool } from '../../experiments/runner-pool';
import type { ChatModel } from '../../model/chat-model';
import { shardSchema } from '../../workspace/shard';
import { workspaceRequestSchema } from '../../workspace/workspace-request';

const baselineSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('ref'), ref: z.string() }),
  /** The whole project at some moment: these texts by absolute path, and for any other file what the commit has. */
  z.object({
    kind: z.literal('project'),
    ref: z.string().optional(),
    texts: z.record(z.string(), z.string()),
    /** In place of a commit: every other file was as it is now. */
    isRestAsNow: z.boolean().optional(),
    label: z.string(),
  }),
  /** For one file. `label` names it in the report: `the last save`, `the checkpoint`. */
  z.object({ kind: z.literal('text'), text: z.string(), label: z.string() }),
]);
export type Baseline = z.infer<typeof baselineSchema>;

/** For `checkChanges`. Unsaved text counts as the current version. */
export const checkRequestSchema = workspaceRequestSchema.extend({
  /** Files and folders. With none, the working directory. */
  paths: z.array(z.string()),
  /** Default: `HEAD`. Outside a repository that is the problem `no-repository`, and before a first commit `no-commit`. */
  baseline: baselineSchema.optional(),
  /** Calls in the language of the edited files, each tried on both versions beside the search. */
  inputs: z.array(z.string()).optional(),
  /** The code is known to run as it stands, so an undefined name is a fault in it. */
  isComplete: z.boolean().optional(),
  /** Test files are passed over without this. */
  includeTests: z.boolean().optional(),
  /** Takes only this part of the files. */
  shard: shardSchema.optional(),
  /** Nobody asked for this check, as on a save. It then runs tests only inside a sandbox that stops all effects. */
  isAutomatic: z.boolean().optional(),
  withBaselineText: z.boolean().optional(),
  seed: z.int().nonnegative().optional(),
});
export type CheckRequest = z.infer<typeof checkRequestSchema>;

/** For `exportWitness`, which finds the witness again. Give the `baseline` and `seed` of the check that showed it. */
export const witnessTestRequestSchema = checkRequestSchema.pick({ baseline: true, seed: true, inputs: true }).extend({
  ...workspaceRequestSchema.shape,
  file: z.string(),
  /** As the report names it. */
  function: z.string(),
});
export type WitnessTestRequest = z.infer<typeof witnessTestRequestSchema>;

/** For `acceptChange`, which gives the baseline's texts with one function as it is now, and what that needs. */
export const acceptRequestSchema = witnessTestRequestSchema.omit({ seed: true, inputs: true });
export type AcceptRequest = z.infer<typeof acceptRequestSchema>;

export interface CheckOptions {
  /** Proposes inputs where the search could not decide, and reads the commit messages. Never on a save. */
  model?: ChatModel;
  /** Keeps the interpreter warm for the next request. Its owner closes it. */
  pool?: RunnerPool;
  /** Aborting ends every process that was started, and rejects with the signal's reason. */
  signal?: AbortSignal;
  /** Hears what is being done now, in a few words. */
  onProgress?(message: string): void;
  /** Asked before the code runs on a system with no OS sandbox. Without it, the answer is yes. */
  allowWithoutSandbox?(): Promise<boolean>;
}
