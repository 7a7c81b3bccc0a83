import * as z from 'zod';
import { endedWith } from '../process/child';
import type { Arrival, Probe } from '../process/probe';
import type { Recording } from './recording';
import {
  type RunOptions,
  type TestFailure,
  type TestInfo,
  type TestResult,
  type TestSession,
  type Trial,
  testInfoSchema,
  testResultSchema,
  trialSchema,
} from './testing';

/** What a probe that runs tests says, in any language. */
export const testEventSchema = z.discriminatedUnion('event', [
  z.object({
    event: z.literal('hello'),
    version: z.string(),
    hasPytest: z.boolean().optional(),
    framework: z.string().optional(),
  }),
  /** The runner is setting up, which may take far longer than a test. */
  z.object({ event: z.literal('preparing') }),
  z.object({
    event: z.literal('tests'),
    framework: z.string(),
    tests: z.array(testInfoSchema),
    installedCopies: z.array(z.string()),
  }),
  z.object({ event: z.literal('started'), id: z.string() }),
  z.object({ event: z.literal('result'), result: testResultSchema }),
  z.object({ event: z.literal('finished') }),
  z.object({ event: z.literal('done'), loaded: z.array(z.string()), refused: z.array(z.string()) }),
  z.object({ event: z.literal('renewed'), isRenewed: z.boolean() }),
  z.object({ event: z.literal('trial'), trial: trialSchema }),
]);
type TestEvent = z.infer<typeof testEventSchema>;

interface RuntimeHooks {
  /** Reads the last words of a runtime that died. */
  parseDump(output: string): { timedOut: boolean; stack: TestFailure['stack'] };
  afterClose?(): Promise<void>;
}

/** The probe stops a hanging test itself. Ours is the limit for when it cannot, and covers a test's three phases. */
const backstopSeconds = (limit: number) => 3 * limit + 15;
const preparingSeconds = 900;

export class ProbeSession implements TestSession {
  tests: TestInfo[] = [];
  loadResults: TestResult[] = [];
  notes: string[] = [];
  loaded = new Set<string>();
  refused: string[] = [];
  private isCopy = false;

  constructor(
    private readonly probe: Probe<TestEvent>,
    readonly environment: TestSession['environment'],
    private readonly hooks: RuntimeHooks,
  ) {}

  /** False if the runner gave up without blaming a file. */
  async load(seconds: number): Promise<boolean> {
    const { results, finished } = await this.readResults('import', backstopSeconds(seconds));
    // A runner that merely returns early has refused its configuration, and has printed why.
    const gaveUp = !finished && results.at(-1)?.failure?.message.endsWith('status 0');
    this.loadResults = gaveUp ? [] : results.filter(({ status }) => status !== 'passed');
    return finished || this.loadResults.length > 0;
  }

  get filesRead(): string[] {
    return this.probe.filesRead;
  }

  output(): string {
    return this.probe.output;
  }

  async run(ids: string[], options: RunOptions, onResult?: (result: TestResult) => void): Promise<TestResult[]> {
    this.probe.send({ command: 'run', ids, ...options });
    const limit = Math.max(options.testSeconds, options.budgetSeconds ?? 0);
    return (await this.readResults('call', backstopSeconds(limit), onResult)).results;
  }

  async runInCopy(ids: string[], options: RunOptions): Promise<TestResult[]> {
    this.probe.send({ command: 'run-in-copy', ids, ...options });
    return (await this.readResults('call', backstopSeconds(options.testSeconds))).results;
  }

  async trial(ids: string[], overlay: ReadonlyMap<string, string>, seconds: number): Promise<Trial> {
    this.probe.send({ command: 'trial', ids, overlay: Object.fromEntries(overlay), seconds });
    const arrival = await this.probe.next(backstopSeconds(seconds));
    if (arrival.kind !== 'message' || arrival.message.event !== 'trial') return { status: 'unsupported' };
    const { trial } = arrival.message;
    if (trial.status === 'ran' && trial.refused) this.refused = trial.refused;
    return trial;
  }

  async renew(overlay: ReadonlyMap<string, string>, recording: Recording): Promise<boolean> {
    // A copy of the loaded process does the runs, and has to end before the original can read again.
    const leaving = this.isCopy ? [{ command: 'leave' }] : [];
    for (const request of [...leaving, { command: 'renew', text: overlay.get(recording.file), recording }]) {
      this.probe.send(request);
      const arrival = await this.probe.next(backstopSeconds(0));
      if (arrival.kind !== 'message' || arrival.message.event !== 'renewed') return false;
      this.isCopy = arrival.message.isRenewed;
    }
    return this.isCopy;
  }

  async close(): Promise<void> {
    await this.probe.close();
    await this.hooks.afterClose?.();
  }

  private async readResults(phase: TestFailure['phase'], seconds: number, onResult?: (result: TestResult) => void) {
    const results: TestResult[] = [];
    const keep = (result: TestResult) => {
      results.push(result);
      onResult?.(result);
    };
    let running: string | undefined;
    let isPreparing = false;
    for (;;) {
      const arrival: Arrival<TestEvent> = await this.probe.next(isPreparing ? preparingSeconds : seconds);
      if (arrival.kind !== 'message') {
        if (running !== undefined) keep(this.deathOf(running, phase, arrival));
        return { results, finished: false };
      }
      const { message } = arrival;
      isPreparing = message.event === 'preparing';
      if (message.event === 'started') running = message.id;
      else if (message.event === 'finished') running = undefined;
      else if (message.event === 'result') keep(message.result);
      else if (message.event === 'tests') this.takeTests(message);
      else if (message.event === 'done') {
        this.loaded = new Set(message.loaded);
        this.refused = message.refused;
        return { results, finished: true };
      }
    }
  }

  private takeTests({ tests, framework, installedCopies }: Extract<TestEvent, { event: 'tests' }>): void {
    this.tests = tests;
    this.environment.framework = framework;
    this.notes = installedCopies.map(
      (name) =>
        `The tests load an installed copy of ${name}, not the one in this project. ` +
        'Install the project in editable mode to examine its code.',
    );
  }

  private deathOf(
    id: string,
    phase: TestFailure['phase'],
    arrival: Exclude<Arrival<TestEvent>, { kind: 'message' }>,
  ): TestResult {
    const { timedOut, stack } = this.hooks.parseDump(this.probe.output);
    const failure: TestFailure =
      arrival.kind === 'timed-out' || timedOut
        ? { phase, stack, kind: 'timeout', type: 'Timeout', message: 'still running when its time was up' }
        : {
            phase,
            stack,
            kind: 'crash',
            type: 'Crash',
            message: `the process ended with ${endedWith(arrival.ending)}`,
          };
    return { id, testId: id, status: 'failed', seconds: 0, tracing: 'cut-short', failure };
  }
}
