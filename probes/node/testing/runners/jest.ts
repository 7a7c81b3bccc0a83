import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import type { Thrown } from '../channel';
import { type Pass, probeInCommonJs, stubModule } from '../channel';
import { mountCompilerDisk, whileCompiling, whileCompilingAsync } from '../loading/compiler-disk';
import { isDraft, isOwnSource, staleFiles, textToRun } from '../loading/sources';
import { type Attempt, type Entry, Recorder } from '../recording/recorder';
import { describeThrown } from '../recording/thrown';

interface CircusTest {
  type: 'test';
  name: string;
  mode?: string;
  concurrent?: boolean;
  errors: unknown[];
  asyncError: Error;
}
interface CircusSuite {
  type: 'describeBlock';
  name: string;
  mode?: string;
  children: (CircusTest | CircusSuite)[];
}
interface CircusEvent {
  name: string;
  test?: CircusTest;
  error?: unknown;
}
interface CircusState {
  rootDescribeBlock: CircusSuite;
  hasFocusedTests: boolean;
}
interface Environment {
  global: typeof globalThis;
  handleTestEvent?(event: CircusEvent, state: CircusState): unknown;
}
interface Transformer {
  _cacheFS: Map<string, string>;
  _cache: { transformedFiles: Map<string, unknown> };
}
type Transform = (this: Transformer, path: string, options: object, saved?: string) => unknown;

let current: { pass: Pass; recorder: Recorder; stale: Set<string> } | undefined;

/** One of the project's Jest packages. Under pnpm, each is found only from the one that depends on it. */
function jestPackage<Exports>(pass: Pass, ...chain: string[]): Exports {
  const path = chain.reduce((from, name) => createRequire(from).resolve(name), join(pass.runner, 'package.json'));
  const loaded = createRequire(path)(path);
  return loaded.__esModule && typeof loaded.default === 'function' ? loaded.default : loaded;
}
const toCore = ['jest-cli', '@jest/core'];

export async function runJest(pass: Pass): Promise<undefined> {
  if (!current) await hookTransformer(pass);
  current = { pass, recorder: new Recorder(pass), stale: new Set(staleFiles(pass)) };
  const { runCLI } = jestPackage<{
    runCLI(argv: object, projects: string[]): Promise<{ results: { testResults: { testExecError?: object }[] } }>;
  }>(pass, ...toCore);
  const given = pass.runnerArgs.length > 0 ? parseArguments(pass) : {};
  const argv = {
    ...given,
    ...(isDraft(pass) && { roots: [process.cwd(), dirname(pass.file)], testMatch: [pass.file.replaceAll('\\', '/')] }),
    _: [pass.file],
    runTestsByPath: true,
    runInBand: true,
    maxWorkers: undefined,
    ci: true,
    verbose: true,
    coverage: false,
    collectCoverage: false,
    watch: false,
    watchAll: false,
    watchman: false,
    notify: false,
    updateSnapshot: false,
    forceExit: false,
    bail: 0,
    passWithNoTests: true,
    cacheDirectory: pass.cache,
    workerIdleMemoryLimit: undefined,
    reporters: [stubModule('jest-reporter.cjs', 'module.exports = class {};')],
    testRunner: stubModule('jest-runner.cjs', `module.exports = ${probeInCommonJs}.runJestFile;`),
  };
  const { results } = await runCLI(argv, given.projects ?? [process.cwd()]);
  const error = results.testResults[0]?.testExecError;
  if (error && !current.recorder.hasLoaded) current.recorder.failToLoad(error);
  return undefined;
}

function parseArguments(pass: Pass): { projects?: string[] } {
  type Yargs = (args: string[]) => { options(known: object): { parse(): object } };
  const { yargsOptions = { config: { alias: 'c' } } } = jestPackage<{ yargsOptions?: object }>(pass, 'jest-cli');
  return jestPackage<Yargs>(pass, 'jest-cli', 'yargs')(pass.runnerArgs).options(yargsOptions).parse();
}

