import * as z from 'zod';
import { exactTextSchema, lineEditSchema, locationSchema } from './common';

/** An assertion as a complete test. Nothing has been written. */
export const oracleTestSchema = z.discriminatedUnion('outcome', [
  z.object({
    outcome: z.literal('offered'),
    name: z.string(),
    framework: z.string(),
    /** The test by itself, to show. */
    code: z.string(),
    /** The file does not exist yet. The edit then replaces line 1 of an empty text. */
    createsFile: z.boolean(),
    edit: lineEditSchema,
    /** It has `failed` only where the code contradicts its documentation, and is `not-run` for want of a runner. */
    run: z.enum(['passed', 'failed', 'not-run']),
    /** One sentence on that run. */
    note: z.string(),
  }),
  z.object({ outcome: z.literal('declined'), reason: z.string() }),
]);
export type OracleTest = z.infer<typeof oracleTestSchema>;

/** A whole test file, whose new tests have passed three times. Nothing has been written. */
export const testFileSchema = z.object({
  file: exactTextSchema,
  text: exactTextSchema,
  framework: z.string(),
  /** Of the new tests. */
  names: z.array(z.string()),
  createsFile: z.boolean(),
  /** Turns the file as it now is into `text`. */
  edit: lineEditSchema,
});
export type TestFile = z.infer<typeof testFileSchema>;

/** What the documentation promises of one call in a test, in that call's own variables. */
export const callAssertionsSchema = z.object({
  /** The statement that makes the call. */
  location: locationSchema,
  function: z.string(),
  /** Each edit puts its statement after the call. */
  assertions: z.array(z.object({ key: z.string(), statement: z.string(), sentence: z.string(), edit: lineEditSchema })),
  /** Once they have been run: those that are not offered, each with why. */
  leftOut: z.array(z.object({ statement: z.string(), reason: z.string() })).optional(),
});
export type CallAssertions = z.infer<typeof callAssertionsSchema>;
