import type { Observation, Snapshot } from '../../../engine/languages/observations';
import type { RunPlan } from '../../../engine/languages/value-plans';
import { ReactRun } from './adapters/react/react-run';
import { Assertions } from './assertions';
import { factsOfCall } from './call-facts';
import { Caller, usesThis } from './calls';
import { Construction } from './construction';
import { detailsOf } from './details';
import { Driver, type Result } from './driver';
import { type Ending, failureEnding, limitEnding } from './endings';
import type { Hooks, Made } from './hooks';
import type { Loaded } from './load';
import { newWorld } from './new-world';
import type { Decorated } from './outside/decorate';
import { enterTimeZone, leaveTimeZone } from './outside/time-zone';
import { Names } from './scope';
import { Sequel } from './sequel';
import { ancestorsOf, declaredBy, endOf, isCall, type Node, startOf } from './source/ast';
import { ownName } from './source/names';
import { binderOf, ownerOf } from './source/program';
import { usesArguments } from './source/signatures';
import { changesOf, marksOn } from './state';
import { standInOf } from './values/invented';
import { snapshot, viewpoint } from './values/snapshots';
import { Unreal, World } from './values/world';

/** Carries out one plan, and says what was observed. */
export class Run {
  private readonly world: World;
  private readonly names: Names;
  private readonly hooks: Hooks;
  private readonly caller: Caller;
  private readonly driver: Driver;
  private readonly construction: Construction;
  private readonly react: ReactRun;
  private readonly assertions: Assertions | undefined;
  private readonly views: Record<string, Snapshot> = {};
  private called: number | undefined;

  constructor(loaded: Loaded, plan: RunPlan, isWary: boolean) {
    const world = newWorld(loaded, plan);
    this.world = world;
    this.names = new Names(world);
    this.hooks = this.names.hooks;
    this.construction = new Construction(world);
    this.caller = new Caller(world, this.names, this.construction);
    this.driver = new Driver(world, isWary, (...given) => this.caller.callBack(...given));
    this.react = new ReactRun(world, this.caller);
    const { program } = world;
    const { asserts } = program;
    const after = plan.asked?.flatMap((at) => asserts?.after[at] ?? []) ?? asserts?.after ?? [];
    this.assertions = asserts && new Assertions(world, this.names, { ...asserts, after });
    world.line = () => program.outline.statements[this.hooks.current]?.line ?? 0;
    world.textOf = (made) => {
      const node = program.outline.functionNodes[this.hooks.numbers.get(made) ?? -1];
      const isClass = node && 'kind' in node && node.kind === 'constructor';
      return node && !isClass ? program.source.text.slice(startOf(node), endOf(node)) : undefined;
    };
    world.instanceOf = (...given) => this.caller.instanceOf(...given);
    world.checkpoint = () => {
      const { hooks } = this;
      const [completed, compared, events, { output, errorOutput }] = [
        new Set(hooks.completed),
        hooks.compared.length,
        world.events.length,
        world,
      ];
      return () => {
        for (const each of hooks.completed) if (!completed.has(each)) hooks.completed.delete(each);
        hooks.compared.length = compared;
        world.events.length = events;
        Object.assign(world, { output, errorOutput });
      };
    };
    world.handOn = (callback, key) => world.isMuted || this.driver.handedOn.push([key, callback]);
    world.evaluate = (text) => this.names.evaluate(text);
    world.lookUp = (dotted) => this.names.lookUp(dotted, (name) => this.valueOf(name));
    this.names.self = () =>
      program.home && binderOf(program.home) && usesThis([program.home]) ? this.caller.selfAt(program.home) : undefined;
  }

