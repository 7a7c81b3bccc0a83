import { APIError } from 'openai';
import * as z from 'zod';
import { type ApiName, parseAddress, responsesAddress, serverName } from './address';
import { chatCompletionsApi, reasoningWithTools } from './chat-completions-api';
import { type ChatModel, type ChatReply, type ChatRequest, ModelError } from './chat-model';
import type { Endpoint } from './endpoint';
import { EndpointClient, type Patience, post } from './openai-client';
import { toModelError } from './openai-errors';
import { responsesApi } from './responses-api';
import { looksTruncated } from './token-count';
import type { WireApi } from './wire-api';

export interface OpenAiChatOptions extends Endpoint {
  name: string;
  /** The deadline of one request, and the longest wait that a server may ask for. Default: 600. */
  timeoutSeconds?: number;
}

const listSeconds = 15;
const apis = { chat: chatCompletionsApi, responses: responsesApi };

/**
 * A model behind any OpenAI-compatible server. It learns from refusals which API and parameters the model takes.
 * Bad options show as a `ModelError` of the first request.
 */
export function createOpenAiChat(options: OpenAiChatOptions): ChatModel {
  const { name, timeoutSeconds = 600 } = options;
  const server = serverName(options);
  const refused = new Set<string>();
  let working: ApiName | undefined;

  async function sendTo(apiName: ApiName, request: ChatRequest, patience: Patience): Promise<ChatReply> {
    const api = apis[apiName];
    const given = parseAddress(options.baseUrl);
    const address = apiName === 'responses' ? responsesAddress(given) : given;
    for (;;) {
      const body = api.write(address.deployment ?? name, request, refused);
      try {
        const reply = api.read(await post(address, api.path, body, patience), server);
        working = apiName;
        return reply;
      } catch (error) {
        const isRefusal = toModelError(error, options, timeoutSeconds).kind === 'refused';
        const parameter = isRefusal ? refusedParameter(error, body, api) : undefined;
        if (!parameter) throw error;
        refused.add(parameter);
        patience.onNotice(`${name} refuses ${parameter}, so ${api.optional[parameter]}.`);
      }
    }
  }

  async function send(request: ChatRequest, patience: Patience): Promise<ChatReply> {
    const first = working ?? parseAddress(options.baseUrl).api;
    try {
      return await sendTo(first, request, patience);
    } catch (error) {
      if (!isMissing(error) && !(first === 'chat' && asksForResponses(error))) throw error;
      return sendTo(first === 'chat' ? 'responses' : 'chat', request, patience).catch((second: unknown) => {
        if (!isMissing(second)) throw second;
        // A gateway may pass on the advice to use an API that it does not have.
        if (!asksForResponses(error) || request.tools.length === 0) throw error;
        refused.add(reasoningWithTools);
        patience.onNotice(`${server} has no Responses API, so ${name} calls tools with its reasoning turned off.`);
        return sendTo('chat', request, patience);
      });
    }
  }

  return {
    name,
    async complete(request, signal, onNotice) {
      try {
        const reply = await send(request, { endpoint: options, timeoutSeconds, signal, onNotice });
        if (reply.usage && looksTruncated(request, reply.usage.prompt)) onNotice(truncationNotice(server));
        return reply;
      } catch (error) {
        signal.throwIfAborted();
        throw toModelError(error, options, timeoutSeconds);
      }
    },
  };
}

const isMissing = (error: unknown) => error instanceof APIError && [404, 405, 501].includes(error.status ?? 0);

const asksForResponses = (error: unknown) =>
  error instanceof APIError &&
  error.status === 400 &&
  /\/responses|Responses API|reasoning_effort/i.test(error.message);

// Ollama sends null where it has no models.
const modelListSchema = z.object({ data: z.array(z.object({ id: z.string() })).nullable() });

/** The names of the models that a server offers, sorted. Rejects with a `ModelError`, or the signal's reason. */
export async function listModels(endpoint: Endpoint, signal?: AbortSignal): Promise<string[]> {
  try {
    const address = parseAddress(endpoint.baseUrl);
    if (address.deployment) return [address.deployment];
    const client = new EndpointClient(endpoint, address, listSeconds);
    const list = modelListSchema.safeParse(await client.get('/models', { signal }));
    if (list.success) return [...new Set(list.data.data?.map((model) => model.id))].sort();
    const cure = 'Check the base URL; it usually ends in /v1.';
    throw new ModelError('bad-reply', `${serverName(endpoint)} sent no list of models. ${cure}`);
  } catch (error) {
    signal?.throwIfAborted();
    throw toModelError(error, endpoint, listSeconds);
  }
}

function refusedParameter(error: unknown, body: object, { optional, complaints }: WireApi): string | undefined {
  if (!(error instanceof APIError)) return undefined;
  const sent = Object.entries(body).flatMap(([name, value]) => (value !== undefined && name in optional ? name : []));
  const blamed = sent.find((name) => complaints?.[name]?.test(error.message));
  if (blamed || (error.status !== 400 && error.status !== 422)) return blamed;
  return sent.find((name) => name === error.param) ?? sent.find((name) => error.message.includes(name));
}

const truncationNotice = (server: string) =>
  `${server} counted far fewer prompt tokens than were sent, so it may have cut the prompt. ` +
  "Raise the model's context window (OLLAMA_CONTEXT_LENGTH for Ollama).";
