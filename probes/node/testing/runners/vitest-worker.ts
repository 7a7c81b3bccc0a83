import { normalize } from 'node:path';
import { readPass } from '../channel';
import { type Attempt, type Entry, Recorder } from '../recording/recorder';
import { describeThrown } from '../recording/thrown';

interface Task {
  name: string;
  mode: string;
  concurrent?: boolean;
  filepath?: string;
  location?: { line: number };
  tasks?: Task[];
  result?: { state: string; errors?: unknown[]; hooks?: Record<string, string> };
}
interface Runner {
  onBeforeRunFiles?(files: Task[]): unknown;
  onBeforeRunTask?(test: Task): unknown;
  onAfterRunTask?(test: Task): unknown;
  onAfterRunSuite?(suite: Task): unknown;
}

const testsIn = (task: Task): Task[] => task.tasks?.flatMap(testsIn) ?? [task];

/** Vitest's own test runner, made to run only what is wanted and to tell the recorder of it. */
export function extendVitestRunner(Base: new (config: object) => Runner, realm: typeof globalThis) {
  return class extends Base {
    readonly #recorder = new Recorder(readPass(), (text) => process.stdout.write(text)).install(realm);
    /** The wanted tests that have no result yet. */
    readonly #pending = new Map<Task, Entry>();
    #attempt?: Attempt;
    /** Vitest fails the run for an error that nothing caught, but blames no test. */
    #stray?: unknown;

    override onBeforeRunFiles(files: Task[]) {
      for (const file of files) {
        // A filter picks every file whose path holds it.
        if (normalize(file.filepath ?? '') === this.#recorder.pass.file) this.#choose(file);
        else file.mode = 'skip';
      }
      const keep = (error: unknown) => {
        this.#stray ??= error;
      };
      process.on('uncaughtExceptionMonitor', keep).on('unhandledRejection', keep);
      return super.onBeforeRunFiles?.(files);
    }

    override async onBeforeRunTask(test: Task) {
      const entry = this.#pending.get(test);
      if (this.#recorder.stopped) {
        test.mode = 'skip';
        this.#pending.delete(test);
      }
      await super.onBeforeRunTask?.(test);
      this.#stray = undefined;
      this.#attempt = entry && test.mode === 'run' ? this.#recorder.begin(entry) : undefined;
    }

    override onAfterRunTask(test: Task) {
      const { state, errors = [], hooks = {} } = test.result ?? {};
      if (this.#attempt && this.#pending.delete(test)) {
        const phase = hooks.beforeEach === 'run' ? 'setup' : hooks.afterEach === 'run' ? 'teardown' : 'call';
        const thrown = describeThrown(this.#stray ?? errors[0], phase);
        const failed = state === 'fail' || this.#stray !== undefined;
        this.#recorder.end(this.#attempt, failed ? thrown : state === 'pass' ? 'passed' : 'skipped');
      }
      return super.onAfterRunTask?.(test);
    }

    override onAfterRunSuite(suite: Task) {
      const [error] = suite.result?.errors ?? [];
      for (const test of testsIn(suite)) {
        const entry = this.#pending.get(test);
        if (!entry || (!error && !suite.filepath)) continue;
        this.#pending.delete(test);
        this.#recorder.report(entry, error ? describeThrown(error, 'setup') : 'skipped');
      }
      return super.onAfterRunSuite?.(suite);
    }

    #choose(file: Task): void {
      const recorder = this.#recorder;
      const [error] = file.result?.errors ?? [];
      if (error) {
        recorder.failToLoad(error);
        return;
      }
      const listed: Entry[] = [];
      const narrow = (task: Task, entry: Entry, marked: boolean): boolean => {
        const skipped = marked || task.mode === 'skip' || task.mode === 'todo';
        const inner = task.tasks?.filter((each) => narrow(each, entry.child(each.name, each.location?.line), skipped));
        const wanted = inner ? inner.length > 0 : recorder.wants(entry);
        if (!inner) listed.push(entry);
        if (!inner && wanted && skipped) recorder.report(entry, 'skipped');
        else if (!inner && wanted) this.#pending.set(task, entry);
        if (!wanted) task.mode = 'skip';
        task.concurrent = false;
        return wanted;
      };
      narrow(file, recorder.file, false);
      recorder.list(listed);
    }
  };
}
