import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import * as z from 'zod';
import { createOpenAiChat } from '../../engine/model/openai-chat';
import { whyItFailed } from '../../engine/process/child';
import { Probe } from '../../engine/process/probe';
import { runProgram } from '../../engine/process/run-program';
import { loadGrammar } from '../../engine/syntax/grammar';
import { limits } from '../../engine/workspace/limits';
import { checkout, commitAll, makeProject, writeFiles } from '../support/project';
import { says, startScriptedModelServer } from '../support/scripted-model-server';

const flood = "const text = 'x'.repeat(1 << 20); (function more() { process.stdout.write(text, more); })();";
const flooding = { command: process.execPath, args: ['-e', flood], cwd: checkout };

function inquest(cwd: string, ...args: string[]) {
  const { status, stdout } = spawnSync(process.execPath, [join(checkout, 'dist', 'cli.js'), ...args, '--json'], {
    cwd,
  });
  return [status, JSON.parse(String(stdout)).problem];
}

test('a program that prints without end is ended, and the limit is named', async () => {
  const result = await runProgram({ ...flooding, seconds: 120 });
  expect(result.status).toBeNull();
  expect(result.stdout.length).toBeLessThanOrEqual(limits.programOutputBytes);
  expect(whyItFailed(result, 'last words')).toBe('it ended with over 32 MB of output');
});

test('so is a probe whose message has no end', async () => {
  const arrival = await new Probe(flooding, z.unknown()).next(120);
  expect(arrival).toMatchObject({ kind: 'ended', ending: { excess: 'a message of over 64 MB' } });
});

test("a model's reply that is too large is refused, and not asked for again", async () => {
  const server = await startScriptedModelServer([says('x'.repeat(limits.modelReplyBytes))]);
  onTestFinished(server.close);
  const reply = createOpenAiChat({ name: 'tiny', baseUrl: server.baseUrl }).complete(
    { messages: [{ role: 'user', text: 'Hello' }], tools: [], maxTokens: 50, temperature: 0 },
    new AbortController().signal,
    () => {},
  );
  await expect(reply).rejects.toMatchObject({ kind: 'bad-reply', message: expect.stringContaining('is over 16 MB') });
  expect(server.requests).toHaveLength(1);
});

test('a parse that takes too long is given up, and the next starts afresh', async () => {
  const grammar = await loadGrammar('python');
  const clock = vi.spyOn(process, 'cpuUsage').mockReturnValue({ user: limits.parsingSeconds * 2e6, system: 0 });
  onTestFinished(() => clock.mockRestore());
  expect(() => grammar.read('a = 1\n'.repeat(20_000), () => {})).toThrow('takes over 10 s to parse');
  clock.mockRestore();
  expect(grammar.read('b = 2\n', (root) => [root.text, root.childCount])).toEqual(['b = 2\n', 1]);
});

test.each([['check'], ['clones', '--base', 'HEAD']])('%s does not pass when git cannot list the changes', (...args) => {
  const cwd = makeProject({ 'a.py': 'def f(a):\n    return a\n' });
  commitAll(cwd);
  writeFiles(cwd, { 'a.py': 'def f(a):\n    return -a\n', '.git/index': 'damaged' });
  expect(inquest(cwd, ...args)).toMatchObject([2, { code: 'no-git' }]);
});
