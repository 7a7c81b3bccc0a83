import type { EventEmitter } from 'node:events';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, resolve } from 'node:path';
import { type Pass, stubModule } from '../channel';
import { endingOf, restoreNodeOptions, startWithHooks } from '../loading/module-hooks';
import { type Attempt, type Entry, Recorder } from '../recording/recorder';
import { describeThrown } from '../recording/thrown';

interface Runnable {
  type: 'test' | 'hook';
  title: string;
  parent: Suite;
  pending: boolean;
  fullTitle(): string;
  retriedTest?(): Runnable | undefined;
}
interface Suite {
  title: string;
  tests: Runnable[];
  suites: Suite[];
  _onlyTests: Runnable[];
  _onlySuites: Suite[];
  hasOnly(): boolean;
  addTest(test: Runnable): Suite;
}
interface Runner extends EventEmitter {
  suite: Suite;
  _grep: RegExp;
  _invert?: boolean;
  grep(pattern: RegExp, invert: boolean): void;
  abort(): void;
  run(...args: unknown[]): unknown;
}
interface Mocha {
  prototype: { files: string[]; loadFilesAsync(...args: unknown[]): Promise<void> };
  Suite: { prototype: Suite };
  Runner: { prototype: Runner };
}

const require = createRequire(__filename);
const declaresTests = /\b(describe|it|suite|test|context|specify)(\.\w+)?\s*\(/;

export function runMocha(pass: Pass): Promise<string> {
  const program = join(pass.runner, require(join(pass.runner, 'package.json')).bin.mocha);
  const reporter = stubModule('mocha-reporter.cjs', 'module.exports = function () {};');
  const ours = [
    '--no-parallel',
    '--no-bail',
    '--no-watch',
    '--no-forbid-only',
    '--exit',
    '--full-trace',
    '--reporter',
    reporter,
  ];
  return endingOf(startWithHooks(pass, [program, ...pass.runnerArgs, ...ours, pass.file], true));
}

export function hookMocha(pass: Pass): void {
  // Mocha would load ES modules with `require`, which on Node 20 goes round every hook.
  Object.defineProperty(process.features, 'require_module', { value: false });
  const loaded = require(pass.runner);
  const { prototype, Suite, Runner }: Mocha = loaded.default ?? loaded;
  const origins = new Map<Runnable, string>();
  let recorder: Recorder;

  const { loadFilesAsync } = prototype;
  prototype.loadFilesAsync = async function (...args) {
    restoreNodeOptions();
    recorder = new Recorder(pass).install(globalThis);
    // The configuration's `spec` adds to the command line. Those of its files that hold no test set the others up.
    this.files = this.files.filter(
      (file) => resolve(file) === pass.file || !declaresTests.test(readFileSync(file, 'utf8')),
    );
    await loadFilesAsync.apply(this, args).catch((error: unknown) => {
      recorder.failToLoad(error);
      process.exit(1);
    });
  };
  const { addTest } = Suite.prototype;
  Suite.prototype.addTest = function (test) {
    origins.set(test, new Error().stack ?? '');
    return addTest.call(this, test);
  };
  const { run } = Runner.prototype;
  Runner.prototype.run = function (...args) {
    follow(this, recorder, choose(this, recorder, origins));
    return run.apply(this, args);
  };
}

/** Lists the tests, and takes all but the wanted ones out of their suites. */
function choose(runner: Runner, recorder: Recorder, origins: Map<Runnable, string>): Map<Runnable, Entry> {
  const entries = new Map<Runnable, Entry>();
  const narrow = (suite: Suite, parent: Entry, unfocused: boolean) => {
    suite.tests = suite.tests.filter((test) => {
      const entry = parent.child(test.title, origins.get(test));
      const matches = runner._grep.test(test.fullTitle()) !== Boolean(runner._invert);
      entry.leftOut = !matches || (unfocused && !suite._onlyTests.includes(test));
      entries.set(test, entry);
      return recorder.wants(entry);
    });
    for (const inner of suite.suites)
      narrow(inner, parent.child(inner.title), unfocused && !suite._onlySuites.includes(inner));
    [suite._onlyTests, suite._onlySuites] = [[], []];
  };
  narrow(runner.suite, recorder.file, runner.suite.hasOnly());
  recorder.list([...entries.values()]);
  runner.grep(/.*/, false);
  return entries;
}

function follow(runner: Runner, recorder: Recorder, entries: Map<Runnable, Entry>): void {
  const entryOf = (test: Runnable) => entries.get(test.retriedTest?.() ?? test);
  const testsIn = (suite: Suite): Runnable[] => [...suite.tests, ...suite.suites.flatMap(testsIn)];
  let attempt: Attempt | undefined;
  runner.on('test', (test: Runnable) => {
    const entry = entryOf(test);
    attempt = entry && recorder.begin(entry);
  });
  runner.on('pass', () => attempt && recorder.end(attempt, 'passed'));
  runner.on('pending', (test: Runnable) => {
    const entry = entryOf(test);
    if (attempt && attempt.id === entry?.id) recorder.end(attempt, 'skipped');
    else if (entry) recorder.report(entry, 'skipped');
  });
  runner.on('fail', ({ type, title, parent }: Runnable, error: unknown) => {
    if (type === 'hook' && title.startsWith('"before all"')) {
      for (const entry of testsIn(parent).map(entryOf))
        if (entry) recorder.report(entry, describeThrown(error, 'setup'));
    } else if (attempt && !title.startsWith('"after all"')) {
      const phase = type === 'test' ? 'call' : title.startsWith('"before') ? 'setup' : 'teardown';
      recorder.end(attempt, describeThrown(error, phase));
    }
  });
  runner.on('test end', () => recorder.stopped && runner.abort());
}
