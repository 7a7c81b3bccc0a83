import { randomUUID } from 'node:crypto';
import { cacheFolder } from '../../../process/cache';
import { guardOrders } from '../../../process/containment';
import { Probe } from '../../../process/probe';
import { makeScratch } from '../../../process/scratch';
import { clip } from '../../../reports/clip';
import { portablePath, shippedPath } from '../../../workspace/paths';
import { ProblemError } from '../../../workspace/problem-error';
import type { Recording } from '../../recording';
import type { RunOptions, SessionOptions, TestInfo, TestResult, TestSession, Trial } from '../../testing';
import type { NodeRuntime } from '../find-node';
import type { ReadTree } from '../parse';
import { type FoundRunner, installCommand } from './find-runner';
import { type Pass, passEventSchema } from './passes';
import { isPath, missingModuleIn, ownFrames, type Reading, readFailure } from './read-failure';
import { type PassRecord, readPass } from './read-pass';
import type { HeldProbe, SpareProbes } from './spare-probes';
import { needsStaging } from './staged-files';

type Order = RunOptions &
  Pick<Pass, 'ids' | 'name' | 'mayReuse'> & { edits?: ReadonlyMap<string, string>; isTrial?: boolean };

interface Parts {
  runtime: NodeRuntime;
  runner: FoundRunner;
  readTree: ReadTree;
  /** Ends the probe, also once it is a spare. */
  lifetime: AbortSignal;
  spares?: SpareProbes;
}

const coldSeconds = 1;
const filesSharing = 4;
const longestQuotedLine = 200;

/** Runs a project's tests by passes, in a probe that is started again whenever a test has ended it. */
export class NodeSession implements TestSession {
  readonly environment: TestSession['environment'];
  readonly tests: TestInfo[] = [];
  readonly loadResults: TestResult[] = [];
  readonly loaded = new Set<string>();
  readonly refused: string[] = [];
  filesRead: string[] = [];
  private readonly id = randomUUID();
  private readonly runtime: NodeRuntime;
  private readonly runner: FoundRunner;
  private shifts = new Map<string, number>();
  private held?: HeldProbe;
  private closing?: Promise<void>;
  private printed = '';
  /** The results of the expected run, which was made while the tests were listed. */
  private ahead?: TestResult[];
  private longestLoad = 0;
  /** A process has been kept, and tests have run in it. */
  private reused = false;

  constructor(
    private readonly parts: Parts,
    private options: SessionOptions & { signal: AbortSignal },
  ) {
    const { runtime, runner } = parts;
    [this.runtime, this.runner] = [runtime, runner];
    options.signal.addEventListener('abort', this.stop);
    const { workspace, version, path, foundBy, environment } = runtime;
    const [folder, envFile] = [workspace.relative(runner.cwd) || '.', environment.file];
    this.environment = { runtime: `Node ${version}`, path, foundBy, folder, envFile, framework: runner.title };
  }

  get notes(): string[] {
    const { workspace } = this.runtime;
    const built = [...this.shifts.keys()].find((path) => !workspace.owns(path));
    const cure = 'If it is built from your source, point the tests at that source.';
    return built ? [`The tests load ${workspace.relative(built)}, which is ignored and not examined. ${cure}`] : [];
  }

  async load(): Promise<void> {
    const { files, load, expected, likely, signal } = this.options;
    const testSeconds = Math.max(this.runtime.workspace.settings.budgets.testSeconds, 10);
    // Listing the plain text lets ts-jest and ts-node check its types.
    const mayCheckTypes = this.runner.framework !== 'vitest' && files.some((file) => /\.[cm]?tsx?$/.test(file));
    const guess = mayCheckTypes ? undefined : likely;
    // A session in containment with no run in view is there for trials.
    const mayReuse = expected ? expected.budgetSeconds !== undefined : Boolean(this.options.containment);
    const order: Order = { ...(expected ?? { record: 'nothing', testSeconds, ...load, ...guess, ids: [] }), mayReuse };
    this.ahead = (expected ?? guess) && [];
    try {
      await this.overFiles(files, order, (file, { listed, results, ending }) => {
        const failure = results.find(({ failure }) => failure?.phase === 'import');
        if (failure) this.loadResults.push(failure);
        else if (listed) this.tests.push(...listed.map((test) => this.infoOf(file, test)));
        else if (files.length === 1) throw this.neverReached(file, ending);
        if (!failure) this.ahead?.push(...results);
      });
    } catch (error) {
      // Neighbours that ran before the time was up still count.
      if (error !== signal.reason || !expected?.budgetSeconds || !this.ahead?.length) throw error;
    }
  }

  output(): string {
    return this.printed;
  }

