import { clearTimeout, setTimeout } from 'node:timers';
import type { Recorded } from '../../../../engine/languages/recording';
import type { StepRecord } from '../../../../engine/languages/step-record';
import type { Reached } from '../../../../engine/languages/testing';
import { placesIn } from '../../../../engine/languages/typescript/testing/stack-places';
import { type Listed, type Pass, send, sleep, type Thrown } from '../channel';
import { guard } from '../guard';
import { mountCompilerDisk } from '../loading/compiler-disk';
import { showEditedData } from '../loading/edited-data';
import { hooksName } from '../loading/instrument';
import { recorderName } from '../loading/record-calls';
import { isOwnSource, shiftOf } from '../loading/sources';
import { Boundaries } from './boundaries';
import { Children } from './children';
import { Coverage, joined, Stretch } from './coverage';
import { Evaluations } from './evaluations';
import { listenForSql } from './sql';
import { Steps } from './steps';
import { describeThrown } from './thrown';
import { show, Values } from './values';
import { Warnings } from './warnings';

// Fake timers replace these.
const [clock, startTimer, stopTimer] = [process.hrtime.bigint, setTimeout, clearTimeout];
const now = () => Number(clock()) / 1e9;
const outputMark = '\0@inquest\0';
const framesKept = 100;

/** A test or a suite. */
export class Entry implements Listed {
  leftOut = false;
  mayHaveSubtests?: boolean;
  private readonly namesakes = new Map<string, number>();

  constructor(
    readonly id: string,
    readonly titles: string[] = [],
    readonly origin: Listed['origin'] = '',
  ) {}

  /** Tests are known by their whole ancestry, and namesakes in one suite by their order. */
  child(title: string, origin: Listed['origin'] = ''): Entry {
    const count = (this.namesakes.get(title) ?? 0) + 1;
    this.namesakes.set(title, count);
    const id = `${this.id}${this.titles.length > 0 ? ' > ' : '::'}${title}${count > 1 ? ` (${count})` : ''}`;
    return new Entry(id, [...this.titles, title], origin);
  }
}

/** One run of a test or a subtest. */
export class Attempt extends Stretch {
  readonly started = now();
  seconds?: number;
  /** Taken when it closes, since a runner may report on it only after others have begun. */
  recorded?: Recorded;
  steps?: StepRecord;
  inChildren: Reached[] = [];
  id = '';
  testId = '';
}

/** Watches one pass from inside the process that runs the tests. Each runner's adapter tells it what happens. */
export class Recorder {
  readonly file: Entry;
  /** The tests have been listed, or it has been said why not. */
  hasLoaded = false;
  private readonly coverage: Coverage;
  private readonly values: Values;
  private readonly boundaries = new Boundaries(() => this.pass.variations?.[this.running?.testId ?? '']);
  private readonly evaluations = new Evaluations();
  private readonly wanted?: Set<string>;
  private readonly children?: Children;
  private realm: object = globalThis;
  private steps?: Steps;
  private warnings?: Warnings;
  private stopListeningForSql?: () => void;
  private running?: Attempt;
  private timer?: NodeJS.Timeout;
  private firstStart?: number;
  private anyFailed = false;

  constructor(
    readonly pass: Pass,
    private readonly print: (text: string) => void = (text) => process.stderr.write(text),
  ) {
    this.file = new Entry(pass.label);
    this.wanted = pass.ids && new Set(pass.ids);
    this.coverage = new Coverage(pass.file, () => this.checkTime());
    this.values = new Values(pass.watch, (value) => {
      this.coverage.paused = true;
      const text = show(value);
      this.coverage.paused = false;
      return text;
    });
    showEditedData(pass);
    if (pass.record === 'coverage') this.children = new Children(pass.root);
    guard(pass);
    // The guard must see where a compiler's write really goes.
    if (pass.containment) mountCompilerDisk();
  }

  /** `realm` is the global object that the tests see. */
  install(realm: { Error: ErrorConstructor }): this {
    const { coverage, values } = this;
    const call: Values['call'] = (...args) => (coverage.paused ? undefined : values.call(...args));
    const step: Steps['step'] = (...args) => this.steps?.step(...args);
    const value = this.pass.record === 'nothing' ? undefined : { enter: coverage.enter.bind(coverage), call, step };
    this.realm = realm;
    Object.defineProperty(realm, hooksName, { value, configurable: true });
    Object.defineProperty(realm, '__inquest_evaluated__', { value: this.evaluations, configurable: true });
    if (this.pass.recording) Object.defineProperty(realm, recorderName, { value: this.boundaries, configurable: true });
    realm.Error.stackTraceLimit = Math.max(realm.Error.stackTraceLimit, framesKept);
    return this;
  }

  list(tests: Entry[]): void {
    const listed = tests.map(({ id, titles, origin, leftOut, mayHaveSubtests }) => {
      return { id, titles, origin, leftOut, mayHaveSubtests };
    });
    this.hasLoaded = true;
    send({ event: 'tests', tests: listed });
  }

