import { setTimeout as sleep } from 'node:timers/promises';
import { Agent, getGlobalDispatcher, setGlobalDispatcher } from 'undici';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import type { ChatRequest } from '../../../engine/model/chat-model';
import { createOpenAiChat, listModels, type OpenAiChatOptions } from '../../../engine/model/openai-chat';
import {
  completes,
  fails,
  hangs,
  type Script,
  says,
  startScriptedModelServer,
} from '../../support/scripted-model-server';

const hello: ChatRequest = { messages: [{ role: 'user', text: 'Hello' }], tools: [], maxTokens: 50, temperature: 0 };

async function serve(script: Script, options: Partial<OpenAiChatOptions> = {}) {
  const server = await startScriptedModelServer(script, ['zeta', 'alpha']);
  onTestFinished(server.close);
  const model = createOpenAiChat({ name: 'tiny', baseUrl: server.baseUrl, ...options });
  const notices: string[] = [];
  const ask = (request = hello, signal = new AbortController().signal) =>
    model.complete(request, signal, (notice) => notices.push(notice));
  return { server, model, notices, ask };
}

describe('requests and replies', () => {
  it('gives the text and the usage', async () => {
    const { server, ask } = await serve([says('Hi')], { apiKey: 'secret' });
    expect(await ask()).toEqual({
      message: { role: 'assistant', text: 'Hi', toolCalls: [] },
      usage: { prompt: 1000, completion: 20 },
    });
    expect(server.requests[0]?.headers.authorization).toBe('Bearer secret');
    expect(server.requests[0]?.body).toEqual({
      model: 'tiny',
      messages: [{ role: 'user', content: 'Hello' }],
      stream: false,
      temperature: 0,
      max_tokens: 50,
    });
  });

  it('needs no key, and takes nothing from the environment', async () => {
    onTestFinished(() => void vi.unstubAllEnvs());
    for (const name of ['OPENAI_API_KEY', 'OPENAI_ADMIN_KEY', 'OPENAI_ORG_ID', 'OPENAI_PROJECT_ID'])
      vi.stubEnv(name, 'leak');
    vi.stubEnv('OPENAI_CUSTOM_HEADERS', 'x-extra: leak');
    const { server, ask } = await serve([says('Hi')]);
    await ask();
    expect(server.requests[0]?.headers.authorization).toBeUndefined();
    expect(JSON.stringify(server.requests[0]?.headers)).not.toContain('leak');
  });

  it('reads content given in parts, and treats a usage of zero as none', async () => {
    const parts = [{ type: 'thinking' }, { type: 'text', text: 'Hi' }];
    const { ask } = await serve([completes({ content: parts }, { prompt_tokens: 0, completion_tokens: 0 })]);
    expect(await ask()).toEqual({ message: { role: 'assistant', text: 'Hi', toolCalls: [] } });
  });

  it('sends reasoning fields and call signatures back', async () => {
    const call = { id: 'a', function: { name: 'look', arguments: { at: 1 } }, extra_content: { signature: 's' } };
    const { server, ask } = await serve([completes({ reasoning_content: 'Hmm', tool_calls: [call] }), says('Done')]);
    const { message } = await ask();
    await ask({ ...hello, messages: [...hello.messages, message, { role: 'tool', callId: 'a', text: 'Seen' }] });
    expect(server.requests[1]?.body.messages[1]).toEqual({
      role: 'assistant',
      content: '',
      reasoning_content: 'Hmm',
      tool_calls: [{ ...call, type: 'function', function: { name: 'look', arguments: '{"at":1}' } }],
    });
  });

  it('warns when the server counts far fewer tokens than were sent', async () => {
    const counted = (prompt_tokens: number) => completes({ content: 'Hi' }, { prompt_tokens, completion_tokens: 1 });
    const { notices, ask } = await serve([counted(7000), counted(2048)]);
    const long: ChatRequest = { ...hello, messages: [{ role: 'user', text: 'total = price * count\n'.repeat(1200) }] };
    await ask(long);
    expect(notices).toEqual([]);
    await ask(long);
    expect(notices).toEqual([expect.stringContaining('may have cut the prompt')]);
  });
});

describe('refused parameters', () => {
  it('drops or renames them, and remembers', async () => {
    const { server, notices, ask } = await serve(({ body }) => {
      if ('max_tokens' in body) return fails(400, "'max_tokens' is not supported. Use 'max_completion_tokens'.");
      return 'temperature' in body ? fails(400, 'Only the default is allowed.', { param: 'temperature' }) : says('Hi');
    });
    await Promise.all([ask(), ask()]);
    const before = server.requests.length;
    await ask();
    expect(server.requests).toHaveLength(before + 1);
    expect(server.requests.at(-1)?.body).toMatchObject({ max_completion_tokens: 50 });
    expect(new Set(notices).size).toBe(2);
  });

  it('gives up when the complaint outlasts the parameter', async () => {
    const { server, ask } = await serve([fails(400, 'Bad temperature')]);
    await expect(ask()).rejects.toMatchObject({ kind: 'refused' });
    expect(server.requests).toHaveLength(2);
  });
});