  async observe(): Promise<Observation> {
    const { world, hooks, names, caller, driver } = this;
    [Driver.current, World.current] = [this.driver, world];
    viewpoint.fields = world.loaded.fields;
    viewpoint.view = this.construction;
    try {
      enterTimeZone(world);
      const result = await this.execute();
      const isSurveyed = world.plan.surveys && !world.ending && !result.isPending;
      const facts = isSurveyed ? await factsOfCall(result, world, caller, this.construction, driver) : undefined;
      const asserted = this.assertions?.close({ ...result, failure: result.failure ?? driver.stray });
      this.construction.adopt('result', result.value);
      const ending = this.endingOf(result);
      const details = world.plan.detailed
        ? await detailsOf(result, { world, names, caller, driver, called: this.called })
        : undefined;
      // What an error leaves behind shows in later calls too.
      const isOver = result.failure && (this.react.mounted || !hooks.deliberate.has(result.failure.error));
      const views = isOver || world.ending || !world.isCompared || this.assertions ? undefined : await this.followUp();
      if (details)
        details.injected = world.injected.filter(({ value }) => !standInOf(value)?.wasCalled).map(({ entry }) => entry);
      if (details) details.constructed = this.construction.sources;
      if (details?.state) details.state.views = views;
      return {
        ...ending,
        details,
        called: this.called,
        metMissingName: this.names.metMissingName,
        completed: [...hooks.completed].filter((each) => each >= 0).sort((a, b) => a - b),
        decided: [...hooks.completed].flatMap((each) => (each < 0 ? -1 - each : [])).sort((a, b) => a - b),
        failed: [...hooks.started].filter((each) => !hooks.completed.has(each)),
        choices: [...world.choices.values()],
        refused: world.refused,
        unobserved:
          this.react.unobserved ??
          this.decoration()?.failures.find(([key]) => key === ownName(world.program.target as Node))?.[1],
        asserted,
        facts,
        badPin: world.badPin,
      };
    } finally {
      // Whatever is still to come of this run must not go on in the next.
      world.ending ??= { reason: 'it was over', limit: 'none' };
      this.react.close();
      [Driver.current, World.current] = [undefined, undefined];
      leaveTimeZone();
      process.exitCode = undefined;
    }
  }

  private valueOf(name: string): unknown {
    const { world } = this;
    if (name === 'this') return this.caller.selfAt(world.program.target ?? world.program.fragment[0]);
    const isArgument = world.loaded.signatures[world.program.number]?.some(({ key }) => key === name);
    if (isArgument) return world.supply(name, world.slots.get(name));
    return this.names.lookUp(name);
  }

  private async execute(): Promise<Result> {
    const { world, names, hooks, caller } = this;
    const { fragment, home, target, outline } = world.program;
    const targetNumber = target && outline.functionNumbers.get(target);
    let result: Result = {};
    if (!home && world.plan.constructs && world.plan.inject && usesThis(fragment) && ownerOf(fragment[0])) {
      const unready = await this.construct(() => caller.selfAt(fragment[0]));
      if (unready) return unready;
    }
    if (!home) {
      result = await this.driver.attempt(() => {
        const given = usesArguments(fragment) ? world.supply('arguments', world.slots.get('arguments')) : [];
        const self = usesThis(fragment) && world.plan.inject ? caller.selfAt(fragment[0]) : undefined;
        return this.react.around(() => names.runFragment(self, Array.isArray(given) ? given : []));
      });
    }
    if (world.plan.constructs && targetNumber !== undefined && !this.react.mounted) {
      const ready = await this.construct(() => {
        const made = this.find(targetNumber);
        if (made) caller.prepare(targetNumber, made);
      }, targetNumber);
      if (ready) return ready;
    }
    const calls = world.plan.calls.length > 0 || targetNumber === undefined ? world.plan.calls : [targetNumber];
    for (const number of this.react.mounted ? calls.slice(0, 1) : calls) {
      let isMade = false;
      const eventCount = world.events.length;
      const next = await this.driver.attempt(() => {
        const made = this.find(number);
        if (!made) return undefined;
        [isMade, this.called] = [true, number];
        if (this.react.mounted) return this.react.mount(made, hooks);
        return this.react.around(() =>
          number === targetNumber ? this.callTarget(number, made) : caller.callOther(number, made),
        );
      });
      // In `if (error) return done(error)`, the `return` only leaves.
      const hasActed = world.events.slice(eventCount).some(({ kind }) => kind === 'call');
      if (target && number !== targetNumber && hasActed && isHandedOff(outline.functionNodes[number]))
        next.value = undefined;
      if (isMade || next.failure) result = next;
      else if (home) this.called = undefined;
    }
    return result;
  }

