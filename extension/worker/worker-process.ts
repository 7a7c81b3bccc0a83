import { type ChildProcess, fork } from 'node:child_process';
import { tmpdir } from 'node:os';
import { cleanUpMilliseconds, type FromWorker, fromWorkerSchema, type ToWorker } from './protocol';

/**
 * One engine process. A process rather than a thread: running out of memory cannot take the other extensions with it,
 * and the probes, which exit when their parent does, go with it when it has to be killed.
 */
export class WorkerProcess {
  /** Resolves with how it ended, in a few words. */
  readonly ended: Promise<string>;
  private readonly child: ChildProcess;
  private stopped = false;

  constructor(script: string, onMessage: (message: FromWorker) => void, log: (line: string) => void) {
    // The host's own flags, such as its debugging port, must not be inherited.
    this.child = fork(script, { cwd: tmpdir(), execArgv: [], stdio: ['ignore', 'ignore', 'pipe', 'ipc'] });
    this.child.stderr?.setEncoding('utf8').on('data', (text: string) => log(text.trimEnd()));
    this.child.on('message', (raw) => {
      const message = fromWorkerSchema.safeParse(raw);
      if (message.success) return onMessage(message.data);
      log(`The engine sent a message that could not be read: ${message.error.message}`);
      void this.stop();
    });
    this.ended = new Promise((resolve) => {
      this.child.on('error', (error) => resolve(error.message));
      this.child.once('exit', (code, signal) => resolve(signal ?? `exit status ${code}`));
    });
  }

  get usable(): boolean {
    return this.child.connected && !this.stopped;
  }

  send(message: ToWorker): void {
    // A message that cannot be delivered means that the process is gone, which `ended` reports.
    this.child.send(message, () => {});
  }

  /** Lets it abort its jobs and clean up, and kills it if that takes too long. */
  async stop(): Promise<void> {
    this.stopped = true;
    if (this.child.connected) this.child.disconnect();
    const timer = setTimeout(() => this.kill(), cleanUpMilliseconds);
    await this.ended;
    clearTimeout(timer);
  }

  kill(): void {
    this.stopped = true;
    this.child.kill('SIGKILL');
  }
}
