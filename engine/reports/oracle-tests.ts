import * as z from 'zod';
import { lineEditSchema, locationSchema } from './common';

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

/** What the documentation promises of one call in a test, in that call's own variables. */
export const callAssertionsSchema = z.object({
  /** The statement that makes the call. */
  location: locationSchema,
  function: z.string(),
  /** Never empty. Each edit puts its statement after the call. */
  assertions: z.array(z.object({ key: z.string(), statement: z.string(), sentence: z.string(), edit: lineEditSchema })),
});
export type CallAssertions = z.infer<typeof callAssertionsSchema>;