async function hookTransformer(first: Pass): Promise<void> {
  mountCompilerDisk();
  const { createScriptTransformer } = jestPackage<{ createScriptTransformer(config: object): Promise<object> }>(
    first,
    ...toCore,
    '@jest/transform',
  );
  const methods: Record<string, Transform> = Object.getPrototypeOf(await createScriptTransformer({ transform: [] }));
  const fileStores = new Set<Map<string, string>>();
  for (const name of ['transform', 'transformAsync']) {
    const original = methods[name];
    methods[name] = function (path, options, saved) {
      if (!current || saved === undefined || !isOwnSource(current.pass, path))
        return original?.call(this, path, options, saved);
      // Jest remembers a file by its time, which an overlay leaves as it was.
      const remembered = this._cache.transformedFiles;
      if (current.stale.delete(path))
        for (const key of remembered.keys()) key.startsWith(path) && remembered.delete(key);
      const text = textToRun(current.pass, path, saved);
      // ts-jest takes a file that is new to it from here, whatever text it is given, and keeps the first such store.
      for (const store of fileStores.add(this._cacheFS)) store.set(path, text);
      const { pass } = current;
      const inCompiler = name === 'transform' ? whileCompiling : whileCompilingAsync;
      return inCompiler({ pass: () => pass, file: path }, () => original?.call(this, path, options, text));
    };
  }
}

/** Stands in for jest-circus, and calls it with the project's environment made to tell us of each event. */
export async function runJestFile(globalConfig: object, config: object, environment: Environment, ...rest: unknown[]) {
  if (!current) throw new Error('Jest ran the tests in another process. Turn off `workerIdleMemoryLimit`.');
  const { pass, recorder } = current;
  recorder.install(environment.global);
  recorder.stackHere = () => new environment.global.Error().stack ?? '';
  const [own, ours] = [environment.handleTestEvent?.bind(environment), listenerFor(recorder)];
  environment.handleTestEvent = async (event, state) => {
    await own?.(event, state);
    ours(event, state);
  };
  const circus = jestPackage<(...args: unknown[]) => Promise<unknown>>(
    pass,
    ...toCore,
    'jest-config',
    'jest-circus/runner',
  );
  return circus(globalConfig, config, environment, ...rest).catch((error: unknown) => {
    recorder.failToLoad(error);
    throw error;
  });
}

function listenerFor(recorder: Recorder): (event: CircusEvent, state: CircusState) => void {
  const entries = new Map<CircusTest, Entry>();
  let attempt: Attempt | undefined;
  let phase: Thrown['phase'] = 'setup';
  /** Jest rewrites an error of `node:assert` as text alone, by the time that the test is done. */
  let asserted: unknown;

  const gather = (suite: CircusSuite, parent: Entry, leftOut: boolean) => {
    for (const child of suite.children) {
      const unfocused = leftOut && child.mode !== 'only';
      if (child.type === 'describeBlock') gather(child, parent.child(child.name), unfocused);
      else entries.set(child, Object.assign(parent.child(child.name, child.asyncError.stack), { leftOut: unfocused }));
    }
  };
  return ({ name, test, error: latest }, state) => {
    if (name === 'run_start') {
      gather(state.rootDescribeBlock, recorder.file, state.hasFocusedTests);
      recorder.list([...entries.values()]);
      state.hasFocusedTests = false;
      for (const [each, entry] of entries) {
        each.concurrent = false;
        if (!recorder.wants(entry)) each.mode = 'skip';
      }
    }
    const entry = test && entries.get(test);
    if (!test || !entry || !recorder.wants(entry)) return;
    if (test.errors.length <= 1 && Object(latest).code === 'ERR_ASSERTION') asserted ??= latest;
    if (name === 'test_start') {
      asserted = undefined;
      attempt = recorder.stopped ? undefined : recorder.begin(entry);
      if (!attempt) test.mode = 'skip';
      phase = 'setup';
    } else if (name === 'test_fn_start' && test.errors.length === 0) phase = 'call';
    else if (name === 'test_fn_success' && test.errors.length === 0 && phase === 'call') phase = 'teardown';
    else if (attempt && (name === 'test_skip' || name === 'test_todo')) recorder.end(attempt, 'skipped');
    else if (attempt && name === 'test_done') {
      const [error] = test.errors.slice(0, 1).flat();
      const thrown = describeThrown(asserted ?? error, phase, test.asyncError.stack);
      // A snapshot that does not match is held back until the test is over.
      if (thrown.assertion && phase === 'teardown') thrown.phase = 'call';
      recorder.end(attempt, test.errors.length > 0 ? thrown : 'passed');
    }
  };
}