  async run(ids: string[], options: RunOptions, onResult?: (result: TestResult) => void): Promise<TestResult[]> {
    const ran = new Set(this.ahead?.map(({ testId }) => testId));
    const guessedRight = ran.size === ids.length && ids.every((id) => ran.has(id));
    if (!this.options.expected && !guessedRight) this.ahead = undefined;
    const results = this.ahead?.filter(({ testId }) => ids.includes(testId)) ?? [];
    if (this.ahead) for (const result of results) onResult?.(result);
    else
      await this.overFiles(
        this.filesOf(ids),
        { ...options, ids },
        (_, pass) => results.push(...pass.results),
        onResult,
      );
    this.ahead = undefined;
    return results;
  }

  async trial(ids: string[], edits: ReadonlyMap<string, string>, seconds: number): Promise<Trial> {
    if ([...edits.keys()].some(needsStaging)) return { status: 'unsupported' };
    const results: TestResult[] = [];
    for (const file of this.filesOf(ids)) {
      // The limit may come from a run in a used process, and a new one has yet to load what the tests ask for.
      const testSeconds = seconds + (this.runner.framework === 'node' && !this.reused ? coldSeconds : 0);
      const pass = await this.pass(file, { record: 'nothing', testSeconds, ids, edits, isTrial: true, mayReuse: true });
      const failure = pass.results.find((result) => result.failure)?.failure;
      if (failure?.syntaxError) return { status: 'invalid' };
      if (failure?.kind === 'timeout') return { status: 'timed-out' };
      if (failure?.kind === 'crash') return { status: 'crashed' };
      results.push(...pass.results);
      if (failure) break;
    }
    return { status: 'ran', results };
  }

  /** Each pass loads its file anew, so only the texts have to change. */
  async renew(overlay: ReadonlyMap<string, string>, recording: Recording): Promise<boolean> {
    this.options = { ...this.options, overlay, recording };
    return true;
  }

  close(): Promise<void> {
    const { held, parts, options } = this;
    if (held && !this.closing) this.closing = parts.spares?.keep(this.kind, held) ?? held.probe.close();
    options.signal.removeEventListener('abort', this.stop);
    return this.closing ?? Promise.resolve();
  }

  private readonly stop = (): void => {
    if (!this.held) return;
    this.held.isAsNew = false;
    this.held.stop.abort(this.options.signal.reason);
  };

  private get kind(): string {
    const { path, environment } = this.runtime;
    const { containment } = this.options;
    return JSON.stringify([path, environment.variables, this.runner, containment && guardOrders(containment)]);
  }

  private filesOf(ids: string[]): string[] {
    const files = new Map(this.tests.map(({ id, file }) => [id, file]));
    return [...new Set(ids.flatMap((id) => files.get(id) ?? []))];
  }

  private async overFiles(
    files: string[],
    order: Order,
    onPass: (file: string, pass: PassRecord) => void,
    onResult?: (result: TestResult) => void,
  ): Promise<void> {
    let { budgetSeconds } = order;
    for (const [index, file] of files.entries()) {
      const started = performance.now();
      const inDoubt = order.mayReuse && this.reused;
      // One slow file must not keep all the other neighbours from running.
      const share = order.mayReuse ? (order.budgetSeconds ?? 0) / Math.min(files.length, filesSharing) : undefined;
      const own = { ...order, budgetSeconds: share ? Math.min(share, budgetSeconds ?? share) : budgetSeconds };
      let pass = await this.pass(file, own, onResult);
      // What an earlier file left behind may be to blame.
      if (inDoubt && pass.results.some(({ failure }) => failure?.phase === 'call' && failure.kind !== 'timeout')) {
        pass = await this.pass(file, { ...own, mayReuse: false });
      }
      onPass(file, pass);
      if (budgetSeconds === undefined) {
        if (pass.cutShort && pass.listed) return;
        continue;
      }
      // The first load is the runner's start, in which the budget has no say.
      budgetSeconds -= (performance.now() - started) / 1000 - (index === 0 ? pass.loadSeconds : 0);
      if (budgetSeconds <= 0) return;
    }
  }

