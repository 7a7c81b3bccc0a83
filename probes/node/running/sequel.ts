import { types } from 'node:util';
import { accident, type Snapshot } from '../../../engine/languages/observations';
import { effectsSince } from './callbacks';
import type { Driver } from './driver';
import { wasThrownByModule } from './endings';
import type { Hooks } from './hooks';
import { unbound } from './outside/bound-functions';
import { snapshot } from './values/snapshots';
import type { World } from './values/world';

interface Step {
  work(): unknown;
  /** Milliseconds that pass afterwards. */
  wait?: number;
  /** Time also passes until its promise has settled. */
  isAwaited?: boolean;
  /** Runs whenever nothing else is ready. What it throws ends the sequel. */
  settle?(): void;
  /** What else there is to see afterwards, by name. */
  look?(): Record<string, unknown>;
}

const mostTimers = 200;
const turnsOfInterval = 3;

/** What follows the first call: further steps, the same on both sides, with what could be seen after each. */
export class Sequel {
  /** By occasion and aspect, in order. */
  readonly views: Record<string, Snapshot> = {};
  /** The last step ended in an error that the code meant. */
  hasThrown = false;
  /** The last step gave a promise. */
  hasPromised = false;
  private readonly answers: unknown[] = [];
  private unsettled = 0;

  constructor(
    private readonly world: World,
    private readonly hooks: Hooks,
    private readonly driver: Driver,
    /** The state outside the code, as it is now. */
    private readonly state: () => Snapshot,
  ) {}

  /** By where they went: the functions that were handed to the outside. Of each, only the latest that was made. */
  handedOn(): Map<string, unknown[]> {
    const latest = new Map<string, Map<unknown, unknown>>();
    for (const [name, callback] of this.driver.handedOn)
      latest.set(name, (latest.get(name) ?? new Map()).set(this.hooks.numbers.get(unbound(callback)), callback));
    return new Map([...latest].map(([name, callbacks]) => [name, [...callbacks.values()]]));
  }

  /** With invented arguments. `name` says where the function was found, and `step` which call of it this is. */
  call(name: string, callback: unknown, step: string): unknown {
    return this.driver.callBack(name, callback, step);
  }

  /** False if nothing can follow it. */
  async step(occasion: string, { work, wait = 0, isAwaited, settle, look }: Step): Promise<boolean> {
    const { world, hooks, driver } = this;
    const [eventCount, outputLength] = [world.events.length, world.output.length];
    const completed = new Set(hooks.completed);
    const errors: unknown[] = [];
    let isBroken = false;
    hooks.limits.renew();
    const perform = async (action: () => unknown) => {
      driver.guarded((error) => errors.push(error), action);
      for (let steps = -1; steps !== hooks.limits.taken && !world.ending; ) {
        await driver.drain();
        steps = hooks.limits.taken;
        driver.guarded(
          (error) => {
            isBroken = true;
            errors.push(error);
          },
          () => settle?.(),
        );
      }
    };
    this.hasPromised = false;
    await perform(() => {
      const answer = work();
      this.hasPromised = types.isPromise(answer);
      this.note(answer);
    });
    const end = world.clock.elapsed + wait;
    world.clock.renew();
    for (let count = 0; count < mostTimers && !world.ending && !isBroken; count++) {
      const timer = world.clock.next(turnsOfInterval, isAwaited && this.unsettled > 0 ? undefined : end);
      if (!timer) break;
      await perform(timer);
    }
    world.clock.elapsed = Math.max(end, world.clock.elapsed);
    if (driver.stray) errors.push(driver.stray.error);
    driver.stray = undefined;
    this.hasThrown = errors.length > 0;
    const isOwn = (error: unknown) => hooks.deliberate.has(error) || world.intended.has(error);
    const mishap = errors.find(
      (each) => !isOwn(each) && (isBroken || (each instanceof Error && !wasThrownByModule(each))),
    );
    // What it did is not compared, so its statements have yet to be reached.
    if (mishap || world.ending)
      for (const each of hooks.completed) if (!completed.has(each)) hooks.completed.delete(each);
    const failure =
      world.ending && 'reason' in world.ending ? `no end, as ${world.ending.reason}` : mishap && String(mishap);
    const seen: Record<string, Snapshot> = world.muted(() => ({
      errors: failure ? `${accident} ${world.show(failure)}` : snapshot(errors.map(String)),
      ...(!failure && {
        ...Object.fromEntries(Object.entries(look?.() ?? {}).map(([name, value]) => [name, snapshot(value)])),
        answer: snapshot(this.answers.length > 1 ? this.answers.splice(0) : this.answers.pop()),
        calls: effectsSince(world, eventCount),
        output: snapshot(world.output.slice(outputLength)),
        state: this.state(),
      }),
    }));
    for (const [aspect, value] of Object.entries(seen)) this.views[`${occasion}, ${aspect}`] = value;
    return !failure && !isBroken && !world.ending;
  }

  /** A promise's answer belongs to the step in which it settles. */
  private note(answer: unknown): void {
    if (types.isPromise(answer)) {
      this.unsettled++;
      void answer.finally(() => this.unsettled--).then((value) => this.note(value));
    } else if (answer !== undefined) this.answers.push(answer);
  }
}
