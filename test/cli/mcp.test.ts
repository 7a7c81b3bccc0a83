import { existsSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { expect, onTestFinished, test } from 'vitest';
import { contributes } from '../../package.json';
import { checkout, commitAll, copyExample, isRunning, makeProject, pythons, writeFiles } from '../support/project';

async function connect(root: string) {
  const args = [join(checkout, 'dist', 'cli.js'), 'mcp', '--root', root, '--python', pythons.bare];
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(new StdioClientTransport({ command: process.execPath, args }));
  onTestFinished(() => client.close());
  const call = async (name: string, input: object, options = {}) => {
    const { content, isError } = await client.callTool({ name: `inquest_${name}`, arguments: { ...input } }, options);
    return { text: content.map((part) => (part.type === 'text' ? part.text : '')).join(''), isError };
  };
  return { client, call };
}

const half = `
  def half(n: int) -> int:
      """Halves a number.

      Raises:
          ValueError: if n is negative.
      """
      if n < -1:
          raise ValueError(n)
      return n // 2
`;

test('the editor and the server offer the same five tools', async () => {
  const { tools } = await (await connect(makeProject({}))).client.listTools();
  expect(tools).toHaveLength(5);
  expect(tools).toMatchObject(
    contributes.languageModelTools.map(({ name, displayName, modelDescription, inputSchema }) => ({
      ...{ name, title: displayName, description: modelDescription, inputSchema },
    })),
  );
});

test('a failing test is explained with its fix, and progress is told', async () => {
  const { call } = await connect(copyExample('python-unittest'));
  const steps: unknown[] = [];
  const input = { file: 'tests/test_slots.py' };
  const { text, isError } = await call('explain_failing_test', input, { onprogress: (step) => steps.push(step) });
  expect(text).toMatch(/^Outcome: failed.*1\. merge \(confirmed by experiment\) at planner\/slots.py:16.*\+.*max\(/s);
  expect([isError, text.length < 2500, steps.length > 1]).toEqual([false, true, true]);
});

test('a fragment runs, a change is found and a contradiction is shown', async () => {
  const root = makeProject({ 'half.py': half, 'A.java': 'class A {}' });
  commitAll(root);
  const { call } = await connect(root);
  const run = await call('run_fragment', { file: join(root, 'half.py'), startLine: 9, pins: { n: '8' } });
  expect(run.text).toMatch(/1 of 1 lines.*returned 4/s);
  const checked = await call('suggest_assertions', { paths: ['half.py'], verify: true });
  expect(checked.text).toMatch(/throws ValueError if n < 0\n +VIOLATED: half\(-1\) returned -1/);
  writeFiles(root, { 'A.java': 'class A { int n; }' });
  expect((await call('check_behaviour', {})).text).toMatch(/^No file that can be checked differs.*offered for Java/s);
  writeFiles(root, { 'half.py': half.replace('n < -1', 'n < 0') });
  expect((await call('check_behaviour', {})).text).toMatch(/offered for Java.*half at half.py:\d+ is changed.*n = -1/s);
});

test('clones are listed, and a long answer is cut short', async () => {
  const { call } = await connect(copyExample('clones'));
  expect((await call('find_clones', {})).text).toMatch(/at billing\/invoices.py:\d+/);
  const many = Array.from({ length: 400 }, (_, at) => half.replace('half', `half${at}`)).join('');
  const { text } = await (await connect(makeProject({ 'a.py': many }))).call('suggest_assertions', { paths: ['.'] });
  expect(text).toMatch(/\d+ more lines are left out/);
  expect(text.length).toBeLessThan(6200);
});

test('no path leads out of the root, by dots or by a link', async () => {
  const parent = makeProject({ 'secret.py': half, 'root/a.py': '' });
  symlinkSync(join(parent, 'secret.py'), join(parent, 'root', 'link.py'));
  const { call } = await connect(join(parent, 'root'));
  for (const path of ['../secret.py', join(parent, 'secret.py'), 'link.py']) {
    for (const [name, input] of Object.entries({
      explain_failing_test: { file: `${path}::test_a` },
      run_fragment: { file: path },
      check_behaviour: { paths: [path] },
      suggest_assertions: { paths: ['a.py', path] },
      find_clones: { file: path, line: 1 },
    })) {
      expect(await call(name, input)).toEqual({ text: expect.stringContaining('leads out'), isError: true });
    }
  }
  expect((await call('suggest_assertions', { paths: ['.'] })).text).not.toContain('half');
  expect(await call('find_clones', { line: 3 })).toEqual({ text: expect.stringContaining('together'), isError: true });
});

test.each(['cancelling', 'closing'])('%s ends the test that is running', async (how) => {
  const root = makeProject({
    'test_wait.py': `
      import os, pathlib, time, unittest
      class Wait(unittest.TestCase):
          def test_wait(self):
              pathlib.Path("pid").write_text(str(os.getpid()))
              time.sleep(600)
    `,
  });
  const { client, call } = await connect(root);
  const controller = new AbortController();
  const answer = call('explain_failing_test', { file: 'test_wait.py' }, { signal: controller.signal }).catch(String);
  const pid = () => Number(existsSync(join(root, 'pid')) && readFileSync(join(root, 'pid'), 'utf8'));
  await expect.poll(pid, { timeout: 60_000 }).toBeGreaterThan(0);
  if (how === 'closing') await client.close();
  else controller.abort();
  await answer;
  await expect.poll(() => isRunning(pid()), { timeout: 20_000 }).toBe(false);
});
