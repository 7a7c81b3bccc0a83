import { types } from 'node:util';
import { accident, type Snapshot } from '../../../engine/languages/observations';
import { routesOf } from './adapters/express';
import type { Driver, Named } from './driver';
import type { Hooks } from './hooks';
import { unbound } from './outside/bound-functions';
import { functionsIn } from './state';
import { snapshot } from './values/snapshots';
import type { World } from './values/world';

const mostCallbacks = 12;

/** Nothing calls the functions that were handed on or returned. They are tried last, to alter nothing observed. */
export class Callbacks {
  /** By where each function went. */
  readonly results: Record<string, Snapshot> = {};

  constructor(
    private readonly world: World,
    private readonly hooks: Hooks,
    private readonly driver: Driver,
  ) {}

  async tryAll(value: unknown): Promise<void> {
    const { world, hooks, results } = this;
    const { handedOn } = this.driver;
    const returned = this.ownIn(value, 'the returned value');
    const routes = (routesOf(value) ?? []).map(({ name, handler }): Named => [world.numbered(name), handler]);
    // Where there are more than can be tried, each run takes others.
    routes.sort(([a], [b]) => world.chance(a) - world.chance(b));
    handedOn.unshift(...returned, ...routes);
    for (let count = 0; count < mostCallbacks && !world.ending; count++) {
      const [name, callback] = handedOn.shift() ?? [];
      if (name === undefined) break;
      if (!hooks.numbers.has(unbound(callback))) continue;
      const answer = await this.observe(name, () => this.driver.callBack(name, callback), isAnswerUsed(name));
      handedOn.push(...this.ownIn(answer, `${name}()`));
    }
    // What a closure remembers, as a counter or a debounce does, shows only in later calls.
    for (const [name, callback] of returned.filter(([each]) => isAnswerUsed(each))) {
      const twice = () => {
        const answers = [1, 2].map(() => this.driver.callBack(name, callback));
        return answers.some(types.isPromise) ? Promise.all(answers).then((all) => all.at(-1)) : answers.at(-1);
      };
      if (typeof results[name] === 'object') await this.observe(`${name} (called twice more)`, twice, true);
    }
  }

  /** Only its answer counts, since sparing the calls behind it is what a cache is for. */
  async tryCall(occasion: string, call: () => unknown): Promise<void> {
    await this.observe(occasion, call, true);
    const seen = this.results[occasion];
    if (typeof seen === 'object') this.results[occasion] = seen.entries.at(-1)?.[1] ?? seen;
  }

  private ownIn(value: unknown, name: string): Named[] {
    return functionsIn(value, name).filter(([, each]) => this.isOwn(each));
  }

  /** A member that the code never names, as of an object that it returns, has no slots to give it fit arguments. */
  private isOwn(callback: unknown): boolean {
    const { program, loaded } = this.world;
    const node = program.outline.functionNodes[this.hooks.numbers.get(unbound(callback)) ?? -1];
    return node !== undefined && (node.params.length === 0 || !!loaded.slotsOf(node, program));
  }

  private async observe(name: string, work: () => unknown, isUsed: boolean): Promise<unknown> {
    const { world, hooks } = this;
    if (world.ending) return undefined;
    const [eventCount, outputLength] = [world.events.length, world.output.length];
    const completed = new Set(hooks.completed);
    hooks.limits.renew();
    const { value: answer, failure, isPending } = await this.driver.attempt(work);
    if (world.ending || isPending) return undefined;
    if (failure && !hooks.deliberate.has(failure.error) && !world.intended.has(failure.error)) {
      // Nothing that it did is compared, so its statements have yet to be reached.
      for (const each of hooks.completed) if (!completed.has(each)) hooks.completed.delete(each);
      this.results[name] ??= `${accident} ${world.show(String(failure.error))}`;
      return undefined;
    }
    const calls = effectsSince(world, eventCount);
    const entries: [string, Snapshot][] = [
      ['calls', calls],
      ['output', snapshot(world.output.slice(outputLength))],
      [
        failure ? 'error' : 'result',
        snapshot(failure ? failure.error : isUsed || calls.entries.length === 0 ? answer : undefined),
      ],
    ];
    this.results[name] ??= { type: '{}', entries };
    return answer;
  }
}

export function effectsSince({ events }: World, count: number): Exclude<Snapshot, string> {
  const effects = events.slice(count).filter(({ kind }) => kind !== 'query' && kind !== 'await');
  const entries = effects.map(({ target, arguments: given }, at): [string, Snapshot] => [
    String(at),
    { type: target, shape: 'sequence', entries: given },
  ]);
  return { type: '[]', shape: 'sequence', entries };
}

/** Whoever is handed a callback often has no use for its result. */
const isAnswerUsed = (name: string) => name.startsWith('the returned value') && !/\.on[A-Z]\w*$/.test(name);
