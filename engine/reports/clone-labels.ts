import * as z from 'zod';
import { locationSchema, problemSchema, schemaVersion } from './common';

/** What came of labelling, importing or dismissing, or of undoing one of them. */
export const labelChangeSchema = z.object({
  schemaVersion: z.literal(schemaVersion),
  kind: z.literal('clones-label-change'),
  outcome: z.enum(['saved', 'unchanged', 'not-run']),
  problem: problemSchema.optional(),
  /** One sentence. */
  summary: z.string(),
  /** The file that holds the decisions. */
  file: z.string().optional(),
  /** What was passed over. */
  warnings: z.array(problemSchema),
});
export type LabelChange = z.infer<typeof labelChangeSchema>;

/** `location` is absent if the function is nowhere to be found. `file` is then where it was. */
const functionSchema = z.object({ name: z.string(), file: z.string(), location: locationSchema.optional() });

const labelledPairSchema = z.object({
  a: functionSchema,
  b: functionSchema,
  /** By majority. `tied` waits for one more vote. */
  verdict: z.enum(['clone', 'not-clone', 'tied', 'none']),
  votes: z.array(z.object({ author: z.string(), clone: z.boolean() })),
  /** Everyone's labels, merged. `value` is their mean. */
  segments: z.array(
    z.object({
      side: z.enum(['a', 'b']),
      location: locationSchema.optional(),
      text: z.string(),
      value: z.number(),
      authors: z.array(z.string()),
    }),
  ),
  /** The number of labels whose code has been deleted or rewritten. They apply again if it comes back. */
  lapsed: z.int(),
});

export const cloneLabelsReportSchema = z.object({
  schemaVersion: z.literal(schemaVersion),
  kind: z.literal('clones-labels'),
  outcome: z.enum(['listed', 'not-run']),
  problem: problemSchema.optional(),
  pairs: z.array(labelledPairSchema),
  /** Each member's `file` is where it was when the group was dismissed. */
  dismissed: z.array(
    z.object({ id: z.string(), author: z.string(), reason: z.string().optional(), members: z.array(functionSchema) }),
  ),
});
export type CloneLabelsReport = z.infer<typeof cloneLabelsReportSchema>;
