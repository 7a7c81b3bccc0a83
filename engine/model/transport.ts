import tls from 'node:tls';
import { Agent, type Dispatcher, errors, Pool, ProxyAgent, request } from 'undici';
import { limits } from '../workspace/limits';
import { failureIn } from './failure-in-reply';
import { type ProxySettings, proxyFor } from './proxy';

// Node's fetch gives up after 300 s without headers, which a slow local model can exceed:
// https://github.com/openai/openai-node/issues/2153
const patience = { headersTimeout: 0, bodyTimeout: 0, maxResponseSize: limits.modelReplyBytes };
const dispatchers = new Map<string, Dispatcher>();

/** Reads the whole body, so that the deadline covers it, and follows no redirect, so that code goes to one host. */
export function fetchFor(server: URL, settings: ProxySettings | undefined): typeof fetch {
  const proxy = proxyFor(server, settings);
  const key = JSON.stringify([server.protocol, proxy, settings?.authorization]);
  const dispatcher = dispatchers.get(key) ?? connect(server, proxy, settings?.authorization);
  dispatchers.set(key, dispatcher);
  return async (url, init = {}) => {
    const reply = await request(String(url), {
      dispatcher,
      method: init.method === 'POST' ? 'POST' : 'GET',
      headers: Object.fromEntries(new Headers(init.headers)),
      body: typeof init.body === 'string' ? init.body : undefined,
      signal: init.signal,
    }).catch((error: unknown) => {
      // The package would take either for the end of its own deadline.
      if (error instanceof errors.ConnectTimeoutError) throw new Error('it accepts no connection');
      throw error instanceof errors.RequestAbortedError && !init.signal?.aborted ? new Error(error.message) : error;
    });
    const headers = Object.entries(reply.headers).map(([name, value]): [string, string] => [name, String(value)]);
    const text = await reply.body.text();
    const failure = failureIn(reply.statusCode, text);
    if (failure) return Response.json({ error: failure.error }, { status: failure.status, headers });
    return new Response(text || null, { status: reply.statusCode, headers });
  };
}

function connect(server: URL, proxy: URL | undefined, token: string | undefined): Dispatcher {
  const trust = { ca: [server, proxy].some((url) => url?.protocol === 'https:') ? certificates() : undefined };
  if (!proxy) return new Agent({ ...patience, connect: trust });
  return new ProxyAgent({
    uri: proxy.href,
    token,
    requestTls: trust,
    proxyTls: trust,
    // Most proxies open tunnels to port 443 only, so plain HTTP is forwarded.
    proxyTunnel: false,
    factory: (origin, options) => new Pool(origin, { ...options, ...patience }),
  });
}

/** A company's proxy signs with a certificate that only the system knows. Node can list those from 22.15 on. */
function certificates(): string[] | undefined {
  const { getCACertificates: list }: typeof tls & { getCACertificates?(store: string): string[] } = tls;
  return list && [...list('default'), ...list('system')];
}
