import type { RunEvent } from '../../../../engine/languages/observations';
import type { RunPlan, ValuePlan } from '../../../../engine/languages/value-plans';
import type { Clock } from '../outside/clock';
import { type Chooser, yes } from './chooser';

const nothing: ValuePlan = { kind: 'none' };
const slowMilliseconds = 200;

interface Waiting {
  readonly plan: RunPlan;
  readonly chooser: Chooser;
  readonly clock: Clock;
  readonly timers: Set<number>;
  readonly events: RunEvent[];
  readonly hasRoomForEvents: boolean;
  readonly subscriptions: object | undefined;
  readonly isCompared: boolean;
  readonly isLoading: boolean;
  readonly isMuted: boolean;
  line: () => number;
  chance(key: string): number;
  tell(key: string, text: string): void;
}

/** The invented calls that are under way. Where they overlap, or outlast the code, that is an event of the run. */
export class Waits {
  private readonly pending = new Set<{ target: string; isEffect: boolean }>();

  constructor(private readonly world: Waiting) {}

  underWay(): string[] {
    return [...this.pending].map(({ target }) => target).sort();
  }

  /** A promise that settles a little later on the virtual clock. With a `call`, its overlaps with others are noted. */
  later(
    call: { target: string; isEffect: boolean; key?: string } | undefined,
    produce: () => unknown,
  ): Promise<unknown> {
    if (call && !this.world.isMuted) {
      if (!call.isEffect) this.noteOverlap(call.target);
      this.pending.add(call);
    }
    const line = this.world.line();
    const delay =
      (call?.key && this.isSlow(call.key) ? slowMilliseconds : 10) +
      Math.floor(5 * this.world.chance(call?.target ?? ''));
    return new Promise((resolve, reject) => {
      this.world.clock.after(delay, () => {
        if (call) this.pending.delete(call);
        const now = this.world.line;
        this.world.line = () => line;
        try {
          resolve(produce());
        } catch (error) {
          reject(error);
        } finally {
          this.world.line = now;
        }
      });
    });
  }

  /** The code has given its answer. What is still under way was not waited for. */
  noteAnswer(wasAwaited: boolean): void {
    if (wasAwaited && [...this.world.timers].some((id) => this.world.clock.isWaiting(id)))
      this.noteTiming('(ends before a timer has fired)');
    for (const { target } of this.pending) this.noteTiming(`(ends before ${target} has settled)`);
  }

  /** So that requests which overlap settle in either order. */
  private isSlow(key: string): boolean {
    if (!this.world.isCompared || this.world.isLoading) return false;
    const subject = `the wait for ${key}`;
    const isDrawn = this.world.subscriptions || this.world.plan.prefer === 'weighted';
    const chosen = this.world.chooser.decide(subject, [nothing, yes], isDrawn ? undefined : nothing);
    if (chosen.kind !== 'none') this.world.tell(subject, `${slowMilliseconds} ms`);
    return chosen.kind !== 'none';
  }

  noteOverlap(target: string): void {
    const [other] = this.pending;
    if (other) this.noteTiming(`(${[target, other.target].sort().join(' and ')} at the same time)`);
  }

  noteTiming(text: string): void {
    if (this.world.isCompared && !this.world.subscriptions && this.world.hasRoomForEvents)
      this.world.events.push({ kind: 'await', target: text, arguments: [], text, line: this.world.line() });
  }
}
