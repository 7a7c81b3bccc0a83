import * as z from 'zod';
import { proxySettingsSchema } from './proxy';

/** An OpenAI-compatible server, and how to reach it. */
export const endpointSchema = z.object({
  /** Default: OpenAI's own API. */
  baseUrl: z.string().optional(),
  /** Local servers need none. */
  apiKey: z.string().optional(),
  proxy: proxySettingsSchema.optional(),
});
export type Endpoint = z.infer<typeof endpointSchema>;
