import * as z from 'zod';
import { exactTextSchema, measuredTextSchema, tokenUsageSchema } from './common';

/** A name, line or value that a model's text cites, checked against the record. Offsets point into that text. */
const claimSchema = z.object({
  kind: z.enum(['name', 'line', 'value']),
  start: z.int(),
  end: z.int(),
  status: z.enum(['holds', 'contradicted', 'unsupported']),
  /** What the record says, where the claim does not hold. */
  reason: z.string().optional(),
});
export type Claim = z.infer<typeof claimSchema>;

export const modelExplanationSchema = z.object({
  text: measuredTextSchema,
  claims: z.array(claimSchema),
  /** How many runs gave this explanation, or one merged into it. */
  runs: z.int(),
});
export type ModelExplanation = z.infer<typeof modelExplanationSchema>;

const toolCallRecordSchema = z.object({
  run: z.int(),
  tool: z.string(),
  /** The main argument, such as a function's name. */
  subject: z.string(),
  /** The start of what the tool answered. */
  result: z.string(),
  ok: z.boolean(),
});
export type ToolCallRecord = z.infer<typeof toolCallRecordSchema>;

export const investigationSchema = z.object({
  model: exactTextSchema,
  status: z.enum(['running', 'done', 'failed']),
  runsPlanned: z.int(),
  runsFinished: z.int(),
  /** The leading function's share of the runs' votes. */
  agreement: z.number().optional(),
  tokens: tokenUsageSchema,
  trail: z.array(toolCallRecordSchema),
  /** Waits, fallbacks and early stops that the user should know of. */
  notices: z.array(z.string()),
  /** Why the model added nothing, and what to do. The rest of the report stands without it. */
  failure: z.string().optional(),
});
export type Investigation = z.infer<typeof investigationSchema>;
