import * as z from 'zod';
import { workspaceRequestSchema } from '../../../workspace/workspace-request';
import { detectorChoiceSchema } from '../detectors/detector-choice';

export const auditRequestSchema = workspaceRequestSchema.extend({
  /** A file of labelled pairs, or of recorded predictions. With none, the project's own labels. */
  pairs: z.string().optional(),
  /** With none, the built-in one. */
  detectors: z.array(detectorChoiceSchema).optional(),
  /** Passes over the columns `sheet_human` and `sheet_rows` of recorded predictions. */
  ignoreSheetColumns: z.boolean().optional(),
  /** A new file for the answers, as recorded predictions. */
  record: z.string().optional(),
});
export type AuditRequest = z.infer<typeof auditRequestSchema>;