describe('waiting', () => {
  const limited = (wait: string) => ({ ...fails(429, 'Slow down'), headers: { 'retry-after': wait } });

  it('honours Retry-After, and says so', async () => {
    const { notices, ask } = await serve([limited('1'), says('Hi')]);
    expect((await ask()).message.text).toBe('Hi');
    expect(notices).toEqual([expect.stringContaining('was busy, which cost a wait of 1 s')]);
  });

  it('does not call a server that fails busy', async () => {
    const { notices, ask } = await serve([{ ...limited('0'), status: 500 }, says('Hi')]);
    await ask();
    expect(notices).toEqual([expect.stringContaining('failed with status 500')]);
  });

  it('can be cancelled while it waits', async () => {
    const { server, model } = await serve([limited('500')]);
    const controller = new AbortController();
    const cancel = () => setImmediate(() => controller.abort('cancelled'));
    await expect(model.complete(hello, controller.signal, cancel)).rejects.toBe('cancelled');
    expect(server.requests).toHaveLength(1);
  });

  it('does not wait beyond its deadline', async () => {
    const { ask } = await serve([limited(new Date(Date.now() + 86_400_000).toUTCString())]);
    await expect(ask()).rejects.toMatchObject({ kind: 'quota', message: expect.stringMatching(/wait of 86\d+ s/) });
  });

  it('retries a bounded number of times', async () => {
    const { server, ask } = await serve([limited('0')]);
    await expect(ask()).rejects.toMatchObject({ kind: 'quota' });
    expect(server.requests).toHaveLength(4);
  });

  it("outlasts the limit that Node's fetch puts on headers", async () => {
    const usual = getGlobalDispatcher();
    onTestFinished(() => setGlobalDispatcher(usual));
    // This stands in for Node's 300 s. The server holds its reply until a plain fetch has given up.
    setGlobalDispatcher(new Agent({ headersTimeout: 1 }));
    let plainFailure: unknown;
    const { server, ask } = await serve(async (request, index) => {
      if (index > 0) return hangs();
      const init = { method: 'POST', body: JSON.stringify(request.body) };
      plainFailure = await fetch(`${server.baseUrl}/chat/completions`, init).catch((error: unknown) => error);
      await sleep(1000);
      return says('At last');
    });
    expect((await ask()).message.text).toBe('At last');
    expect(plainFailure).toMatchObject({ cause: { code: 'UND_ERR_HEADERS_TIMEOUT' } });
  });

  it('stops at its own deadline', async () => {
    const { ask } = await serve(hangs, { timeoutSeconds: 0.2 });
    await expect(ask()).rejects.toMatchObject({ kind: 'timeout', message: expect.stringContaining('0.2 s') });
  });
});

describe('failures', () => {
  it.each([
    ['quota', fails(429, 'No credit left', { code: 'insufficient_quota' })],
    ['unauthorized', fails(401, 'Who are you?')],
    ['no-tools', { status: 400, body: { error: 'library/gemma:2b does not support tools' } }],
    ['no-tools', fails(500, 'tools param requires --jinja flag')],
    ['no-tools', fails(400, '"auto" tool choice requires --enable-auto-tool-choice')],
    ['context-overflow', fails(400, 'Too much', { code: 'context_length_exceeded' })],
    ['context-overflow', fails(400, 'request exceeds the available context size')],
    ['context-overflow', { status: 400, body: { message: 'max_tokens too large: maximum context length is 2048' } }],
    ['refused', fails(404, 'model not found')],
    ['refused', { status: 307, headers: { location: '/v1/chat/completions' }, body: '' }],
    ['refused', completes({ refusal: 'No.' })],
    ['bad-reply', { body: '<html>Sign in</html>' }],
    ['bad-reply', { body: '{"choi', headers: { 'content-type': 'application/json' } }],
    ['bad-reply', { body: { choices: [] } }],
  ])('reports %s at once for %j', async (kind, reply) => {
    const { server, ask } = await serve([reply]);
    await expect(ask()).rejects.toMatchObject({ kind });
    expect(server.requests).toHaveLength(1);
  });

  it('names a server that is not running', async () => {
    const { server, ask } = await serve([]);
    await server.close();
    const message = expect.stringMatching(/Could not reach 127\.0\.0\.1:\d+ .*ECONNREFUSED.*Start it/);
    await expect(ask()).rejects.toMatchObject({ kind: 'unreachable', message });
  });

  it('rejects a base URL that is no HTTP address', async () => {
    const { ask } = await serve([], { baseUrl: 'not an address' });
    await expect(ask()).rejects.toThrow('no HTTP address');
  });

  it.each(['hunter2-key', 'hunter2\nkey'])('keeps the key %j out of errors', async (apiKey) => {
    const { ask } = await serve([fails(401, `Wrong key ${apiKey}, that is hunter2****ey`)], { apiKey });
    await expect(ask()).rejects.toMatchObject({
      kind: 'unauthorized',
      message: expect.not.stringContaining('hunter2'),
    });
  });
});

describe('listModels', () => {
  it('gives the sorted names', async () => {
    const { server } = await serve([]);
    expect(await listModels({ baseUrl: `${server.baseUrl}/` })).toEqual(['alpha', 'zeta']);
  });

  it('points out a missing /v1', async () => {
    const { server } = await serve([]);
    await expect(listModels({ baseUrl: server.baseUrl.replace('/v1', '') })).rejects.toThrow('ends in /v1');
  });
});
