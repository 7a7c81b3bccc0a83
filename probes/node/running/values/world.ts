import type { Choice, Observation, RunEvent, Snapshot } from '../../../../engine/languages/observations';
import type { Variant } from '../../../../engine/languages/typescript/types/shapes';
import type { RunPlan, ValuePlan } from '../../../../engine/languages/value-plans';
import type { Loaded } from '../load';
import { Clock } from '../outside/clock';
import type { Slot, Slots } from '../slots/slots';
import type { Program } from '../source/program';
import { Chooser } from './chooser';
import type { Invented, Nature } from './invented';
import { digest } from './keys';
import { readLiteral } from './literals';
import { paths } from './paths';
import { siteOf } from './sites';
import { show, snapshot } from './snapshots';
import type { Subscriptions } from './subscriptions';
import { Waits } from './waits';

type Injected = NonNullable<Observation['details']>['injected'][number];

/** Ends a run that has used up its time. Once thrown, each further statement throws it again. */
class Stopped {}
/** Ends a run whose inputs cannot exist, or that cannot show what the code does. */
export class Unreal extends Error {}
export class Exit {
  constructor(readonly code: unknown) {}
}

interface Limit {
  reason: string;
  limit: 'steps' | 'time' | 'memory' | 'none';
}

/** What builds the values and the modules of a world, which in turn ask it for their parts. */
interface Makers {
  /** With `isLazy`, an object's members are invented only as they are read. */
  value(plan: ValuePlan, key: string, slot: Slot, isLazy: boolean): unknown;
  standIn(key: string, slot: Slot, nature?: Nature): object;
  modules: {
    import(specifier: string, from?: string): unknown;
    requireFor(path: string): unknown;
    /** The real module, if it is installed and loads. */
    find(specifier: string): unknown;
  };
}

export function currentWorld(): World {
  if (!World.current) throw new Stopped();
  return World.current;
}

const mostEvents = 500;
const mostOutput = 20_000;

/** Everything that one run has made up. Each value follows from the plan and its key alone, never from the order. */
export class World {
  static current: World | undefined;

  readonly slots: Slots;
  readonly isCompared: boolean;
  readonly isDescribed: boolean;
  readonly program: Program;
  readonly make: Makers;
  readonly clock: Clock;
  readonly chooser: Chooser = new Chooser(this);
  readonly waits: Waits = new Waits(this);
  readonly loadingClock = new Clock(-1, 0);
  readonly environment = new Map<string, string | undefined>();
  readonly choices = new Map<string, Choice>();
  /** What the code asked for and was given, with how it looked at first. */
  readonly supplied = new Map<string, { value: unknown; first?: Snapshot }>();
  /** By key: every value that was built, the parts of others too. */
  readonly values = new Map<string, unknown>();
  readonly injected: { entry: Injected; value: unknown }[] = [];
  readonly watched = new Map<string, { read(): unknown; first: string }>();
  readonly events: RunEvent[] = [];
  readonly refused: string[] = [];
  /** Real promises that other threads are to settle. */
  readonly backgroundWork: unknown[] = [];
  /** The ids of the code's own timeouts. */
  readonly timers = new Set<number>();
  readonly standIns: Invented[] = [];
  /** The keys of the values that were built from a declared type as plain data. */
  readonly plainKeys = new Set<string>();
  /** Files that the run has written, and with undefined those that it has deleted. */
  readonly files = new Map<string, string | undefined>();
  /** What the plan had thrown, as opposed to accidents. */
  readonly intended = new Set<unknown>();
  /** The keys of the calls that have thrown. */
  readonly failedCalls = new Set<string>();
  badPin: Observation['badPin'];
  output = '';
  errorOutput = '';
  /** Why the run was cut short. */
  ending: Limit | Exit | undefined;
  /** What happens meanwhile, as a module loads or a value is shown, is no part of the run. */
  isMuted = false;
  isLoading = false;
  /** Its type may exclude one of the values that were built. */
  isUnsure = false;
  /** Values that the plan leaves open are drawn by chance, so that they are unlike those before. */
  isVaried = false;
  /** A handler or a later call is running, so a callback that it was given is called for its effect. */
  isHandling = false;
  /** Set where listeners and timers are compared as a state, and not as the calls that made them. */
  subscriptions: Subscriptions | undefined;
  /** By the key of a stand-in: the last thing that may have changed its answers. */
  readonly moves = new Map<string, string>();
  /** These are set by the run. */
  line: () => number = () => 0;
  evaluate: (text: string) => unknown = readLiteral;
  lookUp: (dotted: string) => unknown = () => undefined;
  textOf: (made: object) => string | undefined = () => undefined;
  /** Gives a function that forgets what has been observed since. */
  checkpoint: () => () => void = () => () => {};
  handOn: (callback: unknown, key: string) => void = () => {};
  instanceOf: (maker: unknown, key: string, slot: Slot, variant?: Variant) => unknown = () => undefined;
  private readonly counts = new Map<string, number>();
  private readonly hasPins: boolean;

