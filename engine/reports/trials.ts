import * as z from 'zod';
import { checkReportSchema } from './check';
import { exactTextSchema, locationSchema, problemSchema, schemaVersion } from './common';

/** A test, with how it fails. */
const failingTestSchema = z.object({ id: z.string(), failure: z.string() });

/** What a patch did to the tests. All of it was observed, in containment. */
export const patchReportSchema = z.object({
  schemaVersion: z.literal(schemaVersion),
  kind: z.literal('patch'),
  /** `fixes`: every failing test that was asked about passes, and no other test that ran is broken. */
  outcome: z.enum(['fixes', 'breaks', 'still-fails', 'not-run']),
  problem: problemSchema.optional(),
  /** Those that the patch edits or creates. */
  files: z.array(exactTextSchema),
  /** They fail without the patch, and pass with it. */
  testsFixed: z.array(z.string()),
  /** They pass without the patch, and not with it. */
  testsBroken: z.array(z.string()),
  /** Those asked about that fail with it too. */
  testsStillFailing: z.array(z.string()),
  /** How the first few of the last two kinds fail with it. */
  failures: z.array(failingTestSchema),
  /** How many other tests pass with it and without it. They are run only once it has fixed a test. */
  neighboursPassed: z.int(),
  /** With `fixes`: the patched code against the code as it is, which says what else the patch changes. */
  comparison: checkReportSchema.optional(),
  sandbox: z.string().optional(),
  notes: z.array(z.string()),
});
export type PatchReport = z.infer<typeof patchReportSchema>;

/** What an expression came to, or threw, the nth time that a test got to its line. */
export const evaluationSchema = z.object({ time: z.int(), value: z.string().optional(), error: z.string().optional() });
export type Evaluation = z.infer<typeof evaluationSchema>;

export const evaluationReportSchema = z.object({
  schemaVersion: z.literal(schemaVersion),
  kind: z.literal('evaluation'),
  outcome: z.enum(['evaluated', 'not-reached', 'not-run']),
  problem: problemSchema.optional(),
  expression: z.string(),
  /** The statement before which it was evaluated. */
  location: locationSchema.optional(),
  /** The test that ran, and how it ended. */
  test: z.object({ id: z.string(), status: z.enum(['passed', 'failed', 'skipped']) }).optional(),
  /** How often the test got there. `values` holds the first 50 times and the last 50. */
  times: z.int(),
  values: z.array(evaluationSchema),
  sandbox: z.string().optional(),
  notes: z.array(z.string()),
});
export type EvaluationReport = z.infer<typeof evaluationReportSchema>;

export const failuresReportSchema = z.object({
  schemaVersion: z.literal(schemaVersion),
  kind: z.literal('failures'),
  outcome: z.enum(['failed', 'passed', 'not-run']),
  problem: problemSchema.optional(),
  passed: z.int(),
  skipped: z.int(),
  /** A file that does not load stands here as one test. */
  failed: z.array(
    failingTestSchema.extend({
      file: exactTextSchema,
      /** It failed on this action, which containment refused, so it may pass from a terminal. */
      refused: z.string().optional(),
    }),
  ),
  notes: z.array(z.string()),
});
export type FailuresReport = z.infer<typeof failuresReportSchema>;
