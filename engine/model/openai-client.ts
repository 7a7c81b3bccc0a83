import { type APIError, OpenAI } from 'openai';
import { Agent, request } from 'undici';
import * as z from 'zod';
import { limits } from '../workspace/limits';
import { ModelError } from './chat-model';

export interface Endpoint {
  /** Default: OpenAI's own API. */
  baseUrl?: string;
  /** Local servers need none. */
  apiKey?: string;
}

export const defaultBaseUrl = 'https://api.openai.com/v1';

/** An `openai` client that takes nothing from the environment, logs nothing and leaves retries to its caller. */
export class EndpointClient extends OpenAI {
  constructor(endpoint: Endpoint, timeoutSeconds: number) {
    const apiKey = endpoint.apiKey?.trim();
    if (apiKey && !/^[\x21-\x7e]+$/.test(apiKey)) {
      throw new ModelError('unauthorized', 'The API key holds a space or an unusual character. Enter it again.');
    }
    super({
      baseURL: parseBaseUrl(endpoint.baseUrl),
      // The package insists on a key. The null header below keeps this placeholder off the wire.
      apiKey: apiKey || 'none',
      adminAPIKey: null,
      organization: null,
      project: null,
      webhookSecret: null,
      logLevel: 'off',
      maxRetries: 0,
      timeout: Math.ceil(timeoutSeconds * 1000),
      fetch: patientFetch,
    });
    // Assigning here also discards the headers that the package reads from OPENAI_CUSTOM_HEADERS.
    this._options.defaultHeaders = apiKey ? {} : { Authorization: null };
  }

  /** vLLM and FastAPI servers put the message at the top of the body, where the package does not look. */
  protected override makeStatusError(
    status: number,
    body: object,
    message: string | undefined,
    headers: Headers,
  ): APIError {
    const nested = z.object({ error: z.unknown().refine(Boolean) }).safeParse(body).success;
    return super.makeStatusError(status, nested ? body : { error: body }, message, headers);
  }
}

function parseBaseUrl(text: string | undefined): string {
  const address = text?.trim() || defaultBaseUrl;
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (!url || !['http:', 'https:'].includes(url.protocol)) {
    throw new ModelError('unreachable', 'The base URL is no HTTP address. Give one like http://localhost:11434/v1.');
  }
  return url.href.replace(/\/+(chat\/completions\/?)?$/, '');
}

// Node's fetch gives up after 300 s without headers, which a slow local model can exceed:
// https://github.com/openai/openai-node/issues/2153
const dispatcher = new Agent({ headersTimeout: 0, bodyTimeout: 0, maxResponseSize: limits.modelReplyBytes });

/** Reads the whole body, so that the deadline covers it, and follows no redirect, so that code goes to one host. */
async function patientFetch(url: string | URL | Request, init: RequestInit = {}): Promise<Response> {
  const reply = await request(String(url), {
    dispatcher,
    method: init.method === 'POST' ? 'POST' : 'GET',
    headers: Object.fromEntries(new Headers(init.headers)),
    body: typeof init.body === 'string' ? init.body : undefined,
    signal: init.signal,
  });
  const headers = Object.entries(reply.headers).map(([name, value]): [string, string] => [name, String(value)]);
  return new Response((await reply.body.text()) || null, { status: reply.statusCode, headers });
}
