import type { ChatCompletionCreateParamsNonStreaming, ChatCompletionMessageParam } from 'openai/resources';
import * as z from 'zod';
import { type ChatMessage, type ChatReply, type ChatRequest, ModelError } from './chat-model';

/** The parameters that some models refuse. */
export const optionalParameters = ['temperature', 'max_tokens', 'max_completion_tokens'] as const;
export type OptionalParameter = (typeof optionalParameters)[number];

export function toWire(
  model: string,
  request: ChatRequest,
  refused: ReadonlySet<OptionalParameter>,
): ChatCompletionCreateParamsNonStreaming {
  // Older servers silently ignore the newer name, so the older one goes first.
  const limit = refused.has('max_tokens') ? 'max_completion_tokens' : 'max_tokens';
  return {
    model,
    messages: request.messages.map(messageToWire),
    stream: false,
    ...(request.tools.length > 0 && { tools: request.tools.map((tool) => ({ type: 'function', function: tool })) }),
    ...(!refused.has('temperature') && { temperature: request.temperature }),
    ...(!refused.has(limit) && { [limit]: request.maxTokens }),
  };
}

const callExtrasSchema = z.array(z.unknown()).catch([]);

function messageToWire(message: ChatMessage): ChatCompletionMessageParam {
  if (message.role === 'tool') return { role: 'tool', tool_call_id: message.callId, content: message.text };
  if (message.role !== 'assistant') return { role: message.role, content: message.text };
  const { callExtras, ...reasoning } = message.providerFields ?? {};
  const extras = callExtrasSchema.parse(callExtras);
  const calls = message.toolCalls.map(({ id, ...call }, index) => ({
    id,
    type: 'function' as const,
    function: call,
    ...(extras[index] ? { extra_content: extras[index] } : {}),
  }));
  return { ...reasoning, role: 'assistant', content: message.text, ...(calls.length > 0 && { tool_calls: calls }) };
}

const wireCallSchema = z.object({
  id: z.coerce.string().nullish(),
  function: z.object({ name: z.string().nullish(), arguments: z.unknown().optional() }),
  /** Gemini signs each call here, and wants the signature back. */
  extra_content: z.unknown().optional(),
});

const wireMessageSchema = z.looseObject({
  content: z.union([z.string(), z.array(z.object({ text: z.string().optional() }))]).nullish(),
  refusal: z.string().nullish(),
  tool_calls: z.array(wireCallSchema).nullish(),
});

const wireReplySchema = z.object({
  choices: z.tuple([z.object({ message: wireMessageSchema })], z.unknown()),
  usage: z
    .object({ prompt_tokens: z.number().positive(), completion_tokens: z.number().nonnegative() })
    .optional()
    .catch(undefined),
});

const reasoningFields = ['reasoning_content', 'reasoning', 'reasoning_details'];

export function fromWire(body: unknown, server: string): ChatReply {
  const parsed = wireReplySchema.safeParse(body);
  if (!parsed.success) {
    const cure = 'Check that the base URL is that of an OpenAI-compatible API; it usually ends in /v1.';
    throw new ModelError('bad-reply', `The reply of ${server} is not a chat completion. ${cure}`);
  }
  const { usage, choices } = parsed.data;
  const { message } = choices[0];
  if (message.refusal) throw new ModelError('refused', 'The model declined to answer. Choose another model.');
  const calls = message.tool_calls ?? [];
  const providerFields = Object.fromEntries(
    reasoningFields.filter((field) => message[field] != null).map((field) => [field, message[field]]),
  );
  if (calls.some((call) => call.extra_content)) providerFields.callExtras = calls.map((call) => call.extra_content);
  return {
    message: {
      role: 'assistant',
      text: Array.isArray(message.content)
        ? message.content.map((part) => part.text ?? '').join('')
        : (message.content ?? ''),
      toolCalls: calls.map(({ id, function: { name, arguments: given } }) => ({
        id: id ?? '',
        name: name ?? '',
        arguments: typeof given === 'string' ? given : JSON.stringify(given ?? {}),
      })),
      ...(Object.keys(providerFields).length > 0 && { providerFields }),
    },
    ...(usage && { usage: { prompt: usage.prompt_tokens, completion: usage.completion_tokens } }),
  };
}
