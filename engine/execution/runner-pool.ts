import type { Runner, Running } from '../languages/running';
import type { Workspace } from '../workspace/workspace';

/** Keeps runners warm between requests. Each serves one request at a time, so requests never wait for each other. */
export class RunnerPool {
  private idle: { identity: string; runner: Runner }[] = [];
  private closed = false;

  constructor(private readonly mostKept = 2) {}

  /** Aborting ends the runner's processes, and rejects with the signal's reason. */
  async use<T>(
    running: Running,
    workspace: Workspace,
    signal: AbortSignal | undefined,
    work: (runner: Runner) => Promise<T>,
  ): Promise<T> {
    const { identity, start } = await running.locate(workspace, signal);
    const kept = this.idle.find((each) => each.identity === identity);
    this.idle = this.idle.filter((each) => each !== kept);
    const runner = kept?.runner ?? (await start());
    const stop = () => void runner.close();
    signal?.addEventListener('abort', stop);
    try {
      signal?.throwIfAborted();
      const result = await work(runner);
      signal?.throwIfAborted();
      this.idle.push({ identity, runner });
      await this.shrinkTo(this.closed ? 0 : this.mostKept);
      return result;
    } catch (error) {
      await runner.close();
      signal?.throwIfAborted();
      throw error;
    } finally {
      signal?.removeEventListener('abort', stop);
    }
  }

  async close(): Promise<void> {
    this.closed = true;
    await this.shrinkTo(0);
  }

  private async shrinkTo(count: number): Promise<void> {
    const oldest = this.idle.splice(0, Math.max(0, this.idle.length - count));
    await Promise.all(oldest.map(({ runner }) => runner.close()));
  }
}
