import { spawn, spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { doctorReportSchema } from '../../engine/reports/doctor';
import { explainReportSchema } from '../../engine/reports/explain';
import { clampProject } from '../support/explain';
import { checkout, isRunning, makeProject, pythons } from '../support/project';
import { calls, investigator, startScriptedModelServer } from '../support/scripted-model-server';

const cli = join(checkout, 'dist', 'cli.js');
const env = { ...process.env, INQUEST_MODEL: '' };
const inquest = (cwd: string, ...args: string[]) =>
  spawnSync(process.execPath, [cli, ...args, '--python', pythons.usual], { cwd, env, encoding: 'utf8' });

test.each([
  ['test_above', 1, 'failed'],
  ['test_below', 0, 'passed'],
  ['test_absent', 2, 'not-run'],
])('--json prints one report for %s, and the status is %i', (name, expected, outcome) => {
  const { status, stdout } = inquest(makeProject(clampProject), 'explain', 'test_limits.py', '--test', name, '--json');
  expect(explainReportSchema.parse(JSON.parse(stdout)).outcome).toBe(outcome);
  expect(status).toBe(expected);
});

test('people get the story, with no escape code from the test', () => {
  const noisy = clampProject['test_limits.py'].replace('== 9', '== 9, "\\x1b]0;title\\x07\\x1b[2J\\x08"');
  const { stdout } = inquest(makeProject({ ...clampProject, 'test_limits.py': noisy }), 'explain', 'test_limits.py');
  expect(stdout).toMatch(
    /1\. clamp .*What +`clamp\(value=12, low=0, high=9\)` returned `0` at line 5.*Ranking \(predicted/s,
  );
  expect(stdout).not.toMatch(/(?!\n)\p{Cc}/u);
});

test('a mistake in the arguments is status 2', () => {
  const { status, stderr } = inquest(makeProject({}), 'explain', 'test_it.py', '--seed', 'many');
  expect([status, stderr]).toEqual([2, expect.stringContaining('whole number')]);
});

test('a model named in the environment is used, and its key goes to it alone', async () => {
  const plan = {
    steps: [calls('read_source', { function: 'clamp' })],
    explanation: '`clamp` returns `low` on line 40.',
    culprits: 'clamp',
  };
  const server = await startScriptedModelServer(investigator(plan));
  const child = spawn(process.execPath, [cli, 'explain', 'test_limits.py', '--python', pythons.usual], {
    cwd: makeProject(clampProject),
    env: { ...env, INQUEST_MODEL: 'scripted', OPENAI_BASE_URL: server.baseUrl, OPENAI_API_KEY: 'sk-scripted-key' },
  });
  const [stdout, stderr] = await Promise.all(
    [child.stdout, child.stderr].map(async (stream) => (await stream.toArray()).join('')),
  );
  await server.close();
  expect(server.requests[0]?.headers.authorization).toBe('Bearer sk-scripted-key');
  expect(stderr).toMatch(/will be sent to scripted at 127\.0\.0\.1.*run 1: read_source\(clamp\)/s);
  expect(stdout).toMatch(/Model says .*! "line 40" is .*Produced by ranker and scripted/s);
  expect(`${stdout}${stderr}`).not.toContain('sk-scripted-key');
});

test.runIf(process.platform !== 'win32').each(['SIGINT', 'SIGKILL'] as const)(
  'after %s, the test process and its scratch folder go too',
  async (signal) => {
    const note =
      'import os, tempfile, time\n\ndef test_it():\n    open("log", "w").write(f"{os.getpid()} {tempfile.gettempdir()}")\n    time.sleep(600)\n';
    const cwd = makeProject({ 'test_it.py': note, log: '' });
    const child = spawn(
      process.execPath,
      [cli, 'explain', 'test_it.py', '--python', pythons.usual, '--timeout', '600'],
      { cwd, env },
    );
    const log = () => readFileSync(join(cwd, 'log'), 'utf8');
    await expect.poll(log, { timeout: 60_000 }).toContain(' ');
    const [pid, scratch = ''] = log().split(' ');
    child.kill(signal);
    await expect.poll(() => [isRunning(Number(pid)), existsSync(scratch)], { timeout: 30_000 }).toEqual([false, false]);
  },
);

test('doctor says what it found', () => {
  const { checks } = doctorReportSchema.parse(JSON.parse(inquest(makeProject({}), 'doctor', '--json').stdout));
  expect(checks).toContainEqual({ name: 'Python', status: 'found', detail: expect.stringContaining(pythons.usual) });
  expect(checks).toContainEqual(expect.objectContaining({ name: 'pytest', status: 'found' }));
});
