import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { parseAddress } from '../../../engine/model/address';
import type { ChatRequest } from '../../../engine/model/chat-model';
import { Conversation } from '../../../engine/model/conversation';
import { createOpenAiChat, listModels, type OpenAiChatOptions } from '../../../engine/model/openai-chat';
import { proxyFor } from '../../../engine/model/proxy';
import { ModelSession } from '../../../engine/model/session';
import { type RawRequest, startRawServer } from '../../support/raw-server';
import { calls, fails, type ScriptedReply, says } from '../../support/scripted-model-server';

const look = { name: 'look', description: 'Looks.', parameters: { type: 'object' } };
const hello: ChatRequest = {
  messages: [{ role: 'user', text: 'Hello' }],
  tools: [look],
  maxTokens: 50,
  temperature: 0,
};

async function serve(answer: (request: RawRequest, index: number) => ScriptedReply, path = '/v1') {
  const server = await startRawServer(answer);
  onTestFinished(server.close);
  const notices: string[] = [];
  const connect = (options: Partial<OpenAiChatOptions> = {}) =>
    createOpenAiChat({ name: 'tiny', baseUrl: server.origin + path, ...options });
  const usual = connect({ apiKey: 'key' });
  const ask = (request = hello, model = usual) =>
    model.complete(request, new AbortController().signal, (notice) => notices.push(notice));
  return { ...server, notices, connect, ask };
}

const responds = (output: object[], fields = {}): ScriptedReply => ({
  body: { output, error: null, usage: { input_tokens: 10, output_tokens: 5 }, ...fields },
});
const said = (text: string) => ({ type: 'message', content: [{ type: 'output_text', text }] });
const useResponses = fails(
  400,
  'Function tools with reasoning_effort are not supported for tiny in /v1/chat/completions. ' +
    "To use function tools, use /v1/responses or set reasoning_effort to 'none'.",
  { param: 'reasoning_effort' },
);

describe('the Responses API', () => {
  it('takes over when chat refuses tools, stores nothing, and gets the reasoning back', async () => {
    const reasoning = { type: 'reasoning', id: 'rs_1', summary: [], encrypted_content: 'sealed' };
    const call = { type: 'function_call', call_id: 'call_1', name: 'look', arguments: '{}' };
    const { ask, requests } = await serve(({ url, body }) => {
      if (url !== '/v1/responses') return useResponses;
      if ('temperature' in body) return fails(400, 'Unsupported parameter.', { param: 'temperature' });
      return responds(JSON.stringify(body).includes('Seen') ? [said('Done')] : [reasoning, call]);
    });
    const { message } = await ask();
    const messages = [...hello.messages, message, { role: 'tool' as const, callId: 'call_1', text: 'Seen' }];
    expect(await ask({ ...hello, messages })).toMatchObject({ message: { text: 'Done' }, usage: { prompt: 10 } });
    expect(requests).toHaveLength(4);
    expect(requests[3]?.body).toEqual({
      model: 'tiny',
      input: [
        { type: 'message', role: 'user', content: 'Hello' },
        reasoning,
        call,
        { type: 'function_call_output', call_id: 'call_1', output: 'Seen' },
      ],
      tools: [{ type: 'function', strict: false, ...look }],
      store: false,
      include: ['reasoning.encrypted_content'],
      max_output_tokens: 50,
    });
  });

  it('goes on without the reasoning where the server cannot take it back', async () => {
    const reasoningItems = [{ type: 'reasoning', id: 'rs_1', summary: [], encrypted_content: 'sealed' }];
    const earlier = { role: 'assistant' as const, text: 'Hi', toolCalls: [], providerFields: { reasoningItems } };
    const { ask, notices } = await serve(
      ({ body }) =>
        JSON.stringify(body).includes('rs_1') ? fails(404, "Item with id 'rs_1' not found.") : responds([said('Done')]),
      '/v1/responses',
    );
    expect((await ask({ ...hello, messages: [earlier, ...hello.messages] })).message.text).toBe('Done');
    expect(notices).toEqual([expect.stringContaining('reasoning is not carried')]);
  });

  it('gives way to tools without reasoning behind a gateway that lacks it', async () => {
    const { ask, notices } = await serve(({ url, body }) => {
      if (url === '/v1/responses') return fails(404, 'Not found');
      return body.reasoning_effort === 'none' ? calls('look') : useResponses;
    });
    expect((await ask()).message.toolCalls).toMatchObject([{ name: 'look' }]);
    expect(notices).toEqual([expect.stringContaining('reasoning turned off')]);
  });

  it.each([
    [undefined, 'https://api.openai.com/v1', 'responses'],
    ['https://shop.openai.azure.com/', 'https://shop.openai.azure.com/openai/v1', 'responses'],
    ['http://localhost:1234/v1/responses', 'http://localhost:1234/v1', 'responses'],
    ['http://localhost:1234/v1/chat/completions/', 'http://localhost:1234/v1', 'chat'],
  ])('reads the address %s', (text, base, api) => expect(parseAddress(text)).toMatchObject({ base, api }));
});

