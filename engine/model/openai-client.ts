import { setTimeout as sleep } from 'node:timers/promises';
import { OpenAI } from 'openai';
import { type Address, serverName } from './address';
import { ModelError } from './chat-model';
import type { Endpoint } from './endpoint';
import { retryDelaySeconds, retryNotice } from './openai-errors';
import { fetchFor } from './transport';

/** An `openai` client that takes no key or header from the environment, and logs nothing. */
export class EndpointClient extends OpenAI {
  constructor(endpoint: Endpoint, address: Address, timeoutSeconds: number) {
    const apiKey = endpoint.apiKey?.trim();
    if (apiKey && !/^[\x21-\x7e]+$/.test(apiKey)) {
      throw new ModelError('unauthorized', 'The API key holds a space or an unusual character. Enter it again.');
    }
    super({
      baseURL: address.base,
      defaultQuery: address.query,
      // The package insists on a key. The null header below keeps this placeholder off the wire.
      apiKey: apiKey || 'none',
      adminAPIKey: null,
      organization: null,
      project: null,
      webhookSecret: null,
      logLevel: 'off',
      // The package's own waits can be neither shown nor cancelled.
      maxRetries: 0,
      timeout: Math.ceil(timeoutSeconds * 1000),
      fetch: fetchFor(new URL(address.base), endpoint.proxy),
    });
    // Azure takes a key in a header of its own, and only an Entra token as a bearer.
    const isAzureKey = (address.deployment || 'api-version' in address.query) && !apiKey?.startsWith('eyJ');
    // Assigning here also discards the headers that the package reads from OPENAI_CUSTOM_HEADERS.
    this._options.defaultHeaders = apiKey && !isAzureKey ? {} : { Authorization: null, 'api-key': apiKey || null };
  }
}

export interface Patience {
  endpoint: Endpoint;
  /** The deadline of one request, and the longest wait that a server may ask for. */
  timeoutSeconds: number;
  signal: AbortSignal;
  onNotice(notice: string): void;
}

const maxRetries = 3;

/** Sends a request, and sends it again after as long as a busy server asks. Rejects with the package's errors. */
export async function post(address: Address, path: string, body: object, patience: Patience): Promise<unknown> {
  const { endpoint, timeoutSeconds, signal, onNotice } = patience;
  const client = new EndpointClient(endpoint, address, timeoutSeconds);
  for (let attempt = 0; ; attempt++) {
    try {
      // The package never removes its listener, so each request gets a signal of its own.
      return await client.post(path, { body, signal: AbortSignal.any([signal]) });
    } catch (error) {
      signal.throwIfAborted();
      const delay = attempt < maxRetries ? retryDelaySeconds(error, attempt) : undefined;
      if (delay === undefined) throw error;
      const server = serverName(endpoint);
      if (delay > timeoutSeconds) {
        throw new ModelError('quota', `${server} asks for a wait of ${Math.ceil(delay)} s. Try again after that.`);
      }
      onNotice(retryNotice(error, server, delay));
      await sleep(delay * 1000, undefined, { signal }).catch(() => signal.throwIfAborted());
    }
  }
}
