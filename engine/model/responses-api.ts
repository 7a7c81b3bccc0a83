import type { ResponseCreateParamsNonStreaming, ResponseInputItem } from 'openai/resources/responses/responses';
import * as z from 'zod';
import type { ChatMessage, ChatReply, ChatRequest } from './chat-model';
import { argumentsText, declined, unreadable, type WireApi, withoutLimit, withoutTemperature } from './wire-api';

export const responsesApi: WireApi = {
  path: '/responses',
  optional: {
    temperature: withoutTemperature,
    max_output_tokens: withoutLimit,
    include: 'its reasoning is not carried from one turn to the next',
  },
  // Azure and some gateways look a reasoning item up, though it is sent whole: https://github.com/vercel/ai/pull/12941
  complaints: { include: /\brs_\w+|encrypted.content|of type 'reasoning'/i },
  write,
  read,
};

function write(model: string, request: ChatRequest, refused: ReadonlySet<string>): ResponseCreateParamsNonStreaming {
  // Tools are strict here unless told otherwise, which would make every optional argument a required one.
  const tools = request.tools.map((tool) => ({ type: 'function' as const, strict: false, ...tool }));
  return {
    model,
    input: request.messages.flatMap(itemsOf).filter(({ type }) => type !== 'reasoning' || !refused.has('include')),
    // The provider would otherwise keep the user's code. Reasoning then has to travel with each request.
    store: false,
    include: refused.has('include') ? undefined : ['reasoning.encrypted_content'],
    tools: tools.length > 0 ? tools : undefined,
    temperature: refused.has('temperature') ? undefined : request.temperature,
    max_output_tokens: refused.has('max_output_tokens') ? undefined : request.maxTokens,
  };
}

/** An item with no encrypted content refers to a stored response, and there is none. */
const reasoningSchema = z.object({
  type: z.literal('reasoning'),
  id: z.string(),
  summary: z.array(z.object({ type: z.literal('summary_text'), text: z.string() })).catch([]),
  encrypted_content: z.string(),
});

function itemsOf(message: ChatMessage): ResponseInputItem[] {
  if (message.role === 'tool') return [{ type: 'function_call_output', call_id: message.callId, output: message.text }];
  const said: ResponseInputItem = { type: 'message', role: message.role, content: message.text };
  if (message.role !== 'assistant') return [said];
  return [
    ...z.array(reasoningSchema).catch([]).parse(message.providerFields?.reasoningItems),
    ...(message.text ? [said] : []),
    ...message.toolCalls.map(({ id, ...call }) => ({ type: 'function_call' as const, call_id: id, ...call })),
  ];
}

const itemSchema = z.looseObject({
  type: z.string(),
  content: z.array(z.object({ type: z.string(), text: z.string().optional() })).nullish(),
  call_id: z.string().nullish(),
  name: z.string().nullish(),
  arguments: z.unknown().optional(),
});

const responseSchema = z.object({
  output: z.array(itemSchema),
  incomplete_details: z.object({ reason: z.string().optional() }).nullish(),
  usage: z
    .object({ input_tokens: z.number().positive(), output_tokens: z.number().nonnegative() })
    .optional()
    .catch(undefined),
});

function read(body: unknown, server: string): ChatReply {
  const parsed = responseSchema.safeParse(body);
  if (!parsed.success) throw unreadable(server, 'a response');
  const { output, usage, incomplete_details: incomplete } = parsed.data;
  const parts = output.flatMap(({ type, content }) => (type === 'message' ? (content ?? []) : []));
  if (incomplete?.reason === 'content_filter' || parts.some(({ type }) => type === 'refusal')) throw declined();
  const reasoningItems = output.flatMap((item) => reasoningSchema.safeParse(item).data ?? []);
  return {
    message: {
      role: 'assistant',
      text: parts.map(({ text }) => text ?? '').join(''),
      toolCalls: output
        .filter(({ type }) => type === 'function_call')
        .map((call) => ({ id: call.call_id ?? '', name: call.name ?? '', arguments: argumentsText(call.arguments) })),
      providerFields: reasoningItems.length > 0 ? { reasoningItems } : undefined,
    },
    usage: usage && { prompt: usage.input_tokens, completion: usage.output_tokens },
    isCut: incomplete?.reason === 'max_output_tokens' || undefined,
  };
}
