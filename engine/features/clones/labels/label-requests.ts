import * as z from 'zod';
import { labelChangeSchema } from '../../../reports/clone-labels';
import { segmentValueSchema } from '../../../reports/clones';
import { locationSchema } from '../../../reports/common';
import { workspaceRequestSchema } from '../../../workspace/workspace-request';
import { explainClonesRequestSchema } from '../clone-requests';

const placeSchema = explainClonesRequestSchema.shape.a;

const authoredSchema = workspaceRequestSchema.extend({
  /** Default: git's `user.name`, or else the name of the account. */
  author: z.string().trim().min(1).optional(),
});

/** For `labelPair`. Each field left out stays as the author had it, and `null` takes their label back. */
export const labelRequestSchema = authoredSchema.extend({
  a: placeSchema,
  b: placeSchema,
  clone: z.boolean().nullable().optional(),
  /** With no columns, a selection takes whole lines. */
  selections: z.array(z.object({ location: locationSchema, value: segmentValueSchema.nullable() })).optional(),
  /** First takes back all that the author has said about the pair. */
  clear: z.boolean().optional(),
});
export type LabelRequest = z.infer<typeof labelRequestSchema>;

/** For `importLabels`. The study's files name no author, so the default is the name of their folder. */
export const importRequestSchema = authoredSchema.extend({
  /** Files of labels, or folders that hold them. */
  paths: z.array(z.string()).min(1),
  /** The folder with the code that they label. Default: the project. */
  sources: z.string().optional(),
  undo: z.boolean().optional(),
});
export type ImportRequest = z.infer<typeof importRequestSchema>;

/** For `dismissClones`. Give `id` or `members`. */
export const dismissRequestSchema = authoredSchema.extend({
  id: z.string().optional(),
  /** Every member of a group, or just one, whose group is then looked for. */
  members: z.array(placeSchema).optional(),
  /** Where to look for the group. Default: the working directory. */
  paths: z.array(z.string()).optional(),
  reason: z.string().optional(),
  undo: z.boolean().optional(),
});
export type DismissRequest = z.infer<typeof dismissRequestSchema>;

/** The entries, as JSON, that a decision put into a store and those that it displaced. */
const receiptSchema = z.object({
  root: z.string(),
  list: z.enum(['labels', 'dismissed']),
  added: z.array(z.string()),
  removed: z.array(z.string()),
});
export type Receipt = z.infer<typeof receiptSchema>;

export const receiptedChangeSchema = labelChangeSchema.extend({ receipt: receiptSchema.optional() });
export type ReceiptedChange = z.infer<typeof receiptedChangeSchema>;

export const takeBackRequestSchema = workspaceRequestSchema.extend({ receipt: receiptSchema });
export type TakeBackRequest = z.infer<typeof takeBackRequestSchema>;
