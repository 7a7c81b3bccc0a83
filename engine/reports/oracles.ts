import * as z from 'zod';
import { exactTextSchema, locationSchema, originSchema, problemSchema, schemaVersion } from './common';
import { oracleTestSchema, testFileSchema } from './oracle-tests';

/** A small edit to a function, on which an assertion was seen to fail. */
const caughtFaultSchema = z.object({
  /** Such as "`>` for `>=`". */
  description: z.string(),
  location: locationSchema,
  /** Whether the project's tests that call the function still pass with it. Missing if they were not run with it. */
  missedByTests: z.boolean().optional(),
});
export type CaughtFault = z.infer<typeof caughtFaultSchema>;

export const oracleSchema = z.object({
  /** Names the assertion within its file. It outlasts moving the function and rewording the sentence. */
  key: exactTextSchema,
  kind: z.enum(['pre', 'post', 'throws']),
  /** In the file's language. For `throws`, the condition under which the exception is due. */
  expression: z.string(),
  exception: z.string().optional(),
  /** It is one call that the documentation shows. For `throws`, the expression is then that call. */
  isExample: z.boolean().optional(),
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
  /** For an `observed` one: where its inputs came from. An example has the `input` that it is about, and a property none. */
  source: z.enum(['recorded', 'constructed', 'invented']).optional(),
  /** For an `observed` one, and never empty. Those that the project's tests miss come first. */
  catches: z.array(caughtFaultSchema).optional(),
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
  /** If it was observed: the faults that were put into it, those that its assertions catch, and the project's tests that call it. */
  faults: z.object({ tried: z.int(), caught: z.int(), tests: z.int().optional() }).optional(),
});
export type FunctionOracles = z.infer<typeof functionOraclesSchema>;

const unreadSentenceSchema = z.object({
  function: z.string(),
  sentence: z.string(),
  location: locationSchema,
  /** It did give an assertion, which checking showed to be a misreading. */
  dropped: z.object({ expression: z.string(), reason: z.string() }).optional(),
});
export type UnreadSentence = z.infer<typeof unreadSentenceSchema>;

export const oraclesReportSchema = z.object({
  schemaVersion: z.literal(schemaVersion),
  kind: z.literal('oracles'),
  /** `contradicted` if an assertion is violated. With `not-run` there is a `problem`. */
  outcome: z.enum(['suggested', 'contradicted', 'not-run']),
  problem: problemSchema.optional(),
  /** Only those with something to suggest. */
  functions: z.array(functionOraclesSchema),
  /** The sentences that gave no assertion. Of several files, only those whose reading was dropped. */
  unread: z.array(unreadSentenceSchema).optional(),
  /** How many files, and how many documented functions in them, were read. */
  read: z.object({ files: z.int().nonnegative(), functions: z.int().nonnegative() }),
  /** Whether checking by running was asked for. */
  verified: z.boolean(),
  /** The language model that was asked, if one was. */
  model: exactTextSchema.optional(),
  /** If observing was asked for: the functions that it gave nothing for. */
  unobserved: z.array(z.object({ name: z.string(), location: locationSchema, reason: z.string() })).optional(),
  /** If tests of the observed assertions were asked for. */
  tests: z.array(testFileSchema).optional(),
  notices: z.array(z.string()),
});
export type OraclesReport = z.infer<typeof oraclesReportSchema>;
