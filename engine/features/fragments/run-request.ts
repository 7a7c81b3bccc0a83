import * as z from 'zod';
import { workspaceRequestSchema } from '../../workspace/workspace-request';

export const runRequestSchema = workspaceRequestSchema.extend({
  /** A file, whose unsaved text counts. With `untitled`, only the name by which the report calls the buffer. */
  file: z.string(),
  /** A buffer that is no file. `language` is a language's name or the editor's id for it, such as `python`. */
  untitled: z.object({ text: z.string(), language: z.string() }).optional(),
  /** Default: the whole text. Counted from 1; columns are in UTF-16 units, and `endColumn` is exclusive. */
  selection: z
    .object({
      startLine: z.int().positive(),
      endLine: z.int().positive(),
      startColumn: z.int().positive().optional(),
      endColumn: z.int().positive().optional(),
    })
    .optional(),
  /** The user's own values, as literals of the language, by the `key` of an injected value. */
  pins: z.record(z.string(), z.string()).optional(),
  seed: z.int().nonnegative().optional(),
});
export type RunRequest = z.infer<typeof runRequestSchema>;
