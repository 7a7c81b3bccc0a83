import { expect, it, onTestFinished } from 'vitest';
import { suggestOracles } from '../../../../engine/features/oracles/suggest-oracles';
import { createOpenAiChat } from '../../../../engine/model/openai-chat';
import { makeProject } from '../../../support/project';
import {
  calls,
  completes,
  fails,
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

const proposes = (...texts: string[]) =>
  calls('propose_assertions', { assertions: texts.map((assertion, at) => ({ sentence: at + 1, assertion })) });
const withComment = (comment: string, head: string) =>
  source
    .replace('@throws IllegalStateException once nobody can get through', comment)
    .replace('void pass(int people)', head);

it('asks once for all the sentences of a function, and shows the members but no body', async () => {
  const text = source.replace('get through', 'get through\n * @param people at least one');
  const { report, requests } = await ask([proposes('this .isLocked()', '$people >= 1.')], text);
  expect(report.functions[0]?.oracles).toMatchObject([
    { expression: 'this.isLocked()', origin: 'model', scorer: 'scripted' },
    { expression: 'people >= 1', kind: 'pre' },
  ]);
  expect(requests).toHaveLength(1);
  expect(requests[0]?.body.messages[1]?.content).toContain('this .isLocked(): whether the bolt has been shot');
  expect(JSON.stringify(requests)).not.toContain('return true');
});

it.each([
  ['result true if $people > 0 else-opposite end', 'people > 0 ? result : !result'],
  [
    'result == false if name != null && name.length() > people',
    'name != null && name.length() > people ? !result : true',
  ],
  ["result is True if name.startsWith('Dr') or people == -1", 'name.startsWith("Dr") || people == -1 ? result : true'],
])('reads %s', async (written, expression) => {
  const text = withComment('@return true for "Dr" or -1', 'boolean pass(int people, String name)');
  expect((await ask([proposes(written)], text)).report.functions[0]?.oracles[0]?.expression).toBe(expression);
});

it('takes the answer that a sentence holds nothing', async () => {
  const { report, requests } = await ask([proposes()]);
  expect([report.functions, report.notices, requests.length]).toEqual([[], [], 1]);
});

it.each(['$people null', '$people < 7', 'this .open()', '$people < 0 and ($people > 1 or this .isLocked())'])(
  'refuses %s, says what is legal, and takes the correction',
  async (wrong) => {
    const { report, requests } = await ask([proposes(wrong), proposes('$people < 0')]);
    expect(requests[1]?.body.messages.at(-1)?.content).toMatch(/It cannot go on after .* What may stand there: \S/);
    expect(report.functions[0]?.oracles).toMatchObject([{ expression: 'people < 0', origin: 'model' }]);
    expect(report.notices).toEqual([]);
  },
);

it.each([proposes('$people null'), says('Gates are a fine thing.')])(
  'lets the built-in scorer read what it got wrong twice: %#',
  async (reply) => {
    const text = withComment('@throws IllegalStateException if people is negative', 'void pass(int people)');
    const { report, requests } = await ask([reply], text);
    expect(report.functions[0]?.oracles).toMatchObject([{ expression: 'people < 0', origin: 'predicted' }]);
    expect([requests.length, report.notices]).toEqual([2, [expect.stringContaining('built-in scorer read')]]);
  },
);

it('takes JSON from a model with no tools, and lets it correct that too', async () => {
  const writes = (assertion: string) => says(`Here: {'assertions': [{sentence: 1, assertion: '${assertion}'}]}`);
  const { report } = await ask([fails(400, 'scripted does not support tools'), writes('x'), writes('$people < 0')]);
  expect(report.functions[0]?.oracles[0]?.expression).toBe('people < 0');
});

it('does not pass for an answer when the model only thinks', async () => {
  const { report } = await ask([completes({ content: '', reasoning_content: 'Hmm' })]);
  expect(report).toMatchObject({ outcome: 'not-run', problem: { cause: expect.stringContaining('reasoning') } });
});

it('reports a model that cannot be used', async () => {
  const { report } = await ask([fails(401, 'Bad key')]);
  expect(report).toMatchObject({ outcome: 'not-run', problem: { code: 'model-failed' } });
});