describe('a reply that is cut off', () => {
  const cut = (content: string): ScriptedReply => ({
    body: { choices: [{ message: { content }, finish_reason: 'length' }] },
  });
  async function converse(answer: (limit: number) => ScriptedReply, path?: string) {
    const server = await serve(({ body }) => answer(Number(body.max_tokens ?? body.max_output_tokens)), path);
    const conversation = new Conversation(new ModelSession(server.connect(), { onNotice: () => {} }), 200_000);
    return { ...server, reply: conversation.ask(() => hello) };
  }

  it.each([
    ['/v1', cut('The ans'), says('The answer')],
    [
      '/v1/responses',
      responds([], { incomplete_details: { reason: 'max_output_tokens' } }),
      responds([said('The answer')]),
    ],
  ])('is asked for again with more room, at %s', async (path, short, whole) => {
    const { reply } = await converse((limit) => (limit < 20_000 ? short : whole), path);
    expect((await reply).text).toBe('The answer');
  });

  it('is an error when the model never stops thinking', async () => {
    await expect((await converse(() => cut(''))).reply).rejects.toThrow('all 32000 tokens of its reply on reasoning');
  });

  it('is not paid for twice when the model rambles', async () => {
    const { reply, requests } = await converse((limit) => cut('and so '.repeat(limit / 2)));
    await reply;
    expect(requests).toHaveLength(1);
  });
});

describe('errors', () => {
  const gemini = (quotaId: string): ScriptedReply => {
    const details = [{ violations: [{ quotaId }] }, { retryDelay: '0.05s' }];
    const error = { code: 429, message: 'You exceeded your current quota.', status: 'RESOURCE_EXHAUSTED', details };
    return { status: 429, body: [{ error }] };
  };
  const soon = { 'retry-after': '0' };

  it.each([
    ["Gemini's limit for a minute", gemini('GenerateRequestsPerMinutePerProjectPerModel')],
    ['an error inside a 200', { headers: soon, body: { error: { code: 502, message: 'Provider returned error' } } }],
    ['an error inside a choice', { headers: soon, body: { choices: [{ message: {}, error: { code: 429 } }] } }],
  ])('waits out %s', async (_, failure) => {
    const { ask, notices } = await serve((_, index) => (index === 0 ? failure : calls('look')));
    expect((await ask()).message.toolCalls).toHaveLength(1);
    expect(notices).toEqual([expect.stringMatching(/(was busy|failed with status 502), which cost a wait/)]);
  });

  it.each([
    ['quota', gemini('GenerateRequestsPerDayPerProjectPerModel')],
    ['quota', { body: { error: { code: 402, message: 'Pay up' } } }],
    ['context-overflow', { body: { error: { code: 400, metadata: { raw: 'prompt is too long' } } } }],
  ])('reports %s at once for %j', async (kind, failure) => {
    const { ask, requests } = await serve(() => failure);
    await expect(ask()).rejects.toMatchObject({ kind });
    expect(requests).toHaveLength(1);
  });
});

it("takes an Azure deployment's address as its portal shows it", async () => {
  const path = '/openai/deployments/shop-gpt/chat/completions?api-version=2025-01-01-preview';
  const { ask, requests, origin } = await serve(
    ({ url }) => (url === path ? useResponses : responds([said('Hi')])),
    path,
  );
  expect((await ask()).message.text).toBe('Hi');
  expect(requests.map(({ url, body }) => [url, body.model])).toEqual([
    [path, 'shop-gpt'],
    ['/openai/v1/responses', 'shop-gpt'],
  ]);
  for (const { headers } of requests) expect([headers['api-key'], headers.authorization]).toEqual(['key', undefined]);
  expect(await listModels({ baseUrl: origin + path })).toEqual(['shop-gpt']);
});

describe('proxies', () => {
  /** The proxy below answers by itself, so this name is never looked up. */
  const baseUrl = 'http://model.invalid/v1';
  function setProxy(address: string): void {
    onTestFinished(() => void vi.unstubAllEnvs());
    for (const name of ['no_proxy', 'NO_PROXY']) vi.stubEnv(name, '');
    for (const name of ['http_proxy', 'https_proxy']) vi.stubEnv(name, address);
  }

  it("uses the environment's, with its password, and the editor's before that", async () => {
    const [first, second] = [await serve(() => says('First')), await serve(() => says('Second'))];
    setProxy(first.origin.replace('//', '//ada:open@'));
    expect((await first.ask(hello, first.connect({ baseUrl }))).message.text).toBe('First');
    expect(first.requests).toMatchObject([
      { url: `${baseUrl}/chat/completions`, headers: { 'proxy-authorization': `Basic ${btoa('ada:open')}` } },
    ]);
    const chosen = first.connect({ baseUrl, proxy: { url: second.origin } });
    expect((await first.ask(hello, chosen)).message.text).toBe('Second');
  });

  it('asks for a tunnel to an HTTPS server, and names a proxy that refuses but not its password', async () => {
    const { ask, connect, origin, requests } = await serve(() => says('Hi'));
    setProxy(origin.replace('//', '//ada:open@'));
    const error = await ask(hello, connect({ baseUrl: 'https://model.invalid/v1' })).catch(String);
    expect(error).toMatch(/through the proxy 127\.0\.0\.1:\d+ \(.*407/);
    expect(error).not.toContain('open');
    expect(requests).toMatchObject([{ url: 'model.invalid:443' }]);
  });

  it.each([
    ['http://localhost:11434', '', false],
    ['http://[::1]:8080', '', false],
    ['https://llm.corp.example', 'other.example, corp.example', false],
    ['https://llm.corp.example', '*.corp.example:443', false],
    ['http://10.1.2.3', '10.0.0.0/8', false],
    ['https://notcorp.example', 'corp.example,10.0.0.0/8,', true],
  ])('reaches %s, with NO_PROXY=%s, through one: %s', (server, exceptions, expected) => {
    const environment = { HTTP_PROXY: 'proxy.example:3128', NO_PROXY: exceptions };
    expect(proxyFor(new URL(server), {}, environment) !== undefined).toBe(expected);
  });
});
