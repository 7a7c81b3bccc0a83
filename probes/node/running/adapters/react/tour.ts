import { scenarioSteps } from '../../../../../engine/experiments/thresholds';
import type { ValuePlan } from '../../../../../engine/languages/value-plans';
import { effectsSince } from '../../callbacks';
import type { Sequel } from '../../sequel';
import { functionsIn } from '../../state';
import { standInOf } from '../../values/invented';
import type { World } from '../../values/world';
import { eventOf, fire } from './events';
import { placeholder } from './jsx';
import type { Mounted } from './mounted';
import { type Handler, shownAt } from './stage';

/** One thing that may happen to a mounted component. `step` names what is invented for it. */
interface Action {
  name: string;
  perform?(step: string): unknown;
  /** Milliseconds that pass. */
  wait?: number;
}

/** The first lets quick requests overtake slow ones, and the last outlasts a debounce or a poll. */
const waits = [30, 400, 120_000].map((wait): Action => ({ name: `${wait} ms pass`, wait }));
const longWait = 120_000;
const fillsIn = 'every field is filled in';

/** Takes a mounted component through a life that the plan decides, and looks at it after each step. */
export class Tour {
  private isFilledIn = false;

  constructor(
    private readonly world: World,
    private readonly mounted: Mounted,
    private readonly sequel: Sequel,
  ) {}

  async take(): Promise<void> {
    const { world, mounted } = this;
    world.isVaried = true;
    let goesOn = await this.perform('once mounted', {});
    for (let at = 1; at <= scenarioSteps && goesOn; at++) {
      const step = `step ${at}`;
      const action = this.choose(step);
      if (!action) continue;
      world.tell(step, action.name);
      goesOn = await this.perform(`after ${step} (${action.name})`, action, step);
    }
    if (goesOn && world.chooser.ask('the component', world.slots.get('the component'), 'stays until all has settled'))
      goesOn = await this.perform('once all has settled', { wait: longWait });
    goesOn &&= await this.perform('once unmounted', { perform: () => mounted.unmount() });
    if (goesOn) await this.perform('some time after unmounting', { wait: longWait });
  }

  private perform(occasion: string, { perform, wait }: Partial<Action>, step = ''): Promise<boolean> {
    const { world, mounted } = this;
    const look = () => ({
      [mounted.isHook ? 'result' : 'page']: mounted.view(),
      listeners: world.subscriptions?.list(),
      timers: world.clock.labels(),
      requests: world.waits.underWay(),
    });
    return this.sequel.step(occasion, {
      work: () => perform?.(step),
      wait,
      settle: () => mounted.stage.flush(),
      look,
    });
  }

  /** An action that only the other version offers does nothing here, and the two are compared all the same. */
  private choose(step: string): Action | undefined {
    const { world } = this;
    const handlers = this.handlers();
    // Most of a form's code waits for that.
    const filling = this.isFilledIn ? [] : handlers.filter(({ name }) => name === fillsIn);
    const groups = [
      filling,
      filling,
      handlers,
      handlers,
      this.changes(),
      this.callbacks(),
      world.clock.isIdle ? [] : waits,
    ].filter((each) => each.length > 0);
    const among = <T>(all: T[], what: string) => all[Math.floor(world.chance(`${step} ${what}`) * all.length)];
    const planOf = (action: Action | undefined): ValuePlan =>
      action ? { kind: 'str', value: action.name } : { kind: 'none' };
    const all = [...new Set([...groups.flat(), ...waits])];
    const chosen = world.chooser.decide(
      step,
      [undefined, ...all].map(planOf),
      planOf(among(among(groups, 'kind') ?? [], 'one')),
    );
    return chosen.kind === 'str'
      ? (all.find(({ name }) => name === chosen.value) ?? { name: chosen.value })
      : undefined;
  }

  private handlers(): Action[] {
    const { world, mounted, sequel } = this;
    const calling = ([name, callback]: [string, unknown]): Action => ({
      name: `${name} is called`,
      perform: (step) => sequel.call(name, callback, step),
    });
    // The second call comes before any render, so it sees the state that the first did.
    const callingTwice = ([name, callback]: [string, unknown]): Action => ({
      name: `${name} is called twice`,
      perform: (step) => [step, `${step}, again`].map((each) => sequel.call(name, callback, each)).at(-1),
    });
    if (mounted.isHook)
      return functionsIn(mounted.answer, 'result').flatMap((each) => [calling(each), callingTwice(each)]);
    const single = mounted.stage.handlers().flatMap((handler): Action[] => {
      const { name, node, prop } = handler;
      const value = shownAt(node).props[prop];
      if (node.tag === placeholder) return functionsIn(value, name).map(calling);
      const perform = (step: string) => fire(world, handler, step);
      return typeof value === 'function' ? [{ name, perform }] : [];
    });
    return this.fields().length > 1 ? [...single, { name: fillsIn, perform: (step) => this.fillIn(step) }] : single;
  }

  private fields(): Handler[] {
    return this.mounted.stage.handlers().filter(({ prop, node }) => prop === 'onChange' && node.tag !== placeholder);
  }

  private fillIn(step: string): void {
    this.isFilledIn = true;
    for (let at = 0; at < this.fields().length; at++) {
      fire(this.world, this.fields()[at] as Handler, `${step}, field ${at + 1}`);
      this.mounted.stage.flush();
    }
  }

  private changes(): Action[] {
    const { world, mounted } = this;
    const changes = mounted.inputs().map(({ name, change }) => ({
      name: `${name} changes`,
      perform(step: string) {
        const value = change(`${name}<at ${step}>`);
        if (!standInOf(value)) world.tell(`${step}: ${name}`, world.show(value));
        mounted.render();
      },
    }));
    return [...changes, { name: 'it renders again', perform: () => mounted.render() }];
  }

  /** What the outside may do with the functions that it was handed. */
  private callbacks(): Action[] {
    const { world, sequel } = this;
    const heard = (world.subscriptions?.channels() ?? []).map(({ name, owner, isOfEvents, listeners }) => ({
      name: `${name} fires`,
      perform(step: string) {
        world.noteMove(owner, step);
        world.subscriptions?.lastHeard.set(owner, step);
        const call = (each: unknown) =>
          isOfEvents
            ? Reflect.apply(each as () => unknown, undefined, [eventOf(world, step)])
            : sequel.call(name, each, step);
        listeners.forEach(call);
      },
    }));
    const handed = [...sequel.handedOn()].map(([name, callbacks]) => ({
      name: `${name} is called`,
      perform(step: string) {
        const count = world.events.length;
        const answers = callbacks.map((each) => sequel.call(name, each, step));
        // One that acts is seldom there for its answer.
        return effectsSince(world, count).entries.length > 0 ? undefined : answers.filter((each) => each !== undefined);
      },
    }));
    return [...heard, ...handed];
  }
}
