import * as z from 'zod';
import { segmentValueSchema, sideSchema } from '../../../reports/clones';
import type { StoreFormat } from '../../../workspace/project-store';
import { isSourceFile } from '../readers';

/** A function as it was when someone labelled it. Its text is what lets the labels follow later edits. */
const snapshotSchema = z.strictObject({
  /** Relative to the folder that holds `.inquest`, with `/`. */
  file: z.string().refine(isSourceFile, 'Give a Python, TypeScript, JavaScript or Java file'),
  name: z.string(),
  /** How many functions of this name come before it in the file, if any do. */
  nth: z.int().positive().optional(),
  /** For a run of statements, whose `name` is that of its function. */
  unit: z.literal('block').optional(),
  source: z.string().min(1),
});
export type Snapshot = z.infer<typeof snapshotSchema>;

const markSchema = z.strictObject({
  side: sideSchema,
  start: z.int().nonnegative(),
  end: z.int().positive(),
  value: segmentValueSchema,
});
export type Mark = z.infer<typeof markSchema>;

/** One person's view of one pair. It refers to no other entry, so any merge of whole lines is sound. */
const entrySchema = z
  .strictObject({
    /** In one spelling, or a person would vote twice. */
    author: z.string().trim().normalize().min(1),
    clone: z.boolean().optional(),
    segments: z.array(markSchema),
    imported: z.literal(true).optional(),
    a: snapshotSchema,
    b: snapshotSchema,
  })
  .refine(
    (entry) => entry.segments.every(({ side, start, end }) => start < end && end <= entry[side].source.length),
    "A segment lies outside its function's source",
  );
export type Entry = z.infer<typeof entrySchema>;

export const labelFormat: StoreFormat<{ labels: Entry[] }> = {
  file: 'clone-labels.json',
  version: 1,
  schema: z.strictObject({ labels: z.array(entrySchema) }),
  empty: { labels: [] },
};
