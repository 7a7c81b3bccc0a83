import * as z from 'zod';
import { witnessSchema } from './check';
import { problemSchema, schemaVersion } from './common';

/** A run in which two functions did the same. `ending` is such as `returns 3`. */
export const agreedRunSchema = z.object({
  inputs: z.array(z.object({ name: z.string(), value: z.string() })),
  ending: z.string(),
});
export type AgreedRun = z.infer<typeof agreedRunSchema>;

export const cloneBehaviourSchema = z.object({
  schemaVersion: z.literal(schemaVersion),
  kind: z.literal('clones-behaviour'),
  /** `alike` says that no run told them apart, which is no proof. With `not-covered` and `not-run`, nothing ran. */
  outcome: z.enum(['different', 'alike', 'inconclusive', 'not-covered', 'not-run']),
  /** One sentence, for any outcome. */
  reason: z.string(),
  problem: problemSchema.optional(),
  /** Paired runs. */
  runs: z.int().nonnegative(),
  /** Present exactly when they are `different`. Its `old` is the first function, and its `new` the second. */
  witness: witnessSchema.optional(),
  /** With `alike`: a few runs, each with another ending. */
  examples: z.array(agreedRunSchema).optional(),
  seed: z.int().nonnegative(),
  runtime: z.string().optional(),
  sandbox: z.string().optional(),
  notices: z.array(z.string()),
});
export type CloneBehaviour = z.infer<typeof cloneBehaviourSchema>;
