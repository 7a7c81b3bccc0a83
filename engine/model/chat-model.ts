import * as z from 'zod';
import { tokenUsageSchema } from '../reports/common';

/** A language model that the user chose. The editor's models and OpenAI-compatible servers both fit behind it. */
export interface ChatModel {
  readonly name: string;
  /** How many tokens a prompt may hold, where that is known. */
  readonly maxPromptTokens?: number;
  /** Hides a whole text's secrets now. A piece that is cut from it later might no longer be known for one. */
  screen?(text: string): Promise<string>;
  /** Rejects with a `ModelError`. `onNotice` hears of waits and workarounds that the user should see. */
  complete(request: ChatRequest, signal: AbortSignal, onNotice: (notice: string) => void): Promise<ChatReply>;
}

const toolCallSchema = z.object({ id: z.string(), name: z.string(), arguments: z.string() });
export type ToolCall = z.infer<typeof toolCallSchema>;

const assistantMessageSchema = z.object({
  role: z.literal('assistant'),
  text: z.string(),
  toolCalls: z.array(toolCallSchema),
  /** Fields, such as reasoning, that the provider wants back unchanged in later turns. */
  providerFields: z.record(z.string(), z.unknown()).optional(),
});
export type AssistantMessage = z.infer<typeof assistantMessageSchema>;

const chatMessageSchema = z.union([
  z.object({ role: z.enum(['system', 'user']), text: z.string() }),
  assistantMessageSchema,
  z.object({ role: z.literal('tool'), callId: z.string(), text: z.string() }),
]);
export type ChatMessage = z.infer<typeof chatMessageSchema>;

export const chatRequestSchema = z.object({
  messages: z.array(chatMessageSchema),
  tools: z.array(
    z.object({ name: z.string(), description: z.string(), parameters: z.record(z.string(), z.unknown()) }),
  ),
  maxTokens: z.int(),
  temperature: z.number(),
});
export type ChatRequest = z.infer<typeof chatRequestSchema>;

export const chatReplySchema = z.object({
  message: assistantMessageSchema,
  usage: tokenUsageSchema.optional(),
  /** Whether the reply ended at the request's limit. */
  isCut: z.boolean().optional(),
});
export type ChatReply = z.infer<typeof chatReplySchema>;

export const modelErrorKindSchema = z.enum([
  'unreachable',
  'unauthorized',
  'quota',
  'timeout',
  'no-tools',
  'context-overflow',
  'bad-reply',
  'refused',
]);
export type ModelErrorKind = z.infer<typeof modelErrorKindSchema>;

/** The message says what happened and what to do, and never holds a key. */
export class ModelError extends Error {
  constructor(
    readonly kind: ModelErrorKind,
    message: string,
  ) {
    super(message);
  }
}
