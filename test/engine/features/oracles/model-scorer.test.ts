import { expect, it, onTestFinished } from 'vitest';
import * as z from 'zod';
import { suggestOracles } from '../../../../engine/features/oracles/suggest-oracles';
import { createOpenAiChat } from '../../../../engine/model/openai-chat';
import { makeProject } from '../../../support/project';
import {
  calls,
  fails,
  type ModelRequest,
  type Script,
  says,
  startScriptedModelServer,
} from '../../../support/scripted-model-server';

const source = `
  public class Gate {
    /** @return whether the bolt has been shot */
    public boolean isLocked() { return true; }
    /** @throws IllegalStateException once nobody can get through */
    public void pass(int people) {}
  }`;

async function ask(script: Script, text = source) {
  const server = await startScriptedModelServer(script);
  onTestFinished(server.close);
  const model = createOpenAiChat({ name: 'scripted', baseUrl: server.baseUrl });
  const report = await suggestOracles(
    { cwd: makeProject({ 'Gate.java': text }), paths: ['Gate.java'], line: 5 },
    { model },
  );
  return { report, requests: server.requests };
}

const choosing = (...tokens: string[]) => tokens.map((token) => calls('choose', { token }));
const parametersSchema = z.object({ properties: z.object({ token: z.object({ enum: z.array(z.string()) }) }) });
const offered = (request?: ModelRequest) =>
  parametersSchema.parse(request?.body.tools?.[0]?.function.parameters).properties.token.enum;

it('offers the legal tokens as an enum, with the documentation of members', async () => {
  const { report, requests } = await ask(choosing('yes', 'this', '.isLocked()', 'end'));
  expect(report.functions[0]?.oracles).toMatchObject([
    { expression: 'this.isLocked()', origin: 'model', scorer: 'scripted' },
  ]);
  expect(offered(requests[1])).toEqual(expect.arrayContaining(['$people', 'this', 'no oracle']));
  expect(offered(requests[1])).not.toContain('result');
  expect(offered(requests[2])).not.toContain('null');
  expect(offered(requests[2])).not.toContain('<');
  expect(requests[2]?.body.messages.at(-1)?.content).toContain('.isLocked(): whether the bolt has been shot');
});

it('does not ask when only one token is legal', async () => {
  const text = source.replace('@throws IllegalStateException', '@return').replace('void pass', 'boolean pass');
  const tokens = ['yes', 'result', 'true', 'if', '$people', '>', '0', 'else-opposite'];
  const { report, requests } = await ask(choosing(...tokens), text);
  expect(report.functions[0]?.oracles[0]?.expression).toBe('people > 0 ? result : !result');
  expect(requests).toHaveLength(tokens.length);
});

it('asks once about a sentence that holds nothing', async () => {
  const { report, requests } = await ask(choosing('no oracle'));
  expect([report.functions, requests.length]).toEqual([[], 1]);
});

it('refuses a token that the server let through against the enum', async () => {
  const { report } = await ask(choosing('yes', '$people', 'null', 'end'));
  expect(report.functions).toEqual([]);
  expect(report.notices.join()).toContain('not legal');
});

it('lists the tokens in the prompt for a model with no tools', async () => {
  const { report } = await ask([
    fails(400, 'scripted does not support tools'),
    ...['yes', '$people', '<', '0', 'end'].map(says),
  ]);
  expect(report.functions[0]?.oracles[0]?.expression).toBe('people < 0');
});

it('reports a model that cannot be used', async () => {
  const { report } = await ask([fails(401, 'Bad key')]);
  expect(report).toMatchObject({ outcome: 'not-run', problem: { code: 'model-failed' } });
});