  constructor(
    readonly loaded: Loaded,
    readonly plan: RunPlan,
    makersFor: (world: World) => Makers,
  ) {
    this.program = loaded.programs[plan.program] as Program;
    this.make = makersFor(this);
    this.slots = loaded.slots;
    this.isCompared = this.program.target !== undefined;
    this.isDescribed = plan.detailed && !plan.terse;
    this.clock = new Clock(plan.seed, plan.clockStep, plan.elsewhen, plan.secondsLater);
    paths.clear();
    this.hasPins = Object.keys(plan.pins).length > 0;
  }

  /** The value for something that the code asked for and lacks. */
  supply(key: string, slot: Slot, usual?: ValuePlan): unknown {
    const known = this.supplied.get(key);
    if (known) return known.value;
    const site = this.isDescribed || this.hasPins ? siteOf(this, key, slot) : undefined;
    const name =
      site && !Object.hasOwn(this.plan.pins, site.text) && Object.hasOwn(this.plan.pins, key) ? key : site?.text;
    const pin = name !== undefined && Object.hasOwn(this.plan.pins, name) ? this.plan.pins[name] : undefined;
    const report = (value: unknown, text: string) => {
      if (!site || !name || (site.discarded && !pin) || this.injected.length >= mostEvents) return;
      this.injected.push({
        value,
        entry: { key: name, identity: key, span: site.span, value: text, origin: pin?.origin ?? 'predicted' },
      });
    };
    let value: unknown;
    try {
      value = pin ? this.pinned(name ?? key, pin) : this.part(key, slot, usual, name);
    } catch (error) {
      if (!this.intended.has(error)) throw error;
      report(undefined, '<throws Error>');
      this.failedCalls.add(key);
      throw error;
    }
    this.supplied.set(key, { value, first: this.isCompared ? snapshot(value) : undefined });
    if (this.isDescribed) report(value, this.show(value));
    return value;
  }

  /** Reports a value that follows from an answer, as one that was invented. */
  note<T>(key: string, value: T): T {
    if (this.isDescribed) this.tell(key, this.show(value));
    return value;
  }

  /** Reports something that the plan decided, in words. */
  tell(key: string, text: string): void {
    const span = { startLine: this.line() || 1, endLine: this.line() || 1 };
    const entry: Injected = { key, identity: key, span, value: text, origin: 'predicted' };
    if (!this.isDescribed) return;
    const known = this.injected.find((each) => each.entry.identity === key);
    if (known) known.entry.value = text;
    else this.injected.push({ value: undefined, entry });
  }

  /** The stand-in for a module. With an `effect`, calling into it does that to the outside. */
  module(key: string, effect: RunEvent['kind'] | undefined): unknown {
    const name = `the module ${key}`;
    if (!this.values.has(name))
      this.values.set(name, this.make.standIn(key, this.slots.get(key), { isModule: true, effect }));
    return this.values.get(name);
  }

  /** One of the objects that a browser has. */
  ofPage(name: string): unknown {
    return this.supply(name, this.slots.get(name), { kind: 'object' });
  }