  wants(test: Entry): boolean {
    const { name } = this.pass;
    const path = test.titles.join(' > ');
    if (name && (name === test.titles.join(' ') || ` > ${path}`.endsWith(` > ${name}`))) return true;
    if (name?.startsWith(`${path} > `)) return true;
    return this.wanted?.has(test.id) ?? !test.leftOut;
  }

  /** Whether no more tests should start. */
  get stopped(): boolean {
    const { budgetSeconds = Number.POSITIVE_INFINITY, stopAtFailure } = this.pass;
    return (stopAtFailure && this.anyFailed) || now() - (this.firstStart ?? now()) > budgetSeconds;
  }

  /** Starts to watch. Some runners say only later which test it is. */
  open(outer?: Attempt): Attempt {
    this.running = new Attempt(outer);
    this.coverage.current = this.running;
    this.values.countAfresh();
    this.boundaries.take();
    if (!outer) this.children?.follow(this.environments());
    if (this.pass.window && !outer) {
      this.steps = new Steps(this.pass.window, () => this.checkTime());
      this.stopListeningForSql?.();
      this.stopListeningForSql = listenForSql((text) => this.steps?.sql(text));
      this.warnings?.stop();
      this.warnings = new Warnings(this.realm);
    }
    return this.running;
  }

  begin(test: Entry, attempt = this.open(), testId = test.id): Attempt {
    const { pass } = this;
    Object.assign(attempt, { id: test.id, testId });
    const { origin } = test;
    const own = typeof origin === 'string' && placesIn(origin).find(({ file }) => isOwnSource(pass, file));
    attempt.declaration = own
      ? { file: own.file, line: own.line - shiftOf(pass, own.file) }
      : { file: pass.file, line: Number(origin) };
    this.firstStart ??= attempt.started;
    this.print(outputMark);
    send({ event: 'started', id: testId });
    stopTimer(this.timer);
    this.timer = startTimer(() => this.giveUp(String(origin)), pass.testSeconds * 1000).unref();
    return attempt;
  }

  close(attempt: Attempt): void {
    attempt.seconds ??= now() - attempt.started;
    if (this.running !== attempt) return;
    if (this.pass.record === 'boundaries') attempt.recorded = this.boundaries.take();
    if (!attempt.outer)
      attempt.inChildren = this.children?.take(this.environments(), attempt.declaration?.line ?? 0) ?? [];
    attempt.steps = this.steps?.describe(this.warnings?.all ?? []);
    this.running = attempt.outer instanceof Attempt ? attempt.outer : undefined;
    this.coverage.current = this.running ?? this.coverage.outside;
    if (!this.running) stopTimer(this.timer);
  }

  end(attempt: Attempt, outcome: 'passed' | 'skipped' | Thrown): void {
    this.close(attempt);
    const thrown = typeof outcome === 'string' ? undefined : outcome;
    const { id, testId, seconds = 0 } = attempt;
    const { record } = this.pass;
    const outside = thrown && record === 'coverage' ? this.coverage.outside.reached() : [];
    const shared = thrown?.phase === 'import' ? outside : outside.map((piece) => ({ ...piece, shared: true }));
    this.anyFailed ||= thrown !== undefined;
    send({
      event: 'result',
      thrown,
      result: {
        id,
        testId,
        seconds,
        status: typeof outcome === 'string' ? outcome : 'failed',
        tracing: 'whole',
        skipReason:
          outcome === 'skipped' ? 'it is marked to be, or the configuration or an `only` leaves it out' : undefined,
        reached: record === 'coverage' ? joined(joined(attempt.reached(), attempt.inChildren), shared) : undefined,
        calls: record === 'values' ? this.values.describe() : undefined,
        recorded: attempt.recorded,
        steps: thrown && attempt.steps,
        evaluations: outcome === 'skipped' ? undefined : this.evaluations.take(),
      },
    });
  }

  /** For a test that never started: it is skipped, or a hook before it failed. */
  report({ id }: Entry, outcome: 'skipped' | Thrown): void {
    this.end(Object.assign(new Attempt(), { id, testId: id }), outcome);
  }

  failToLoad(error: unknown): void {
    this.hasLoaded = true;
    this.report(this.file, describeThrown(error, 'import'));
  }

  private environments(): NodeJS.ProcessEnv[] {
    const { process: seen = process }: { process?: NodeJS.Process } = this.realm;
    return [...new Set([process.env, seen.env])];
  }

  private checkTime(): void {
    if (!this.running?.id || now() - this.running.started < this.pass.testSeconds) return;
    Error.stackTraceLimit = framesKept;
    this.giveUp(this.stackHere());
  }

  /** Jest maps stacks to the source only in the realm of the tests, so its adapter replaces this. */
  stackHere = (): string => new Error().stack ?? '';

  private giveUp(stack: string): void {
    if (!this.running) return;
    const message = 'still running when its time was up';
    this.end(this.running, { phase: 'call', name: 'Timeout', message, stack, assertion: false });
    send({ event: 'stuck' });
    sleep(Number.POSITIVE_INFINITY);
  }
}
