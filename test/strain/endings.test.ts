import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { EngineClient, type JobOptions } from '../../extension/worker/engine-client';
import { hasJava, looseProject } from '../support/java';
import { canWatchLeftovers, watchLeftovers, workerScript } from '../support/leftovers';
import { checkout, makeProject, pythons } from '../support/project';
import { hangs, startScriptedModelServer } from '../support/scripted-model-server';
import { smallProjects } from './small-projects';

type Options = JobOptions<unknown>;

const overrides = { python: { interpreter: pythons.bare }, budgets: { testSeconds: 600 } };
const deadlineSeconds = 170;
const until = (condition: () => unknown) => expect.poll(condition, { timeout: 120_000 }).toBeTruthy();

const failing = {
  'half.py': 'def half(n):\n    return n // 3\n',
  'test_half.py': `
    import unittest
    from half import half
    class Half(unittest.TestCase):
        def test_half(self):
            self.assertEqual(half(4), 2)
  `,
};

/** Each writes the file `started` and then waits. Python's also starts a daemon, which leaves the process group. */
const waiting = {
  'test_wait.py': `
    import subprocess, time, unittest
    class Wait(unittest.TestCase):
        def test_wait(self):
            subprocess.Popen(["sleep", "600"], start_new_session=True)
            open("started", "x").close()
            time.sleep(600)
  `,
  'wait.test.js': `
    require('node:test')('waits', async () => {
      require('node:fs').writeFileSync('started', '', { flag: 'wx' });
      await new Promise((resolve) => setTimeout(resolve, 600_000));
    });
  `,
  'WaitTest.java': `
    class WaitTest {
      @org.junit.jupiter.api.Test void waits() throws Exception {
        if (new java.io.File("started").createNewFile()) Thread.sleep(600_000);
        throw new IllegalStateException();
      }
    }
  `,
};

function startEngine() {
  const client = new EngineClient(workerScript, () => {});
  onTestFinished(() => client.stop());
  return client;
}

describe.runIf(canWatchLeftovers)('no process or temporary folder is left', () => {
  test('by cancelling at any stage, the wait for a stalled model included', async () => {
    let stop = new AbortController();
    const server = await startScriptedModelServer(() => {
      stop.abort();
      return hangs();
    });
    onTestFinished(server.close);
    const request = { cwd: makeProject(failing), file: 'test_half.py', overrides };
    const model = { kind: 'server', name: 'stalled', baseUrl: server.baseUrl } as const;
    const [watch, client] = [watchLeftovers(), startEngine()];
    for (const stage of ['Running the test', 'Running neighbouring', 'Recording', 'Trying edits', 'the model']) {
      stop = new AbortController();
      const onProgress = (message: string) => message.startsWith(stage) && stop.abort();
      const options = {
        deadlineSeconds,
        model: stage === 'the model' ? model : undefined,
        signal: stop.signal,
        onProgress,
        allowWithoutSandbox: async () => true,
      };
      expect(await client.run('explain', request, options), stage).toEqual({ kind: 'cancelled' });
      await watch.expectNone(watch.started);
    }
    expect(server.requests.length).toBeGreaterThan(0);
  });

  test('by cancelling any other question as it starts to run code, and the next is still answered', async () => {
    const [{ files, source: file, twin, line } = expect.unreachable()] = smallProjects;
    const place = { cwd: makeProject(files), overrides };
    const baseline = { kind: 'text', text: files[file]?.replace('< -1', '< 0') ?? '', label: 'the last save' } as const;
    const pair = { ...place, a: { file, line }, b: { file: twin, line } };
    const [watch, client] = [watchLeftovers(), startEngine()];
    const questions = [
      (options: Options) => client.run('run', { ...place, file }, options),
      (options: Options) => client.run('check', { ...place, paths: [file], baseline }, options),
      (options: Options) => client.run('assertions', { ...place, file, verify: true }, options),
      (options: Options) => client.run('cloneBehaviour', pair, options),
    ];
    for (const ask of questions) {
      const stop = new AbortController();
      const options = { deadlineSeconds, allowWithoutSandbox: async () => true };
      const onProgress = () => stop.abort();
      expect(await ask({ ...options, signal: stop.signal, onProgress })).toEqual({ kind: 'cancelled' });
      const next = await ask(options);
      expect(next.kind === 'done' ? next.report.problem : next).toBeUndefined();
    }
    // Until then, the engine keeps its interpreters warm.
    await client.stop();
    await watch.expectNone();
  });

  test.each(['SIGINT', 'SIGKILL'] as const)('by %s while the command waits for a stalled model', async (signal) => {
    const server = await startScriptedModelServer(hangs);
    onTestFinished(server.close);
    const [cwd, watch] = [makeProject(failing), watchLeftovers()];
    const options = ['--python', pythons.bare, '--model', 'stalled', '--base-url', server.baseUrl];
    const args = [join(checkout, 'dist', 'cli.js'), 'explain', 'test_half.py', ...options];
    const command = spawn(process.execPath, args, { cwd, stdio: 'ignore' });
    onTestFinished(() => void command.kill('SIGKILL'));
    await until(() => server.requests.length);
    command.kill(signal);
    expect(await once(command, 'exit')).toEqual(signal === 'SIGINT' ? [2, null] : [null, signal]);
    await watch.expectNone();
  });

  const files = (['test_wait.py', 'wait.test.js', 'WaitTest.java'] as const).slice(0, hasJava ? 3 : 2);
  test.each(files)('by killing the probe that runs %s, which is a crash and never a pass', async (file) => {
    const cwd = await (file.endsWith('.java') ? looseProject : makeProject)({ [file]: waiting[file] });
    const [watch, client] = [watchLeftovers(), startEngine()];
    const outcome = client.run('explain', { cwd, file, overrides }, { deadlineSeconds });
    await until(() => existsSync(join(cwd, 'started')));
    // Oldest first, so that none sees another die and ends by itself.
    for (const { pid } of watch.started().filter(({ command }) => !command.startsWith('sleep'))) {
      try {
        process.kill(pid, 'SIGKILL');
      } catch {
        // It went with its parent.
      }
    }
    expect(await outcome).toMatchObject({ report: { failure: { kind: 'crash' } } });
    await watch.expectNone(watch.started);
  });

  test.each(['window', 'engine'])('when the %s is killed', async (victim) => {
    const [cwd, watch] = [makeProject(waiting), watchLeftovers()];
    const start = { type: 'start', job: 1, name: 'explain', request: { cwd, file: 'test_wait.py', overrides } };
    const window = spawn(process.execPath, ['-', JSON.stringify(start)], { stdio: ['pipe', 'ignore', 'ignore'] });
    onTestFinished(() => void window.kill('SIGKILL'));
    const engineOfWindow = `require('node:child_process').fork(${JSON.stringify(workerScript)})`;
    window.stdin.end(`${engineOfWindow}.send(JSON.parse(process.argv[2]))`);
    await until(() => existsSync(join(cwd, 'started')));
    const engine = watch.processes().find(({ command }) => command.includes(workerScript));
    process.kill((victim === 'window' ? window.pid : engine?.pid) ?? expect.unreachable(), 'SIGKILL');
    await watch.expectNone();
  });
});
