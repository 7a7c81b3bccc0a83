import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { build } from 'esbuild';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { type ChatModel, ModelError } from '../../../engine/model/chat-model';
import type { DoctorReport } from '../../../engine/reports/doctor';
import { EngineClient, type JobOptions } from '../../../extension/worker/engine-client';

const folder = mkdtempSync(join(tmpdir(), 'inquest-worker-'));
const script = join(folder, 'worker.cjs');
const client = new EngineClient(script, () => {});

beforeAll(async () => {
  const entryPoints = [join(import.meta.dirname, 'scripted-worker.ts')];
  await build({ entryPoints, outfile: script, bundle: true, platform: 'node' });
});
afterEach(() => client.stop());
afterAll(() => rmSync(folder, { recursive: true }));

const run = (behaviour: string, options: Partial<JobOptions<DoctorReport>> = {}, file = '') =>
  client.run('doctor', { cwd: behaviour, unsaved: { file } }, { deadlineSeconds: 120, ...options });
const done = (detail: string) => ({ kind: 'done', report: { checks: [{ detail }] } });
const stopped = (code: string, cause = '') => ({
  kind: 'stopped',
  problem: { code, cause: expect.stringContaining(cause) },
});
const editorModel = (complete: ChatModel['complete']) => ({ kind: 'editor' as const, chat: { name: 'own', complete } });

function cancelOnProgress() {
  const controller = new AbortController();
  return { signal: controller.signal, onProgress: () => controller.abort() };
}

test('progress and partial reports come before the outcome, and the process is used again', async () => {
  const heard: unknown[] = [];
  const first = await run('succeed', {
    onProgress: (message) => heard.push(message),
    onReport: ({ checks }) => heard.push(checks[0]?.detail),
  });
  expect(heard).toEqual(['Working', 'partial']);
  expect(first).toMatchObject(done('whole'));
  expect(await run('succeed')).toEqual(first);
});

test('a cancelled job ends only after it has cleaned up', async () => {
  const file = join(folder, 'cancelled');
  expect(await run('wait', cancelOnProgress(), file)).toEqual({ kind: 'cancelled' });
  expect(readFileSync(file, 'utf8')).toBe('cleaned up');
});

test('stopping the client lets running jobs clean up', async () => {
  const file = join(folder, 'stopped');
  await run('wait', { onProgress: () => void client.stop() }, file);
  expect(readFileSync(file, 'utf8')).toBe('cleaned up');
});

test('an engine that ignores Cancel is killed and replaced', async () => {
  const controller = new AbortController();
  const onProgress = () => setTimeout(() => controller.abort(), 200);
  expect(await run('spin', { signal: controller.signal, onProgress })).toEqual({ kind: 'cancelled' });
  expect(await run('succeed')).toMatchObject(done('whole'));
});

test('a cancel waits neither for a busy engine nor for its other jobs, which go on', async () => {
  const [stop, stopOther] = [new AbortController(), new AbortController()];
  let hasOtherEnded = false;
  const other = run('wait', { signal: stopOther.signal }).finally(() => {
    hasOtherEnded = true;
  });
  const onProgress = () => stop.abort();
  expect(await run('spin', { signal: stop.signal, onProgress })).toEqual({ kind: 'cancelled' });
  expect(hasOtherEnded).toBe(false);
  stopOther.abort();
  expect(await other).toEqual({ kind: 'cancelled' });
});

test('the deadline names its setting', async () => {
  expect(await run('wait', { deadlineSeconds: 0.05 })).toMatchObject({
    problem: { code: 'deadline', cure: expect.stringContaining('inquest.deadlineSeconds') },
  });
});

test('a dead engine is an outcome, and the next job gets a new one', async () => {
  expect(await run('exit')).toMatchObject(stopped('engine-died', 'exit status 7'));
  expect(await run('succeed')).toMatchObject(done('whole'));
});

test('an exception, a malformed report and a missing script are outcomes', async () => {
  expect(await run('throw')).toMatchObject(stopped('engine-error', 'It broke.'));
  const options = { deadlineSeconds: 120 };
  expect(await client.run('listModels', { baseUrl: '' }, options)).toMatchObject(
    stopped('engine-error', 'not be read'),
  );
  const broken = new EngineClient(join(folder, 'missing.cjs'), () => {});
  expect(await broken.run('doctor', { cwd: '' }, options)).toMatchObject(stopped('engine-died'));
});

test('running without a sandbox needs a yes', async () => {
  expect(await run('ask', { allowWithoutSandbox: async () => true })).toMatchObject(done('true'));
  expect(await run('ask', { allowWithoutSandbox: async () => false })).toMatchObject(done('false'));
  expect(await run('ask')).toMatchObject(done('false'));
});

test('an editor’s model answers the engine, and its errors keep their kind', async () => {
  const echo = editorModel(async ({ messages }) => ({
    message: { role: 'assistant', text: `${messages[0]?.text} Because.`, toolCalls: [] },
  }));
  expect(await run('chat', { model: echo })).toMatchObject(done('own: Why? Because.'));
  const refusing = editorModel(() => Promise.reject(new ModelError('quota', 'Used up.')));
  expect(await run('chat', { model: refusing })).toMatchObject(done('quota: Used up.'));
});

test('cancelling reaches a request to an editor’s model', async () => {
  const controller = new AbortController();
  let request: AbortSignal | undefined;
  const model = editorModel((_, signal) => {
    request = signal;
    controller.abort();
    return new Promise(() => {});
  });
  expect(await run('chat', { model, signal: controller.signal })).toEqual({ kind: 'cancelled' });
  expect(request?.aborted).toBe(true);
});
