import * as z from 'zod';
import { checkReportSchema, verdictSchema } from './check';
import { clonesReportSchema } from './clones';
import { lineEditSchema, problemSchema, schemaVersion } from './common';

/** An edit to clones: their merge, or one twin's edit made in the others. Nothing has been written. */
export const cloneEditSchema = z.object({
  schemaVersion: z.literal(schemaVersion),
  kind: z.literal('clones-edit'),
  action: z.enum(['merge', 'follow']),
  /** `refused`: the edit would not be safe, or would read worse. That and `not-run` come with a `problem`. */
  outcome: z.enum(['offered', 'refused', 'not-run']),
  problem: problemSchema.optional(),
  /** The code that it is about. */
  members: clonesReportSchema.shape.groups.element.shape.members,
  /** One sentence on what the edit does. */
  summary: z.string().optional(),
  /** A unified diff of all files. Present exactly when the edit is offered. */
  diff: z.string().optional(),
  /** The same for the editor, an edit for each file. */
  edits: z.array(lineEditSchema).optional(),
  /** On the edited code against the code as it is. A merge that is `changed` is refused. */
  verdict: verdictSchema.optional(),
  /** The evidence for the verdict, function by function. */
  comparison: checkReportSchema.optional(),
  notes: z.array(z.string()),
});
export type CloneEdit = z.infer<typeof cloneEditSchema>;
