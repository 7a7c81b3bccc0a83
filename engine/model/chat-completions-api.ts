import type { ChatCompletionCreateParamsNonStreaming, ChatCompletionMessageParam } from 'openai/resources';
import * as z from 'zod';
import type { ChatMessage, ChatReply, ChatRequest } from './chat-model';
import { argumentsText, declined, unreadable, type WireApi, withoutLimit, withoutTemperature } from './wire-api';

export const chatCompletionsApi: WireApi = {
  path: '/chat/completions',
  optional: {
    temperature: withoutTemperature,
    max_tokens: 'max_completion_tokens is sent instead',
    max_completion_tokens: withoutLimit,
  },
  write,
  read,
};

/** Stands among the refused parameters once a model has said that it calls tools here only if it does not reason. */
export const reasoningWithTools = 'reasoning with tools';

function write(
  model: string,
  request: ChatRequest,
  refused: ReadonlySet<string>,
): ChatCompletionCreateParamsNonStreaming {
  const tools = request.tools.map((tool) => ({ type: 'function' as const, function: tool }));
  // Older servers silently ignore the newer name, so the older one goes first.
  const limit = refused.has('max_tokens') ? 'max_completion_tokens' : 'max_tokens';
  return {
    model,
    messages: request.messages.map(messageToWire),
    stream: false,
    tools: tools.length > 0 ? tools : undefined,
    reasoning_effort: tools.length > 0 && refused.has(reasoningWithTools) ? 'none' : undefined,
    temperature: refused.has('temperature') ? undefined : request.temperature,
    [limit]: refused.has(limit) ? undefined : request.maxTokens,
  };
}

const callExtrasSchema = z.array(z.unknown()).catch([]);

function messageToWire(message: ChatMessage): ChatCompletionMessageParam {
  if (message.role === 'tool') return { role: 'tool', tool_call_id: message.callId, content: message.text };
  if (message.role !== 'assistant') return { role: message.role, content: message.text };
  const { callExtras, reasoningItems: _, ...reasoning } = message.providerFields ?? {};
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
  choices: z.tuple([z.object({ message: wireMessageSchema, finish_reason: z.unknown().optional() })], z.unknown()),
  usage: z
    .object({ prompt_tokens: z.number().positive(), completion_tokens: z.number().nonnegative() })
    .optional()
    .catch(undefined),
});

const reasoningFields = ['reasoning_content', 'reasoning', 'reasoning_details'];

function read(body: unknown, server: string): ChatReply {
  const parsed = wireReplySchema.safeParse(body);
  if (!parsed.success) throw unreadable(server, 'a chat completion');
  const { usage, choices } = parsed.data;
  const { message, finish_reason: ending } = choices[0];
  if (message.refusal || ending === 'content_filter') throw declined();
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
        arguments: argumentsText(given),
      })),
      ...(Object.keys(providerFields).length > 0 && { providerFields }),
    },
    usage: usage && { prompt: usage.prompt_tokens, completion: usage.completion_tokens },
    isCut: ending === 'length' || undefined,
  };
}
