import * as z from 'zod';
import { workspaceRequestSchema } from '../../workspace/workspace-request';

const fileRequestSchema = workspaceRequestSchema.extend({ file: z.string() });
export type FileRequest = z.infer<typeof fileRequestSchema>;

/** With a line, only the call that stands there. */
const callAssertionsRequestSchema = fileRequestSchema.extend({ line: z.int().positive().optional() });
export type CallAssertionsRequest = z.infer<typeof callAssertionsRequestSchema>;

/** The key of the assertion's report decides. The function and the expression are stored for people to read. */
export const dismissalRequestSchema = fileRequestSchema.extend({
  key: z.string(),
  function: z.string(),
  expression: z.string(),
});
export type DismissalRequest = z.infer<typeof dismissalRequestSchema>;

const restoreRequestSchema = fileRequestSchema.extend({ key: z.string().optional() });
export type RestoreRequest = z.infer<typeof restoreRequestSchema>;