  private callTarget(number: number, made: Made): unknown {
    const { assertions, caller } = this;
    const call = () => caller.callTarget(number, made);
    if (assertions && this.world.isDescribed) this.construction.spell(caller.given);
    return assertions ? assertions.around(caller.self, [...caller.given.values()], call) : call();
  }

  private find(number: number): Made | undefined {
    const { home, units } = this.world.program;
    if (home) this.names.perform(home);
    // The target sees its own name directly, so nothing else would run the statements that add to it.
    for (const name of home ? declaredBy(home) : []) if (units.byName.has(name)) this.names.lookUp(name);
    return this.hooks.functions.get(number);
  }

  /** Brings the target's objects into some state. It gives a result if the target is not to be called after that. */
  private async construct(make: () => void, number?: number): Promise<Result | undefined> {
    const { world, construction } = this;
    const prepared = await this.driver.attempt(() => void make());
    if (prepared.failure) return prepared;
    const forget = world.checkpoint();
    const sequel = this.newSequel();
    const isReady = await construction.drive(sequel);
    // Callers see a private method only through the public ones.
    const self = world.supplied.get('this')?.value;
    const { target } = world.program;
    if (target && !this.assertions && construction.hides(self, ownName(target) ?? '')) {
      Object.assign(this.views, sequel.views);
      this.called = number;
      return {};
    }
    forget();
    for (const each of [this.hooks.started, this.hooks.computed]) each.clear();
    this.driver.handedOn.length = 0;
    this.hooks.limits.renew();
    for (const each of world.supplied.values()) each.first = world.muted(() => snapshot(each.value));
    const error = new Unreal('a public method could not work with the arguments that it was given');
    return isReady || !world.isCompared ? undefined : { failure: { error, line: world.line() } };
  }

  private endingOf({ value, failure = this.driver.stray, isPending }: Result): Ending {
    const { world, hooks } = this;
    const limited = limitEnding(world);
    if (limited) return limited;
    if (failure) return failureEnding(failure, world, hooks);
    if (isPending)
      return { outcome: 'timed-out', detail: 'it waits for a promise that never settles', line: world.line() };
    if (hooks.left === undefined && this.called === undefined) return { outcome: 'completed' };
    const line =
      world.program.outline.statements[(this.called === undefined ? hooks.left : hooks.lastReturn) ?? -1]?.line;
    return { outcome: 'returned', detail: world.plan.terse ? '…' : world.show(value), line };
  }

  private async followUp(): Promise<Record<string, Snapshot>> {
    const sequel = this.newSequel();
    await this.react.tour(sequel);
    await this.construction.review(sequel);
    const { target } = this.world.program;
    const marks = marksOn(target && ownName(target), this.decoration()?.marks ?? []);
    return { 'the list of decorators': marks, ...this.views, ...sequel.views };
  }

  /** That of the target's class. */
  private decoration(): Decorated | undefined {
    const { target, outline } = this.world.program;
    const owner = this.hooks.functions.get((target && outline.functionNumbers.get(target)) ?? -1)?.owner;
    return this.hooks.decorations.get(owner);
  }

  private newSequel(): Sequel {
    return new Sequel(this.world, this.hooks, this.driver, () => changesOf(this.world, this.names));
  }
}

/** It is an argument of a call whose answer is thrown away. */
function isHandedOff(node: Node | undefined): boolean {
  const [call, statement] = node ? ancestorsOf(node) : [];
  return isCall(call) && call.callee !== node && statement?.type === 'ExpressionStatement';
}
