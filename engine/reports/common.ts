import * as z from 'zod';

export const schemaVersion = 1 as const;

/** Stands where a secret was. */
export const hiddenMark = '[secret]';

/** Text in which no secret is hidden, since programs act on it: a path, a ref, a key, the lines of an edit. */
export const exactTextSchema = z.string();

/** Text that offsets point into. A secret in it gives way to as many asterisks. */
export const measuredTextSchema = z.string();

/** Lines and columns count from 1 and `endColumn` is exclusive, as in SARIF. `file` is relative and uses `/`. */
export const locationSchema = z.object({
  file: exactTextSchema,
  startLine: z.int().positive(),
  endLine: z.int().positive(),
  startColumn: z.int().positive().optional(),
  endColumn: z.int().positive().optional(),
});
export type Location = z.infer<typeof locationSchema>;

/** Where a statement comes from: a run, Inquest's learned weights, or a language model. */
export const originSchema = z.enum(['observed', 'predicted', 'model']);
export type Origin = z.infer<typeof originSchema>;

/** Something that stood in the way, with what to do about it. */
export const problemSchema = z.object({ code: exactTextSchema, cause: z.string(), cure: z.string() });
export type Problem = z.infer<typeof problemSchema>;

/** Replaces the whole lines of `location`, which must still read `before`. Both texts use `\n` and lack a final one. */
export const lineEditSchema = z.object({
  location: locationSchema,
  before: exactTextSchema,
  after: exactTextSchema,
  /** The SHA-256 of the whole text that it was made for, in UTF-8 with `\n`. In any other, its lines may have moved. */
  basis: exactTextSchema.optional(),
});
export type LineEdit = z.infer<typeof lineEditSchema>;

export const tokenUsageSchema = z.object({ prompt: z.number(), completion: z.number() });
export type TokenUsage = z.infer<typeof tokenUsageSchema>;
