import { types } from 'node:util';
import type { Failure } from './endings';
import { drain, drainLater, isAsyncGenerator } from './generators';
import { nextTurn, outOfTime, withinSeconds } from './limits';
import type { World } from './values/world';

/** What one call came to. */
export interface Result {
  value?: unknown;
  failure?: Failure;
  isAwaited?: boolean;
  isPending?: boolean;
}

export type Named = [name: string, callback: unknown];

/** Of timers, while the code has yet to answer and once it has. An interval has only a few turns afterwards. */
const timerLimits = { waiting: { turns: 2000, each: 2000 }, afterwards: { turns: 50, each: 3 } };
/** The time on the wall that a second of the processor may take on a busy machine. */
const slack = 2;

/** Runs the code's functions, with the promises and the timers that they set going. */
export class Driver {
  static current: Driver | undefined;

  /** The functions that the code has handed on, and that nothing has called yet. */
  readonly handedOn: Named[] = [];
  stray: Failure | undefined;

  constructor(
    private readonly world: World,
    private readonly isWary: boolean,
    /** With invented arguments. `name` says where the function went, and `step` which call of it this is. */
    readonly callBack: (name: string, callback: unknown, step?: string) => unknown,
  ) {}

  /** For an error that no code was there to catch. */
  noteStray(error: unknown, isUnhandled: boolean): void {
    this.stray ??= { error, line: this.world.line(), isUnhandled };
  }

  /** Makes a call, and sees it through: awaits it, drains it, and lets its timers run. */
  async attempt(work: () => unknown): Promise<Result> {
    const { world } = this;
    const result: Result = {};
    const fail = (error: unknown) =>
      Object.assign(result, { failure: { error, line: world.line() }, isPending: false });
    this.guarded(fail, () => {
      const value = work();
      result.isAwaited = types.isPromise(value) || isAsyncGenerator(value);
      if (!result.isAwaited) {
        result.value = types.isGeneratorObject(value) ? drain(world, value as Generator) : value;
        return world.waits.noteAnswer(false);
      }
      result.isPending = true;
      const settle = (answer: unknown) => {
        Object.assign(result, { value: answer, isPending: false });
        world.waits.noteAnswer(true);
      };
      void (isAsyncGenerator(value) ? drainLater(world, value) : (value as Promise<unknown>)).then(settle, fail);
    });
    for (let turns = 0; ; turns++) {
      await this.drain();
      // Time passes for a mounted component only as its tour says.
      if (world.subscriptions) return result;
      const limits = result.isPending ? timerLimits.waiting : timerLimits.afterwards;
      if (world.ending || turns > limits.turns) return result;
      const timer = world.clock.next(limits.each);
      // A promise may be waiting for a stand-in to call back.
      const [name, callback] = (!timer && result.isPending && this.handedOn.shift()) || [];
      const action = name ? () => this.callBack(name, callback) : timer;
      if (!action) return result;
      this.guarded((error) => this.noteStray(error, false), action);
    }
  }

  /** Lets promises and other threads get as far as they can. */
  async drain(): Promise<void> {
    const { backgroundWork } = this.world;
    await nextTurn();
    while (backgroundWork.length > 0) await Promise.allSettled(backgroundWork.splice(0)).then(nextTurn);
  }

  guarded(fail: (error: unknown) => unknown, work: () => unknown): void {
    const { world } = this;
    const perform = () => {
      try {
        if (!world.ending) work();
      } catch (error) {
        fail(error);
      }
    };
    if (!this.isWary) perform();
    if (!this.isWary || withinSeconds(slack * world.plan.seconds, perform)) return;
    Object.assign(world, { isMuted: false, isLoading: false });
    world.ending ??= outOfTime(world);
  }
}
