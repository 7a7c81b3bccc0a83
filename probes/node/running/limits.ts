import { Script } from 'node:vm';
import type { World } from './values/world';

const now = performance.now.bind(performance);
const { cpuUsage, memoryUsage } = process;
const mostBytes = 1.5 * 2 ** 30;
const millisecondsBetweenChecks = 20;
/** Making the file's own values is no part of the run, and may take this many times its steps. */
const loadingAllowance = 50;
const entry = Symbol.for('inquest.entry');
const guarded = new Script(`globalThis[Symbol.for('${entry.description}')]()`);

const realSetImmediate = setImmediate;
export const nextTurn = () => new Promise((resolve) => realSetImmediate(resolve));

/** Counts a run's steps, and looks at its time and memory as it goes. */
export class Limits {
  /** In all. */
  taken = 0;
  private steps = 0;
  private lastCheck = now();
  private start: NodeJS.CpuUsage | undefined;

  constructor(private readonly world: World) {}

  step(): void {
    const { world } = this;
    if (world.ending) world.stop(world.ending);
    this.taken++;
    this.steps += world.isMuted ? 1 / loadingAllowance : 1;
    if (this.steps > world.plan.steps)
      world.stop({ reason: `it was still running after ${world.plan.steps} steps`, limit: 'steps' });
    if (now() - this.lastCheck < millisecondsBetweenChecks) return;
    this.lastCheck = now();
    this.start ??= cpuUsage();
    const { user, system } = cpuUsage(this.start);
    if (user + system > 1e6 * (world.plan.seconds + 1)) world.stop(outOfTime(world));
    if (memoryUsage.rss() > mostBytes) world.stop({ reason: 'it used more than 1.5 GB', limit: 'memory' });
  }

  /** Gives what follows a full allowance of its own. */
  renew(): void {
    this.steps = 0;
  }
}

export const outOfTime = ({ plan }: World) =>
  ({ reason: `it was still running after ${plan.seconds} s`, limit: 'time' }) as const;

/** Ends what takes no steps, such as a regular expression or a library's loop. False if the time ran out. */
export function withinSeconds(seconds: number, work: () => void): boolean {
  Reflect.set(globalThis, entry, work);
  try {
    guarded.runInThisContext({ timeout: Math.ceil(1000 * seconds) });
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException | undefined)?.code === 'ERR_SCRIPT_EXECUTION_TIMEOUT') return false;
    throw error;
  }
}
