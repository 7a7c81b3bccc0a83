import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { cloneExplanationSchema, clonesReportSchema } from '../../engine/reports/clones';
import { checkout, copyExample, writeFiles } from '../support/project';
import { says, startScriptedModelServer } from '../support/scripted-model-server';

const env = { ...process.env, INQUEST_MODEL: '', OPENAI_API_KEY: '', NO_COLOR: '1' };
const clones = (cwd: string, ...args: string[]) =>
  new Promise<{ status: unknown; stdout: string; stderr: string }>((resolve) => {
    const words = [join(checkout, 'dist', 'cli.js'), 'clones', ...args];
    execFile(process.execPath, words, { cwd, env }, (error, stdout, stderr) =>
      resolve({ status: error?.code ?? 0, stdout, stderr }),
    );
  });
const totals = ['billing/invoices.py:8', 'billing/quotes.py:8'];

test('labels reach an explanation, and an audit of a command beside the built-in detector', async () => {
  const cwd = copyExample('clones');
  const never = "require('readline').createInterface(process.stdin).on('line', () => console.log('{\"score\": 0.1}'));";
  writeFiles(cwd, { 'never judge.cjs': never });
  const command = ['--detector', `command:${JSON.stringify([process.execPath, 'never judge.cjs'])}`];
  await clones(cwd, 'label', ...totals, '--clone', '--difference', 'billing/invoices.py:16', '--author', 'ann');

  const explained = await clones(cwd, 'explain', ...totals, ...command, '--json');
  const { segments, ...report } = cloneExplanationSchema.parse(JSON.parse(explained.stdout));
  expect(report).toMatchObject({ clone: false, score: 0.1, labelledClone: true });
  expect(segments.filter(({ labelledBy }) => labelledBy === 'person')).toMatchObject([
    { value: -1, location: { startLine: 16 } },
  ]);

  const { status, stdout } = await clones(cwd, 'audit', '--detector', 'built-in', ...command);
  expect(status).toBe(0);
  expect(stdout).toMatch(/built-in +1 +1 +0 +0 +0 +1\.000/);
  expect(stdout).toMatch(/never judge\.cjs +1 +0 +0 +0 +1 +0\.000/);
});

test('a chat model judges the groups of a scan, after saying where the code goes', async () => {
  const server = await startScriptedModelServer(({ body }) =>
    says(JSON.stringify({ clone: JSON.stringify(body.messages).includes('fetchOrders'), confidence: 0.9 })),
  );
  onTestFinished(server.close);
  const model = ['--detector', 'model', '--model', 'scripted', '--base-url', server.baseUrl];
  const { stdout, stderr } = await clones(copyExample('clones'), ...model, '--json');
  expect(stderr).toContain('Code will be sent to scripted at 127.0.0.1');
  expect(clonesReportSchema.parse(JSON.parse(stdout))).toMatchObject({
    detector: { name: 'scripted', origin: 'model' },
    groups: [{ score: 0.9, members: [{ name: 'fetchCustomers' }, { name: 'fetchOrders' }] }],
  });
});
