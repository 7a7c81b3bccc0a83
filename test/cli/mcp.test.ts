import { existsSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { expect, onTestFinished, test } from 'vitest';
import * as z from 'zod';
import { locationSchema } from '../../engine/reports/common';
import { contributes } from '../../package.json';
import {
  checkout,
  commitAll,
  copyExample,
  isRunning,
  makeProject,
  pythons,
  snapshot,
  writeFiles,
} from '../support/project';

async function connect(root: string) {
  const args = [join(checkout, 'dist', 'cli.js'), 'mcp', '--root', root, '--python', pythons.bare];
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(new StdioClientTransport({ command: process.execPath, args }));
  onTestFinished(() => client.close());
  const call = async (name: string, input: object, options = {}) => {
    const { content, isError } = await client.callTool({ name: `inquest_${name}`, arguments: { ...input } }, options);
    return { text: content.map((part) => (part.type === 'text' ? part.text : '')).join(''), isError };
  };
  const ask = async (name: string, input: object) =>
    (await client.callTool({ name: `inquest_${name}`, arguments: { ...input } })).structuredContent;
  return { client, call, ask };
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

test('the editor and the server offer the same tools', async () => {
  const { tools } = await (await connect(makeProject({}))).client.listTools();
  expect(tools.filter(({ outputSchema }) => outputSchema)).toHaveLength(14);
  expect(tools.filter(({ annotations }) => !annotations?.readOnlyHint)).toMatchObject([
    { name: 'inquest_explain_failing_test' },
  ]);
  expect(tools).toMatchObject(
    contributes.languageModelTools.map(({ name, displayName, modelDescription, inputSchema }) => ({
      name,
      title: displayName,
      description: modelDescription,
      inputSchema,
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

test('an agent finds a failing test, looks into it and tries a patch, with structured results', async () => {
  const root = copyExample('python-unittest');
  const before = snapshot(root);
  const { call, ask } = await connect(root);
  const file = 'tests/test_slots.py';
  expect(await ask('list_failing_tests', {})).toMatchObject({ outcome: 'failed', failed: [{ file }] });
  const values = await ask('evaluate_expression', { file, at: 'planner/slots.py:16', expression: 'len(meetings)' });
  expect(values).toMatchObject({ outcome: 'evaluated', values: [{ time: 1, value: '2' }] });
  const { text } = await call('explain_failing_test', { file });
  const patch = /^--- .*?(?=^2\. |$(?!\n))/ms.exec(text)?.[0];
  expect(await ask('try_patch', { file, patch })).toMatchObject({
    outcome: 'fixes',
    comparison: { functions: [{ name: 'merge', verdict: 'changed' }] },
  });
  expect(snapshot(root)).toEqual(before);
});

test("an agent's own code, assertion and input are run, and a witness comes back as a test", async () => {
  const root = makeProject({ 'half.py': half });
  commitAll(root);
  const { call, ask } = await connect(root);
  expect((await call('run_fragment', { code: 'print(6 * 7)', language: 'python' })).text).toContain('Output: 42');
  expect((await call('run_fragment', { code: 'print(half(8))', file: 'half.py' })).text).toContain('Output: 4');
  const assertion = await ask('check_assertion', { at: 'half.py:1', expression: 'result * 2 == n' });
  expect(assertion).toMatchObject({ status: 'violated', input: 'half(1)' });
  writeFiles(root, { 'half.py': half.replace('n // 2', 'n // 2 + (n * n % 100003 == 4321 ** 2 % 100003)') });
  const inputs = ['half(4321)'];
  expect((await call('check_behaviour', { inputs })).text).toMatch(/is changed.*On your input half\(4321\)/s);
  const { text } = await call('write_witness_test', { file: 'half.py', function: 'half', inputs });
  expect(text).toMatch(/^--- \/dev\/null.*^\+.*half\(4321\).*2160/ms);
});

test('a fragment runs, a change is found and a contradiction is shown', async () => {
  const root = makeProject({ 'half.py': half });
  commitAll(root);
  const { call } = await connect(root);
  const run = await call('run_fragment', { file: join(root, 'half.py'), startLine: 9, pins: { n: '8' } });
  expect(run.text).toMatch(/1 of 1 lines.*returned 4/s);
  const checked = await call('suggest_assertions', { paths: ['half.py'], verify: true });
  expect(checked.text).toMatch(/throws ValueError if n < 0\n +VIOLATED: half\(-1\) returned -1/);
  expect((await call('check_behaviour', {})).text).toMatch(/^No file that can be checked differs/);
  writeFiles(root, { 'half.py': half.replace('n < -1', 'n < 0') });
  expect((await call('check_behaviour', {})).text).toMatch(/half at half.py:\d+ is changed.*n = -1/s);
});

test('clones are listed, and a long answer is cut short', async () => {
  const { call, ask } = await connect(copyExample('clones'));
  const groups = z.object({ groups: z.array(z.object({ members: z.array(z.object({ location: locationSchema })) })) });
  const [a, b] =
    groups
      .parse(await ask('find_clones', {}))
      .groups[0]?.members.map(({ location }) => `${location.file}:${location.startLine}`) ?? [];
  expect((await call('explain_clones', { a, b })).text).toMatch(/^Clones.*\d+ core similarity: /s);
  expect((await call('find_clones', {})).text).toMatch(/at billing\/invoices.py:\d+/);
  expect(await ask('merge_clones', { members: ['web/orders.ts:1', 'web/customers.ts:1'] })).toMatchObject({
    outcome: 'offered',
    diff: expect.stringContaining('+import'),
  });
  const many = Array.from({ length: 400 }, (_, at) => half.replace('half', `half${at}`)).join('');
  const large = await connect(makeProject({ 'a.py': many }));
  const { text } = await large.call('suggest_assertions', { paths: ['.'] });
  expect(await large.ask('suggest_assertions', { paths: ['.'] })).toMatchObject({ isCut: true });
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
      list_failing_tests: { paths: [path] },
      evaluate_expression: { file: 'a.py', at: `${path}:1`, expression: '1' },
      try_patch: { file: path, patch: 'x' },
      write_witness_test: { file: path, function: 'half' },
      check_assertion: { at: `${path}:1`, expression: 'True' },
      merge_clones: { members: ['a.py:1', `${path}:1-3`] },
      edit_twins: { at: `${path}:1` },
      explain_clones: { a: 'a.py:1', b: `${path}:1` },
    })) {
      expect(await call(name, input)).toEqual({ text: expect.stringContaining('leads out'), isError: true });
    }
  }
  const patch = '--- a/link.py\n+++ b/link.py\n@@ -1 +1 @@\n-x\n+y\n';
  expect((await call('try_patch', { file: 'a.py', patch })).text).toContain('outside the project');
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
