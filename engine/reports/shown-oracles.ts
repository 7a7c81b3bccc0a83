import * as z from 'zod';
import { locationSchema } from './common';
import { callAssertionsSchema } from './oracle-tests';
import { oraclesReportSchema } from './oracles';

/** One file's or one function's assertions, with those that were dismissed, so that they can be restored. */
export const fileOraclesReportSchema = oraclesReportSchema.extend({
  dismissed: z.array(z.object({ key: z.string(), function: z.string(), expression: z.string() })),
});

export const shownOraclesReportSchema = fileOraclesReportSchema.extend({
  /** The file, so that the report goes out of date even if it cites no function. */
  location: locationSchema,
  /** The report is of observed assertions alone. Once tests were asked for, `added` holds the files that got some. */
  observing: z.object({ added: z.array(z.string()).optional(), isRepeat: z.boolean().optional() }).optional(),
  /** What came of inserting an assertion as a test. With no `file` none was added, and `note` says why. */
  test: z
    .object({ key: z.string(), file: z.string().optional(), note: z.string(), isRepeat: z.boolean().optional() })
    .optional(),
});
export type ShownOraclesReport = z.infer<typeof shownOraclesReportSchema>;

/** What one file's lenses and code actions need. */
export const assertionHintsSchema = z.object({
  functions: z.array(z.object({ line: z.int().positive(), keys: z.array(z.string()) })),
  /** The functions that can be observed. */
  observable: z.array(z.object({ startLine: z.int().positive(), endLine: z.int().positive() })),
  calls: z.array(callAssertionsSchema),
});
export type AssertionHints = z.infer<typeof assertionHintsSchema>;