  private async pass(file: string, order: Order, onResult?: (result: TestResult) => void): Promise<PassRecord> {
    const { workspace } = this.runtime;
    const { containment, overlay, expected, recording } = this.options;
    const { edits, isTrial = false, ...run } = order;
    const { framework, folder, runnerArgs, nodeArgs } = this.runner;
    const texts = new Map([...workspace.unsaved, ...(overlay ?? []), ...(edits ?? [])]);
    // Vitest keeps what it has compiled only in memory, so one text serves all of a session's passes.
    const keepsCounters = framework === 'vitest' && !containment && expected?.record !== 'nothing';
    this.options.signal.throwIfAborted();
    if (this.closing) throw new Error('A test session was used after it had closed.');
    this.held ??= this.parts.spares?.take(this.kind) ?? this.start();
    const { held } = this;
    const { probe } = held;
    this.shifts = held.shifts;
    held.isAsNew = false;
    const label = portablePath(workspace.project, file);
    const pass: Pass = {
      watch: keepsCounters ? expected?.watch : undefined,
      ...run,
      framework,
      runner: folder,
      runnerArgs,
      nodeArgs,
      root: workspace.root,
      file,
      label,
      stopAtFailure: isTrial,
      instrumented: keepsCounters || run.record !== 'nothing' || recording !== undefined,
      recording,
      session: this.id,
      saves: held.saves,
      overlay: Object.fromEntries(texts),
      containment: containment && guardOrders(containment),
      cache: containment ? held.scratch : cacheFolder(framework === 'jest' ? 'jest-1' : 'node-counters-1'),
    };
    probe.send(pass);
    const reading = this.reading(texts);
    const record = await readPass(probe, {
      label,
      // An edit can make the load itself endless.
      loadSeconds: isTrial ? 10 + 4 * this.longestLoad : 3 * Math.max(workspace.settings.budgets.testSeconds, 10) + 15,
      testSeconds: isTrial ? run.testSeconds : run.testSeconds * 1.5 + 2,
      onLoad: (path, shift) => {
        this.shifts.set(path, shift);
        this.loaded.add(path);
      },
      onRefusal: (action) => this.refused.push(action),
      interpret: (result, thrown) => (thrown ? { ...result, failure: readFailure(reading, thrown) } : result),
      onResult,
    });
    this.longestLoad = Math.max(this.longestLoad, record.loadSeconds);
    if (!isTrial) [this.printed, this.filesRead] = [probe.output, probe.filesRead];
    if (order.mayReuse || record.killed)
      this.reused = framework === 'node' && !record.killed && !record.ending && record.results.length > 0;
    held.isAsNew = record.isAsNew === true && !record.cutShort;
    if (record.killed) this.held = undefined;
    return record;
  }

  private start(): HeldProbe {
    const { containment } = this.options;
    const stop = new AbortController();
    const signal = AbortSignal.any([this.parts.lifetime, stop.signal]);
    const { cwd, framework, nodeArgs } = this.runner;
    const scratch = makeScratch();
    const env = {
      ...this.runtime.environment.variables,
      ...this.runner.env,
      INQUEST_SCRATCH: scratch,
      TMPDIR: scratch,
      TEMP: scratch,
      TMP: scratch,
      // Node writes this cache itself, where the probe cannot divert it.
      NODE_DISABLE_COMPILE_CACHE: '1',
      // Inquest may itself be run by a test or under a coverage tool.
      NODE_TEST_CONTEXT: undefined,
      NODE_V8_COVERAGE: undefined,
    };
    const inProbe = framework === 'jest' || framework === 'vitest';
    const args = [...(inProbe ? nodeArgs : []), shippedPath('dist', 'testing-probe.js')];
    const probe = new Probe(
      { command: this.runtime.path, args, cwd, env, signal, scratch, containment, runs: '.ts' },
      passEventSchema,
    );
    return { probe, scratch, stop, shifts: new Map(this.shifts), saves: {}, isAsNew: false };
  }

  private reading(texts: ReadonlyMap<string, string> = new Map()): Reading {
    const { workspace } = this.runtime;
    const textOf = (path: string) => texts.get(path) ?? workspace.read(path) ?? '';
    return { workspace, cwd: this.runner.cwd, shifts: this.shifts, textOf, readTree: this.parts.readTree };
  }

  private infoOf(file: string, { origin, ...test }: NonNullable<PassRecord['listed']>[number]): TestInfo {
    const place = typeof origin === 'number' ? { file, line: origin } : ownFrames(this.reading(), origin).at(-1);
    return { ...test, file, definition: place && { file: place.file, line: place.line } };
  }

  private neverReached(file: string, ending: string | undefined): ProblemError {
    const { title, cwd } = this.runner;
    const name = this.runtime.workspace.relative(file);
    if (!ending) {
      const cause = `${title}, run from ${cwd}, does not take ${name} for a test file of its own.`;
      const cure =
        'Check the patterns in its configuration. To use another, add `--config` to `node.testArgs` in inquest.json.';
      return new ProblemError('no-tests', cause, cure);
    }
    const missing = missingModuleIn(this.output());
    if (missing && !isPath(missing)) {
      const cause = `${title} could not load its configuration: ${missing} cannot be found.`;
      return new ProblemError('missing-module', cause, `Run ${installCommand(this.runtime.workspace)} in the project.`);
    }
    const lines = this.output().split('\n');
    const said = lines.filter((line) => !/^\s+at /.test(line)).map((line) => clip(line, longestQuotedLine).trimEnd());
    const cause = `${title} stopped before it reached the tests:\n${said.slice(-12).join('\n')}`;
    return new ProblemError('runner-failed', cause, `Check its configuration, and \`node.testArgs\` in inquest.json.`);
  }
}
