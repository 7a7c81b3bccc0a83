import * as z from 'zod';
import { exactTextSchema, locationSchema, originSchema, problemSchema, schemaVersion } from './common';
import { oracleTestSchema } from './oracle-tests';

export const oracleSchema = z.object({
  /** Names the assertion within its file. It outlasts moving the function and rewording the sentence. */
  key: exactTextSchema,
  kind: z.enum(['pre', 'post', 'throws']),
  /** In the file's language. For `throws`, the condition under which the exception is due. */
  expression: z.string(),
  exception: z.string().optional(),
  sentence: z.string(),
  /** In another file, if the documentation is inherited. */
  sentenceLocation: locationSchema,
  /** The type whose documentation it is, if that is not the function's own. */
  inheritedFrom: z.string().optional(),
  /** A statement to paste. */
  assertion: z.string(),
  /** `predicted` from the built-in scorer, `model` from a language model, `given` with the request. */
  origin: z.enum([...originSchema.options, 'given']),
  /** `built-in`, or the language model's name. */
  scorer: exactTextSchema,
  /** The built-in scorer's estimate that the assertion says what the sentence says. */
  confidence: z.number().min(0).max(1).optional(),
  status: z.enum(['unchecked', 'holds', 'violated']),
  /** Why it is unchecked, if a check was asked for. */
  reason: z.string().optional(),
  /** How many calls met its condition. */
  calls: z.int().nonnegative().optional(),
  /** The smallest input that violates it, as a call in the file's language. */
  input: z.string().optional(),
  /** What that call did, such as `returned -1`. */
  observed: z.string().optional(),
  /** Only from `inquest oracles --emit-test`. Each edit is to the test file as it now is. */
  test: oracleTestSchema.optional(),
});
export type OracleReport = z.infer<typeof oracleSchema>;

export const functionOraclesSchema = z.object({
  /** With the types around it: `Cart.total`. */
  name: z.string(),
  location: locationSchema,
  /** In the comment's order, and never empty. */
  oracles: z.array(oracleSchema),
});
export type FunctionOracles = z.infer<typeof functionOraclesSchema>;

export const oraclesReportSchema = z.object({
  schemaVersion: z.literal(schemaVersion),
  kind: z.literal('oracles'),
  /** `contradicted` if an assertion is violated. With `not-run` there is a `problem`. */
  outcome: z.enum(['suggested', 'contradicted', 'not-run']),
  problem: problemSchema.optional(),
  /** Only those with something to suggest. */
  functions: z.array(functionOraclesSchema),
  /** How many files, and how many documented functions in them, were read. */
  read: z.object({ files: z.int().nonnegative(), functions: z.int().nonnegative() }),
  /** Whether checking by running was asked for. */
  verified: z.boolean(),
  /** The language model that was asked, if one was. */
  model: exactTextSchema.optional(),
  notices: z.array(z.string()),
});
export type OraclesReport = z.infer<typeof oraclesReportSchema>;
