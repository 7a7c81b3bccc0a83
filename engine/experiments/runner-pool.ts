import type { Runner, Running } from '../languages/running';
import { cores } from '../process/on-all-cores';
import type { Workspace } from '../workspace/workspace';
import { KeptWarm } from './kept-warm';
import { WarmTests } from './recorded/warm-tests';

/** Starting another runner pays only if this many items still wait. */
const leastForHelper = 2;

/** Keeps runners warm between requests. Each serves one request at a time, so requests never wait for each other. */
export class RunnerPool {
  readonly tests = new WarmTests();
  /** The failing test that patches and expressions were last tried on. */
  readonly cases = new KeptWarm();
  /** The project whose failure was last explained. */
  readonly projects = new KeptWarm();
  private idle: { identity: string; runner: Runner }[] = [];
  private busy = 0;
  private closed = false;

  constructor(
    private readonly mostKept = 2,
    private readonly mostLanes = cores,
  ) {}

  /** Aborting ends the runner's processes, and rejects with the signal's reason. */
  async use<T>(
    running: Running,
    workspace: Workspace,
    signal: AbortSignal | undefined,
    work: (runner: Runner) => Promise<T>,
  ): Promise<T> {
    this.busy++;
    return this.lend(running, workspace, signal, work).finally(() => this.busy--);
  }

  /**
   * Works through the items with a runner that is in use, and has `borrow` bring in more while cores are free.
   * The results keep their order. A failure is thrown only once all have stopped.
   */
  async spread<Item, Result>(
    first: Runner,
    borrow: (work: (runner: Runner) => Promise<void>) => Promise<void>,
    items: Item[],
    work: (runner: Runner, item: Item, index: number) => Promise<Result>,
  ): Promise<Result[]> {
    const waiting = [...items.entries()];
    const results: Result[] = [];
    const failures: unknown[] = [];
    const lanes: Promise<unknown>[] = [];
    const open = (lane: Promise<void>) => lanes.push(lane.catch((error: unknown) => failures.push(error)));
    const drain = async (runner: Runner) => {
      for (let next = waiting.shift(); next && failures.length === 0; next = waiting.shift()) {
        if (waiting.length >= leastForHelper && this.busy < this.mostLanes) open(borrow(drain));
        results[next[0]] = await work(runner, next[1], next[0]);
      }
    };
    open(drain(first));
    for (const lane of lanes) await lane;
    if (failures.length > 0) throw failures[0];
    return results;
  }

  async close(): Promise<void> {
    this.closed = true;
    await Promise.all([this.shrinkTo(0), this.tests.close(), this.cases.close(), this.projects.close()]);
  }

  private async lend<T>(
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

  private async shrinkTo(count: number): Promise<void> {
    const oldest = this.idle.splice(0, Math.max(0, this.idle.length - count));
    await Promise.all(oldest.map(({ runner }) => runner.close()));
  }
}
