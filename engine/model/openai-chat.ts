import { setTimeout as sleep } from 'node:timers/promises';
import { APIError } from 'openai';
import * as z from 'zod';
import { type ChatModel, type ChatReply, type ChatRequest, ModelError } from './chat-model';
import { type Endpoint, EndpointClient } from './openai-client';
import { retryDelaySeconds, serverName, toModelError } from './openai-errors';
import { fromWire, type OptionalParameter, optionalParameters, toWire } from './openai-wire';
import { looksTruncated } from './token-count';

export interface OpenAiChatOptions extends Endpoint {
  name: string;
  /** The deadline of one request, and the longest wait that a server may ask for. Default: 600. */
  timeoutSeconds?: number;
}

const maxRetries = 3;
const listSeconds = 15;

/** A model behind any OpenAI-compatible server. Bad options show as a `ModelError` of the first request. */
export function createOpenAiChat(options: OpenAiChatOptions): ChatModel {
  const { name, timeoutSeconds = 600 } = options;
  const server = serverName(options);
  const refused = new Set<OptionalParameter>();

  async function complete(
    request: ChatRequest,
    signal: AbortSignal,
    onNotice: (notice: string) => void,
  ): Promise<ChatReply> {
    for (let retries = 0; ; ) {
      const body = toWire(name, request, refused);
      try {
        const client = new EndpointClient(options, timeoutSeconds);
        // The package never removes its listener, so each request gets a signal of its own.
        const answer = await client.chat.completions.create(body, { signal: AbortSignal.any([signal]) });
        const reply = fromWire(answer, server);
        if (reply.usage && looksTruncated(request, reply.usage.prompt)) onNotice(truncationNotice(server));
        return reply;
      } catch (error) {
        signal.throwIfAborted();
        const failure = toModelError(error, options, timeoutSeconds);
        const parameter = failure.kind === 'refused' ? refusedParameter(error, body) : undefined;
        if (parameter) {
          refused.add(parameter);
          onNotice(refusalNotice(name, parameter));
          continue;
        }
        const hopeless = failure.kind === 'context-overflow' || failure.kind === 'no-tools' || retries >= maxRetries;
        const delay = hopeless ? undefined : retryDelaySeconds(error, retries++);
        if (delay === undefined) throw failure;
        if (delay > timeoutSeconds) {
          throw new ModelError('quota', `${server} asks for a wait of ${Math.ceil(delay)} s. Try again after that.`);
        }
        onNotice(`${server} is busy. Waiting ${Math.ceil(delay)} s before trying again.`);
        await sleep(delay * 1000, undefined, { signal }).catch(() => signal.throwIfAborted());
      }
    }
  }

  return { name, complete };
}

// Ollama sends null where it has no models.
const modelListSchema = z.object({ data: z.array(z.object({ id: z.string() })).nullable() });

/** The names of the models that a server offers, sorted. Rejects with a `ModelError`, or the signal's reason. */
export async function listModels(endpoint: Endpoint, signal?: AbortSignal): Promise<string[]> {
  try {
    const list = modelListSchema.safeParse(await new EndpointClient(endpoint, listSeconds).get('/models', { signal }));
    if (list.success) return [...new Set(list.data.data?.map((model) => model.id))].sort();
    const cure = 'Check the base URL; it usually ends in /v1.';
    throw new ModelError('bad-reply', `${serverName(endpoint)} sent no list of models. ${cure}`);
  } catch (error) {
    signal?.throwIfAborted();
    throw toModelError(error, endpoint, listSeconds);
  }
}

function refusedParameter(error: unknown, body: object): OptionalParameter | undefined {
  if (!(error instanceof APIError) || (error.status !== 400 && error.status !== 422)) return undefined;
  const sent = optionalParameters.filter((parameter) => parameter in body);
  return sent.find((name) => name === error.param) ?? sent.find((name) => error.message.includes(name));
}

function refusalNotice(model: string, parameter: OptionalParameter): string {
  const workaround = {
    temperature: 'its own default applies',
    max_tokens: 'max_completion_tokens is sent instead',
    max_completion_tokens: 'replies have no limit, and the last ones may pass the token cap',
  }[parameter];
  return `${model} refuses ${parameter}, so ${workaround}.`;
}

const truncationNotice = (server: string) =>
  `${server} counted far fewer prompt tokens than were sent, so it may have cut the prompt. ` +
  "Raise the model's context window (OLLAMA_CONTEXT_LENGTH for Ollama).";
