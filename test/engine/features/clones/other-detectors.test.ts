import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { json } from 'node:stream/consumers';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { withDetector } from '../../../../engine/features/clones/detectors/choose-detector';
import { isRunning } from '../../../support/project';
import { fails, says, startScriptedModelServer } from '../../../support/scripted-model-server';

const pair = (first, second, path = 'a.py') => ({ a: { path, source: first }, b: { path, source: second } });
const judge = (choice, pairs, services = {}, signal = undefined) =>
  withDetector(choice, { cwd: tmpdir() }, services, (detector) => detector.judge(pairs, signal));
const near = (value) => expect.closeTo(value, 6);

describe('an outside command', () => {
  const command = (script, seconds = 30) => ({ kind: 'command', argv: [process.execPath, '-e', script], seconds });
  const onLine = (body) =>
    `const say = (x) => console.log(JSON.stringify(x)); const held = [];
     require('readline').createInterface({ input: process.stdin })
       .on('line', (line) => { const asked = JSON.parse(line); ${body} })`;

  test('may chatter, answer out of order and decline a pair', async () => {
    const notices = [];
    const script = onLine(`console.log('loading'); held.unshift(asked);
      if (held.length === 3) for (const { id, a } of held)
        say({ id, ...{ x: { score: 0.2 }, y: { clone: 1 }, z: { error: a.language } }[a.source] })`);
    const answers = await judge(command(script), [pair('x', ''), pair('y', ''), pair('z', '', 'a.mjs')], {
      onProgress: (text) => notices.push(text),
    });
    expect(answers).toEqual([{ clone: false, score: 0.2 }, { clone: true, score: 1 }, undefined]);
    expect(notices.join()).toMatch(/no answer for a pair: javascript/);
  });

  test("serves several callers from one process, which never sees the model's key and ends with the work", async () => {
    vi.stubEnv('OPENAI_API_KEY', 'not-for-commands');
    onTestFinished(() => vi.unstubAllEnvs());
    const script = onLine('say({ score: process.pid / 1e8, clone: "OPENAI_API_KEY" in process.env })');
    const [[first], [second]] = await withDetector(command(script), { cwd: tmpdir() }, {}, (detector) =>
      Promise.all([detector.judge([pair('x', 'y')]), detector.judge([pair('y', 'x')])]),
    );
    expect([first.clone, second]).toEqual([false, first]);
    expect(isRunning(Math.round(first.score * 1e8))).toBe(false);
  });

  test.each([
    [{ kind: 'command', argv: ['inquest-no-such-program'] }, /could not be started.*PATH/],
    [command('console.error("no weights"); process.exit(3)'), /status 3.*no weights/s],
    [command('setInterval(() => {}, 1000)', 0.2), /no answer within 0.2 s.*flush/],
    [command(onLine('say({ score: 7 })')), /answered {"score":7}\. score/],
    [command(onLine('say({ id: 9, score: 1 })')), /id 9, which was not waiting/],
    [command(onLine('console.log("{oops")')), /a line that is not JSON/],
  ])('says what went wrong: %#', async (choice, message) => {
    await expect(judge(choice, [pair('x', 'y')])).rejects.toThrow(message);
  });

  test('can be cancelled', async () => {
    const waiting = judge(command('setInterval(() => {}, 1000)'), [pair('x', 'y')], {}, AbortSignal.timeout(100));
    await expect(waiting).rejects.toMatchObject({ name: 'TimeoutError' });
  });
});

describe('a chat model', () => {
  async function ask(script, pairs) {
    const server = await startScriptedModelServer(script);
    onTestFinished(server.close);
    return judge({ kind: 'model', name: 'scripted' }, pairs, { endpoint: { baseUrl: server.baseUrl } });
  }

  test('is understood through reasoning and fences, reminded once, and excused a pair', async () => {
    const replies = {
      thinks: () =>
        says('<think>{"clone": true, "confidence": 1}</think>```json\n{"clone": false, "confidence": 0.9}\n```'),
      forgets: (turns) => says(turns > 2 ? '{"clone": "yes", "confidence": 80}' : 'They look alike.'),
      rambles: () => says('Hard to say.'),
      overflows: () => fails(400, 'maximum context length exceeded'),
    };
    const answers = await ask(
      ({ body: { messages } }) => replies[/```py\n(\w+)/.exec(messages[1].content)[1]](messages.length),
      Object.keys(replies).map((name) => pair(name, 'other')),
    );
    expect(answers).toEqual([{ clone: false, score: near(0.1) }, { clone: true, score: 0.8 }, undefined, undefined]);
  });

  test('that refuses gives a problem with its cure', async () => {
    await expect(ask([fails(401, 'No.')], [pair('x', 'y')])).rejects.toMatchObject({
      problem: { code: 'model-unauthorized', cure: expect.stringContaining('OPENAI_API_KEY') },
    });
  });
});

describe('embeddings', () => {
  async function ask(reply, pairs) {
    const server = createServer(async (request, response) => {
      const { status = 200, headers, body } = reply((await json(request)).input);
      response.writeHead(request.url === '/v1/embeddings' ? status : 404, {
        'content-type': 'application/json',
        ...headers,
      });
      response.end(JSON.stringify(body));
    });
    await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
    onTestFinished(() => void server.close().closeAllConnections());
    const endpoint = { baseUrl: `http://127.0.0.1:${server.address().port}/v1` };
    return judge({ kind: 'embeddings', name: 'scripted', threshold: 0.7 }, pairs, { endpoint });
  }

  test('decide by cosine, despite a busy server, a shuffled reply and a text that is too long', async () => {
    const vectors = {
      east: [2, 0],
      near: [4, 3],
      far: Buffer.from(new Float32Array([3, 4]).buffer).toString('base64'),
    };
    let requests = 0;
    const reply = (input) => {
      if (requests++ === 0) return { ...fails(429, 'Slow down'), headers: { 'retry-after': '0' } };
      if (input.includes('long')) return fails(500, 'input is too large to process');
      return { body: { data: input.map((text, index) => ({ index, embedding: vectors[text] })).reverse() } };
    };
    expect(await ask(reply, [pair('east', 'near'), pair('east', 'far'), pair('east', 'long')])).toEqual([
      { clone: true, score: near(0.5 + 0.1 / 0.6) },
      { clone: false, score: near(0.6 / 1.4) },
      undefined,
    ]);
  });

  test('that are missing give a problem', async () => {
    await expect(ask(() => ({ body: { data: [] } }), [pair('x', 'y')])).rejects.toThrow(/one embedding for each text/);
  });
});
