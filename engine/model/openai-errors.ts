import { APIConnectionError, APIConnectionTimeoutError, APIError } from 'openai';
import { errors } from 'undici';
import { inMegabytes, limits } from '../workspace/limits';
import { parseAddress, serverName } from './address';
import { ModelError } from './chat-model';
import type { Endpoint } from './endpoint';
import { proxyFor } from './proxy';

const quotaWords = /insufficient_quota|exceeded your current quota|insufficient (balance|credits)|credit balance/i;
const overflowWords = new RegExp(
  [
    'context[ _](length|size|window)|maximum context|(prompt|input) is too long',
    'too many (input )?tokens|request too large|exceeds the maximum number of tokens',
  ].join('|'),
  'i',
);
export const tooLongWords = /too (large|long)|maximum allowed|must have less than|batch size/i;
const brokenCallWords = /(failed to parse|error parsing) (tool|input)|tool_use_failed/i;
const noToolsWords = new RegExp(
  [
    /(not|n't) support\w* (for )?(tool|function)/,
    /(tool|function)[^.]{0,40}(not supported|unsupported|not enabled)/,
    /(unsupported|unrecognized|unknown)[^.]{0,40}\btools\b/,
    /--jinja|enable-auto-tool-choice|no endpoints found that support tool/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'i',
);

/** Says what went wrong with a request and what to do, with the key taken out of whatever the server echoed. */
export function toModelError(error: unknown, endpoint: Endpoint, timeoutSeconds: number): ModelError {
  if (error instanceof ModelError) return error;
  const server = serverName(endpoint);
  const said = redact(describe(error), endpoint.apiKey);
  if (error instanceof APIConnectionTimeoutError) {
    const cure = 'Check that it is reachable and not overloaded, or choose a faster model.';
    return new ModelError('timeout', `${server} did not answer within ${timeoutSeconds} s. ${cure}`);
  }
  if (error instanceof Error && error.cause instanceof errors.ResponseExceededMaxSizeError) {
    const what = `The reply of ${server} is over ${inMegabytes(limits.modelReplyBytes)}`;
    return new ModelError('bad-reply', `${what}. Check the base URL, or choose another model.`);
  }
  if (error instanceof APIConnectionError) {
    const proxy = proxyFor(new URL(parseAddress(endpoint.baseUrl).base), endpoint.proxy);
    const cure = /certificate/i.test(said)
      ? 'Name the certificate of its authority in NODE_EXTRA_CA_CERTS.'
      : proxy
        ? "Check the proxy's address and password, or list the server in NO_PROXY."
        : 'Start it, or correct the base URL. Behind a proxy, set HTTPS_PROXY.';
    const route = proxy ? ` through the proxy ${proxy.host}` : '';
    return new ModelError('unreachable', `Could not reach ${server}${route} (${said}). ${cure}`);
  }
  if (!(error instanceof APIError)) {
    return new ModelError('bad-reply', `The reply of ${server} could not be read (${said}). Check the base URL.`);
  }
  const fail = (kind: ModelError['kind'], what: string, cure: string) =>
    new ModelError(kind, `${server} ${what} (${said}). ${cure}`);
  const words = wordsOf(error);
  const status = error.status ?? 0;
  if (isUsedUp(error)) {
    return fail('quota', 'says that the quota is used up', 'Add credit, or choose another model.');
  }
  if (status === 401 || status === 403) {
    const what = endpoint.apiKey ? 'refused the API key' : 'needs an API key';
    return fail('unauthorized', what, 'Set OPENAI_API_KEY.');
  }
  if (status === 413 || overflowWords.test(words)) {
    return fail('context-overflow', 'found the prompt too long', 'Give the model a larger context window.');
  }
  if (brokenCallWords.test(words)) {
    return fail('bad-reply', "could not read the model's tool call", 'Choose a model that is better at tools.');
  }
  if (error.param === 'tools' || noToolsWords.test(words)) {
    return fail('no-tools', 'offers no tool calls for this model', 'Choose a model that can call tools.');
  }
  if (status === 429) return fail('quota', 'is limiting requests', 'Try later, or lower `budgets.modelRuns`.');
  if (status === 404) {
    return fail('refused', 'has no such model or path', "Check the model's name, and that the base URL ends in /v1.");
  }
  if (status >= 300 && status < 400) return fail('refused', 'redirected', 'Give its final address as the base URL.');
  return fail(
    'refused',
    status >= 500 ? 'failed' : 'refused the request',
    "See the server's log, or choose another model.",
  );
}

/** How long to wait before sending again, or undefined where waiting cannot help. */
export function retryDelaySeconds(error: unknown, attempt: number): number | undefined {
  const backoff = 2 ** attempt;
  if (error instanceof APIConnectionError) {
    // A server may close an idle connection just as it is reused.
    return attempt === 0 && /ECONNRESET|EPIPE|other side closed/.test(describe(error)) ? 0 : undefined;
  }
  if (!(error instanceof APIError) || isUsedUp(error)) return undefined;
  if (![408, 429, 500, 502, 503, 504, 529].includes(error.status ?? 0)) return undefined;
  if ([overflowWords, tooLongWords, noToolsWords].some((words) => words.test(wordsOf(error)))) return undefined;
  const header = error.headers?.get('retry-after');
  const milliseconds = Number(error.headers?.get('retry-after-ms') ?? Number.NaN);
  const asked = [milliseconds / 1000, Number(header ?? Number.NaN), (Date.parse(header ?? '') - Date.now()) / 1000];
  // Gemini sends no header, and names the wait in the body.
  const inBody = /(?:"retryDelay":"|retry in )([\d.]+)s/.exec(JSON.stringify(error.error ?? ''))?.[1];
  return Math.max(0, [...asked, Number(inBody)].find(Number.isFinite) ?? backoff);
}

/** Why a request is sent again. It stays true once the wait is over, since reports keep it. */
export function retryNotice(error: unknown, server: string, seconds: number): string {
  const status = error instanceof APIError ? error.status : undefined;
  const isBusy = [429, 503, 529].includes(status ?? 0);
  const what = isBusy ? 'was busy' : status ? `failed with status ${status}` : 'closed the connection';
  return `${server} ${what}, which cost a wait of ${Math.ceil(seconds)} s and another try.`;
}

const wordsOf = (error: APIError) => `${error.code} ${error.type} ${error.message}`;

/** Gemini says "exceeded your current quota" of a minute's limit too. Only its details tell that from a day's. */
function isUsedUp(error: APIError): boolean {
  const body = JSON.stringify(error.error ?? '');
  if (/RESOURCE_EXHAUSTED|[Rr]etry(Delay| in )/.test(body)) return /PerDay|limit: 0\b|credits are depleted/.test(body);
  return error.status === 402 || quotaWords.test(wordsOf(error));
}

function describe(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  if (error instanceof AggregateError) return describe(error.errors[0]);
  return error.cause ? describe(error.cause) : error.message;
}

function redact(text: string, apiKey: string | undefined): string {
  const key = apiKey?.trim();
  return (key ? text.replaceAll(key, '[key]') : text)
    .replace(/\bsk-[\w*.-]{6,}|\S*\*{4,}\S*|(?<=Bearer )\S+/g, '[key]')
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .slice(0, 300)
    .replace(/[. ]+$/, '');
}
