import { parentPort, SHARE_ENV, Worker, workerData } from 'node:worker_threads';
import { exitStatus } from './exit-status';

/** How long a command gets to clean up by itself. After that the reaper does it. */
const graceMilliseconds = 300;

/** Runs the command in a thread of its own, since a thread that is busy, as with a large file, hears no signal. */
export function runInThread(script: string): void {
  let isCancelled = false;
  const stop = () => {
    isCancelled = true;
    thread.postMessage('cancel');
    setTimeout(() => process.exit(exitStatus.couldNotDoIt), graceMilliseconds).unref();
  };
  process.once('exit', (status) => {
    if (isCancelled && status === exitStatus.couldNotDoIt) console.error('Cancelled.');
  });
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(name, stop);

  const argv = process.argv.slice(2);
  const thread = new Worker(script, {
    argv,
    env: SHARE_ENV,
    stdin: argv[0] === 'mcp' || /(^| )--try[ =]-( |$)/.test(argv.join(' ')),
    stdout: true,
    stderr: true,
    workerData: process.stdout.isTTY === true && process.stdout.hasColors(),
  });
  if (thread.stdin) process.stdin.pipe(thread.stdin);
  for (const name of ['stdout', 'stderr'] as const) {
    // A reader that has had enough, such as `head`, is no error.
    process[name].on('error', () => {});
    thread[name].on('data', (chunk: Buffer) => process[name].write(chunk));
  }

  let failed = false;
  thread.once('error', (error) => {
    failed = true;
    console.error('Inquest met an error of its own. Please report it, with this text:\n', error);
  });
  thread.once('exit', (status) => {
    process.exitCode = failed ? exitStatus.couldNotDoIt : status;
    if (thread.stdin) process.stdin.destroy();
  });
}

export const showsColours = (): boolean => workerData === true;

/** Aborts on Ctrl+C or a request to end, so that child processes and scratch folders go first. */
export function interruption(): AbortSignal {
  const controller = new AbortController();
  parentPort?.once('message', () => controller.abort()).unref();
  return controller.signal;
}
