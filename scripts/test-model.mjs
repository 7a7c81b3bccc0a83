// Tries each feature with a real model behind llama.cpp's server. See test/README.md.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, openSync } from 'node:fs';
import { createServer } from 'node:net';
import { basename, join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { copyGrammars } from './build.mjs';
import { ensureModelWeights } from './model-weights.mjs';
import { cache, ensureNodeModules, ensurePythonTools, root, run, runTool } from './setup.mjs';

const { INQUEST_TEST_GGUF, INQUEST_TEST_LLAMA_SERVER, INQUEST_TEST_THREADS = '1', INIT_CWD = '.' } = process.env;

ensureNodeModules();
copyGrammars();
const python = ensurePythonTools();
const program = INQUEST_TEST_LLAMA_SERVER ?? findServer();
const weights = INQUEST_TEST_GGUF ? resolve(INIT_CWD, INQUEST_TEST_GGUF) : ensureModelWeights();
const baseUrl = await startServer();
const options = ['--model', basename(weights, '.gguf'), '--base-url', baseUrl, '--python', python];
runTool('tsx', 'tsx', [join(root, 'bench', 'model', 'live-trial.ts'), ...options, ...process.argv.slice(2)]);
process.exit(0);

function findServer() {
  const starts = (name) => spawnSync(name, ['--version']).status === 0;
  if (starts('llama-server')) return 'llama-server';
  const prefix = join(cache, 'llama');
  const installed = join(prefix, process.platform === 'win32' ? 'Library/bin/llama-server.exe' : 'bin/llama-server');
  if (existsSync(installed)) return installed;
  if (!starts('micromamba')) {
    fail('Neither llama-server nor micromamba is on PATH. Install one, or set INQUEST_TEST_LLAMA_SERVER.');
  }
  run('micromamba', ['create', '-q', '-y', '-p', prefix, '-c', 'conda-forge', 'llama.cpp=*=cpu*']);
  return installed;
}

async function startServer() {
  const port = await freePort();
  const logFile = join(cache, 'llama-server.log');
  const log = openSync(logFile, 'w');
  const flags = `--host 127.0.0.1 --port ${port} --ctx-size 8192 --parallel 1 --jinja --offline`.split(' ');
  if (!INQUEST_TEST_GGUF) flags.push('--chat-template-file', join(root, 'bench', 'model', 'chatml-tools.jinja'));
  const server = spawn(program, ['--model', weights, '--threads', INQUEST_TEST_THREADS, ...flags], {
    stdio: ['ignore', log, log],
    env: { ...process.env, OMP_NUM_THREADS: INQUEST_TEST_THREADS, MKL_NUM_THREADS: INQUEST_TEST_THREADS },
  });
  process.on('exit', () => server.kill('SIGKILL'));
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(1));
  server.on('error', (error) =>
    fail(`Could not start ${program} (${error.message}). Check INQUEST_TEST_LLAMA_SERVER.`),
  );
  server.on('exit', () => fail(`${program} stopped. See ${logFile}.`));
  for (let seconds = 0; seconds < 600; seconds++) {
    await sleep(1000);
    const health = await fetch(`http://127.0.0.1:${port}/health`).catch(() => undefined);
    if (health?.ok) return `http://127.0.0.1:${port}/v1`;
  }
  return fail(`${program} did not load the model in ten minutes. See ${logFile}.`);
}

async function freePort() {
  const listener = createServer().listen(0, '127.0.0.1');
  await once(listener, 'listening');
  const { port } = listener.address();
  await once(listener.close(), 'close');
  return port;
}

function fail(message) {
  console.error(message);
  process.exit(1);
}
