import { expect, onTestFinished, test } from 'vitest';
import { createOpenAiChat } from '../../../../engine/model/openai-chat';
import { fails, type ScriptedReply, says, startScriptedModelServer } from '../../../support/scripted-model-server';
import { missed, warmRunning } from './running';

const { run } = warmRunning();
const puzzle = 'if size * size == 1369:\n    print("found")\n';

async function ask(code: string, reply: ScriptedReply) {
  const server = await startScriptedModelServer([reply]);
  onTestFinished(() => server.close());
  const model = createOpenAiChat({ name: 'scripted', baseUrl: server.baseUrl, apiKey: undefined });
  return { report: await run(code, { model }), requests: server.requests };
}

test("a model's values reach a line, and are told apart", async () => {
  const { report, requests } = await ask(
    puzzle,
    says('<think>[1]</think>Try:\n```json\n[{"line": 2, "values": {"size": "37"}}]\n```'),
  );
  expect(requests[0]?.body.messages[0]?.content).toContain('No run completed these lines: 2.');
  expect(report).toMatchObject({
    model: 'scripted',
    runs: [{ output: 'found\n', injected: [{ value: '37', origin: 'model' }] }],
  });
});

test('it is not asked when every line was reached', async () => {
  const { report, requests } = await ask('print(x)\n', says('[]'));
  expect([report.model, requests]).toEqual([undefined, []]);
});

test('it cannot overwrite a real value', async () => {
  const { report } = await ask('if math.pi == 3:\n    pass\n', says('[{"values": {"math.pi": "3", "math": "3"}}]'));
  expect(missed(report)).toEqual([2]);
});

test.each([
  [says('[{"values": {"size": "int(\'37\')"}}]'), 'is no literal'],
  [says('I would try 37.'), 'did not answer with a list'],
  [fails(401, 'No key.'), 'gave no values'],
])('a reply that is of no use leaves a notice: %#', async (reply, notice) => {
  const { report } = await ask(puzzle, reply);
  expect(missed(report)).toEqual([2]);
  expect(report.notices).toEqual([expect.stringContaining(notice)]);
});
