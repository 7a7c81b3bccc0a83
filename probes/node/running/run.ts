import { types } from 'node:util';
import type { Observation, Snapshot } from '../../../engine/languages/observations';
import type { RunPlan } from '../../../engine/languages/value-plans';
import { ReactRun } from './adapters/react/react-run';
import { Callbacks, type Named, type Result } from './callbacks';
import { Caller, usesThis } from './calls';
import { Construction } from './construction';
import { type Ending, type Failure, failureEnding, limitEnding } from './endings';
import { drain, drainLater, isAsyncGenerator } from './generators';
import type { Hooks, Made } from './hooks';
import { nextTurn, outOfTime, withinSeconds } from './limits';
import type { Loaded } from './load';
import { newWorld } from './new-world';
import type { Decorated } from './outside/decorate';
import { enterTimeZone, leaveTimeZone } from './outside/time-zone';
import { Names } from './scope';
import { Sequel } from './sequel';
import { ancestorsOf, declaredBy, endOf, isCall, type Node, startOf } from './source/ast';
import { ownName } from './source/names';
import { binderOf } from './source/program';
import { usesArguments } from './source/signatures';
import { assignments, carriedBy, changesOf, leftBehind, marksOn, stateOf } from './state';
import { standInOf } from './values/invented';
import { bodies, snapshot, viewpoint } from './values/snapshots';
import { Exit, Unreal, World } from './values/world';

/** Of timers, while the code has yet to answer and once it has. An interval has only a few turns afterwards. */
const timerLimits = { waiting: { turns: 2000, each: 2000 }, afterwards: { turns: 50, each: 3 } };
/** The time on the wall that a second of the processor may take on a busy machine. */
const slack = 2;

/** Carries out one plan, and says what was observed. */
export class Run {
  static current: Run | undefined;

  private readonly world: World;
  private readonly names: Names;
  private readonly hooks: Hooks;
  private readonly caller: Caller;
  private readonly handedOn: Named[] = [];
  private readonly construction: Construction;
  private readonly react: ReactRun;
  private readonly views: Record<string, Snapshot> = {};
  private stray: Failure | undefined;
  private called: number | undefined;

  constructor(
    loaded: Loaded,
    plan: RunPlan,
    private readonly isWary: boolean,
  ) {
    const world = newWorld(loaded, plan);
    this.world = world;
    this.names = new Names(world);
    this.hooks = this.names.hooks;
    this.construction = new Construction(world);
    this.caller = new Caller(world, this.names, this.construction);
    this.react = new ReactRun(world, this.caller);
    const { program } = world;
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
    world.handOn = (callback, key) => world.isMuted || this.handedOn.push([key, callback]);
    world.evaluate = (text) => this.names.evaluate(text);
    world.lookUp = (dotted) => this.names.lookUp(dotted, (name) => this.valueOf(name));
    this.names.self = () =>
      program.home && binderOf(program.home) && usesThis([program.home]) ? this.caller.selfAt(program.home) : undefined;
  }

  /** For an error that no code was there to catch. */
  noteStray(error: unknown, isUnhandled: boolean): void {
    this.stray ??= { error, line: this.world.line(), isUnhandled };
  }