  /** As `supply`, and inside a promise where the code or its types expect one. */
  provide(key: string, slot: Slot): unknown {
    if (!slot.isPromised) return this.supply(key, slot);
    const promise = this.values.get(`${key} promised`) ?? this.waits.later(undefined, () => this.supply(key, slot));
    this.values.set(`${key} promised`, promise);
    return promise;
  }

  /** A value, or a part of one, which is then not reported apart. */
  part(key: string, slot: Slot, usual?: ValuePlan, text = key): unknown {
    if (this.values.has(key)) return this.values.get(key);
    const isInside = (pin: string) =>
      [key, text].some((name) => pin.startsWith(`${name}.`) || pin.startsWith(`${name}[`));
    // The user's own value for a part has to be asked for, which only a stand-in does.
    const value = this.make.value(
      this.chooser.choose(key, slot, usual),
      key,
      slot,
      this.hasPins && Object.keys(this.plan.pins).some(isInside),
    );
    this.values.set(key, value);
    return value;
  }

  /** A variable of another module, whose changes are then a part of what the run leaves behind. */
  watch(name: string, read: () => unknown): void {
    if (!this.isCompared || !this.plan.detailed || this.watched.has(name)) return;
    try {
      this.watched.set(name, { read, first: JSON.stringify(this.muted(() => snapshot(read()))) });
    } catch {
      // What looked like a declaration lies in a text or a function.
    }
  }

  noteMove(owner: string, cause: string): void {
    this.moves.set(owner, cause);
  }

  varying<T>(work: () => T): T {
    const wasVaried = this.isVaried;
    this.isVaried = true;
    try {
      return work();
    } finally {
      this.isVaried = wasVaried;
    }
  }

  chance(key: string): number {
    return digest(`${this.plan.seed} ${key}`) / 2 ** 32;
  }

  /** A key for something that gives a new value each time, such as `next()`. */
  numbered(key: string): string {
    const count = (this.counts.get(key) ?? 0) + 1;
    this.counts.set(key, count);
    return count === 1 ? key : `${key}#${count}`;
  }

  get hasRoomForEvents(): boolean {
    return this.events.length < mostEvents;
  }

  event(kind: RunEvent['kind'], target: string, given: unknown[] = []): void {
    if (!this.plan.detailed || this.isMuted || !this.hasRoomForEvents) return;
    if (kind !== 'query' && kind !== 'set' && kind !== 'yield') this.waits.noteOverlap(target);
    const text = `${target}(${this.isDescribed ? given.map((each) => this.show(each)).join(', ') : '…'})`;
    const entries = this.isCompared ? given.map((each, at): [string, Snapshot] => [String(at), snapshot(each)]) : [];
    this.events.push({ kind, target, arguments: entries, text, line: this.line() });
  }

  print(text: string, isError: boolean): void {
    if (this.isMuted || this.output.length >= mostOutput) return;
    this.output = (this.output + text).slice(0, mostOutput);
    if (isError) this.errorOutput = (this.errorOutput + text).slice(0, mostOutput);
  }

  loading<T>(work: () => T): T {
    const wasLoading = this.isLoading;
    this.isLoading = true;
    try {
      return this.muted(work);
    } finally {
      this.isLoading = wasLoading;
    }
  }

  /** What happens meanwhile is no part of what the code under test does. */
  aside<T>(work: () => T): T {
    const undo = this.checkpoint();
    try {
      return this.muted(work);
    } finally {
      undo();
    }
  }

  show(value: unknown): string {
    return this.muted(() => show(value));
  }

  muted<T>(work: () => T): T {
    const wasMuted = this.isMuted;
    this.isMuted = true;
    try {
      return work();
    } finally {
      this.isMuted = wasMuted;
    }
  }

  stop(ending: Limit | Exit): never {
    this.ending ??= ending;
    throw new Stopped();
  }

  private pinned(key: string, { text, origin }: RunPlan['pins'][string]): unknown {
    try {
      return origin === 'pinned' ? this.evaluate(text) : readLiteral(text);
    } catch (error) {
      if (!this.ending) this.badPin ??= { key, error: String(error) };
      throw error;
    }
  }
}
