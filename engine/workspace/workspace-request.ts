import * as z from 'zod';
import { settingsLayerSchema } from './settings-schema';

/** The part of every request that says where the code is and how the caller is set up. */
export const workspaceRequestSchema = z.object({
  /** Absolute. Paths in the request and the report are relative to it. */
  cwd: z.string(),
  /** The text of unsaved editor buffers, by absolute path. */
  unsaved: z.record(z.string(), z.string()).optional(),
  /** Settings that win over the project's inquest.json: flags, and Inquest's own editor settings. */
  overrides: settingsLayerSchema.optional(),
  /** Settings that inquest.json wins over: what the user has told other extensions. */
  fallbacks: settingsLayerSchema.optional(),
});
export type WorkspaceRequest = z.infer<typeof workspaceRequestSchema>;