  async observe(): Promise<Observation> {
    const { world, hooks } = this;
    [Run.current, World.current] = [this, world];
    viewpoint.fields = world.loaded.fields;
    viewpoint.view = this.construction;
    try {
      enterTimeZone(world);
      const result = await this.execute();
      this.construction.adopt('result', result.value);
      const ending = this.endingOf(result);
      const details = world.plan.detailed ? await this.details(result) : undefined;
      // What an error leaves behind shows in later calls too.
      const isOver = result.failure && (this.react.mounted || !hooks.deliberate.has(result.failure.error));
      const views = isOver || world.ending ? undefined : await this.followUp();
      if (details)
        details.injected = world.injected.filter(({ value }) => !standInOf(value)?.wasCalled).map(({ entry }) => entry);
      if (details?.state) details.state.views = views;
      return {
        ...{ ...ending, details, called: this.called, metMissingName: this.names.metMissingName },
        completed: [...hooks.completed].filter((each) => each >= 0).sort((a, b) => a - b),
        decided: [...hooks.completed].flatMap((each) => (each < 0 ? -1 - each : [])).sort((a, b) => a - b),
        failed: [...hooks.started].filter((each) => !hooks.completed.has(each)),
        choices: [...world.choices.values()],
        refused: world.refused,
        unobserved:
          this.react.unobserved ??
          this.decoration()?.failures.find(([key]) => key === ownName(world.program.target as Node))?.[1],
        answers: hooks.answers,
        badPin: world.badPin,
      };
    } finally {
      // Whatever is still to come of this run must not go on in the next.
      world.ending ??= { reason: 'it was over', limit: 'none' };
      this.react.close();
      [Run.current, World.current] = [undefined, undefined];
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
    if (!home) {
      result = await this.attempt(() => {
        const given = usesArguments(fragment) ? world.supply('arguments', world.slots.get('arguments')) : [];
        const self = usesThis(fragment) && world.plan.inject ? caller.selfAt(fragment[0]) : undefined;
        return this.react.around(() => names.runFragment(self, Array.isArray(given) ? given : []));
      });
    }
    if (world.plan.constructs && targetNumber !== undefined && !this.react.mounted) {
      const ready = await this.construct(targetNumber);
      if (ready) return ready;
    }
    const calls = world.plan.calls.length > 0 || targetNumber === undefined ? world.plan.calls : [targetNumber];
    for (const number of this.react.mounted ? calls.slice(0, 1) : calls) {
      let isMade = false;
      const eventCount = world.events.length;
      const next = await this.attempt(() => {
        const made = this.find(number);
        if (!made) return undefined;
        [isMade, this.called] = [true, number];
        if (this.react.mounted) return this.react.mount(made, hooks);
        return this.react.around(() =>
          number === targetNumber ? caller.callTarget(number, made) : caller.callOther(number, made),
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

  private find(number: number): Made | undefined {
    const { home, units } = this.world.program;
    if (home) this.names.perform(home);
    // The target sees its own name directly, so nothing else would run the statements that add to it.
    for (const name of home ? declaredBy(home) : []) if (units.byName.has(name)) this.names.lookUp(name);
    return this.hooks.functions.get(number);
  }

  /** Brings the target's objects into some state. It gives a result if the target is not to be called after that. */
  private async construct(number: number): Promise<Result | undefined> {
    const { world, construction } = this;
    const prepared = await this.attempt(() => {
      const made = this.find(number);
      if (made) this.caller.prepare(number, made);
    });
    if (prepared.failure) return prepared;
    const forget = world.checkpoint();
    const sequel = this.newSequel();
    const isReady = await construction.drive(sequel);
    // Callers see a private method only through the public ones.
    const self = world.supplied.get('this')?.value;
    if (construction.hides(self, ownName(world.program.target as Node) ?? '')) {
      Object.assign(this.views, sequel.views);
      this.called = number;
      return {};
    }
    forget();
    this.handedOn.length = 0;
    this.hooks.limits.renew();
    for (const each of world.supplied.values()) each.first = world.muted(() => snapshot(each.value));
    const error = new Unreal('a public method could not work with the arguments that it was given');
    return isReady ? undefined : { failure: { error, line: world.line() } };
  }

  /** Makes a call, and sees it through: awaits it, drains it, and lets its timers run. */
  private async attempt(work: () => unknown): Promise<Result> {
    const { world } = this;
    const result: Result = {};
    const fail = (error: unknown) =>
      Object.assign(result, { failure: { error, line: world.line() }, isPending: false });
    this.guarded(fail, () => {
      const value = work();
      result.isAwaited = types.isPromise(value) || isAsyncGenerator(value);
      if (!result.isAwaited) {
        result.value = types.isGeneratorObject(value) ? drain(world, value as Generator) : value;
        return world.noteAnswer(false);
      }
      result.isPending = true;
      const settle = (answer: unknown) => {
        Object.assign(result, { value: answer, isPending: false });
        world.noteAnswer(true);
      };
      void (isAsyncGenerator(value) ? drainLater(world, value) : (value as Promise<unknown>)).then(settle, fail);
    });
    for (let turns = 0; ; turns++) {
      await this.drain();
      // Time passes for a mounted component only as its tour says.
      if (this.react.mounted) return result;
      const limits = result.isPending ? timerLimits.waiting : timerLimits.afterwards;
      if (world.ending || turns > limits.turns) return result;
      const timer = world.clock.next(limits.each);
      // A promise may be waiting for a stand-in to call back.
      const [name, callback] = (!timer && result.isPending && this.handedOn.shift()) || [];
      const action = name ? () => this.caller.callBack(name, callback) : timer;
      if (!action) return result;
      this.guarded((error) => this.noteStray(error, false), action);
    }
  }

  private async drain(): Promise<void> {
    const { backgroundWork } = this.world;
    await nextTurn();
    while (backgroundWork.length > 0) await Promise.allSettled(backgroundWork.splice(0)).then(nextTurn);
  }

  private guarded(fail: (error: unknown) => unknown, work: () => unknown): void {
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

  private endingOf({ value, failure = this.stray, isPending }: Result): Ending {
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

  private async details(result: Result): Promise<Observation['details']> {
    const { world, hooks, caller } = this;
    const { labels, target } = world.program;
    const common = {
      output: world.output,
      errorOutput: world.errorOutput,
      notices: this.names.notices,
      computed: [...hooks.computed]
        .sort(([a], [b]) => a - b)
        .map(([statement, value]) => ({ statement, name: labels.get(statement) ?? '', value })),
      injected: [],
    };
    if (!target) return { ...common, events: world.events };
    const events = [...world.events, ...assignments(world)];
    const { value: response } = result;
    if (!standInOf(response) && String(Object(response)[Symbol.toStringTag]) === 'Response')
      bodies.set(response as Response, (await this.attempt(() => (response as Response).clone().text())).value);
    const given = result.failure ? carriedBy(result.failure.error) : result.value;
    const answer = world.ending instanceof Exit ? world.ending.code : given;
    const state = stateOf(world, this.names, caller.given, answer);
    const isCallable = this.called === world.program.outline.functionNumbers.get(target);
    const call =
      isCallable && caller.call
        ? { ...caller.call, ...(result.isAwaited && caller.call.form === 'plain' && { form: 'coroutine' as const }) }
        : null;
    const callbacks = result.failure || world.ending || this.react.mounted ? {} : await this.tryCallbacks(result.value);
    const hasRunMore = Object.keys(callbacks).length > 0 && !world.ending && !world.loaded.keepsOtherState;
    const afterCallbacks = hasRunMore ? { ...leftBehind(world, this.names), assigned: assignments(world) } : undefined;
    return {
      ...common,
      events,
      call,
      compared: hooks.compared,
      constructed: this.construction.sources,
      state: { ...state, awaited: result.isAwaited === true, callbacks, afterCallbacks },
    };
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
    const { world, hooks, caller, handedOn } = this;
    return new Sequel(world, hooks, caller, {
      handedOn,
      guarded: (fail, work) => this.guarded(fail, work),
      drain: () => this.drain(),
      state: () => changesOf(world, this.names),
      takeStray: () => {
        const { stray } = this;
        this.stray = undefined;
        return stray;
      },
    });
  }

  private async tryCallbacks(value: unknown): Promise<Record<string, Snapshot>> {
    const { world, hooks, caller, handedOn } = this;
    const callbacks = new Callbacks(world, hooks, {
      ...{ handedOn, attempt: (work) => this.attempt(work) },
      callBack: (name, callback) => this.caller.callBack(name, callback),
    });
    await callbacks.tryAll(value);
    for (const [occasion, call] of world.loaded.keepsOtherState ? caller.laterCalls() : [])
      await callbacks.tryCall(occasion, call);
    return callbacks.results;
  }
}

/** It is an argument of a call whose answer is thrown away. */
function isHandedOff(node: Node | undefined): boolean {
  const [call, statement] = node ? ancestorsOf(node) : [];
  return isCall(call) && call.callee !== node && statement?.type === 'ExpressionStatement';
}
