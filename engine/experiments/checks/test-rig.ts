import type { TestResult, TestSession, Trial } from '../../languages/testing';
import type { Containment } from '../../process/containment';
import { patchBudget } from '../thresholds';
import { type FilesRun, type Opening, runFiles } from './run-files';
import { type FailedResult, idToRerun, nowPasses, runListed, secondsFor } from './test-results';

export type Overlay = ReadonlyMap<string, string>;

/** How a failing test does in containment with no edit. Edits tell something only if it fails there as it did outside. */
type Control =
  | { status: 'fails'; quick?: { session: TestSession; seconds: number } }
  | { status: 'passes' }
  | { status: 'differs'; how: string; refused: string[] };

export interface FullRun {
  results: TestResult[];
  loadFailure?: TestResult;
  /** The edited files that were never loaded. */
  unloaded: string[];
  refused: string[];
}

/** A project's tests. Their owner closes the sessions that stay open. */
interface Tests {
  /** One that no earlier run had, which makes the control one more check that the test always fails. */
  seed: number;
  fileOf(result: TestResult): string;
  openSession(options: Opening): Promise<TestSession>;
  withSession<T>(options: Opening, use: (session: TestSession) => Promise<T>): Promise<T>;
}

const leastTrialSeconds = 0.25;

/** Runs tests in containment: by quick trials in a loaded process, or in full in a new one. */
export class TestRig {
  /** What its runs have cost, as `patchBudget` counts. */
  spent = 0;
  private readonly sessions = new Map<string, Promise<TestSession>>();
  private readonly controls = new Map<string, Promise<Control>>();
  private readonly uneditedRuns = new Map<string, Promise<FilesRun>>();
  private readonly passesUnedited = new Map<string, boolean>();

  constructor(
    private readonly tests: Tests,
    readonly testSeconds: number,
    private held: Containment,
  ) {}

  get containment(): Containment {
    return this.held;
  }

  control(failed: FailedResult): Promise<Control> {
    const control = this.controls.get(failed.id) ?? this.runControl(failed);
    this.controls.set(failed.id, control);
    return control;
  }

  /** For when nothing could be learnt under the first containment. */
  changeContainment(containment: Containment): void {
    this.held = containment;
    for (const learnt of [this.controls, this.uneditedRuns, this.passesUnedited]) learnt.clear();
  }

  /** Runs the tests in a new process. With no ids, it runs all that the files hold. */
  runInFull(overlay: Overlay, tests: TestResult[], testSeconds: number): Promise<FullRun> {
    this.spent += patchBudget.costOfProcess;
    const files = [...new Set(tests.map((test) => this.tests.fileOf(test)))];
    const options = {
      files,
      overlay,
      stagesFiles: true,
      containment: this.containment,
      load: { testSeconds: Math.max(10, testSeconds) },
    };
    const wholeFiles = tests.some(({ failure }) => failure?.phase === 'import');
    const chosen = wholeFiles ? undefined : [...new Set(tests.map(({ testId }) => testId))];
    const run = { record: 'nothing', testSeconds } as const;
    return this.tests.withSession({ ...options, expected: { ...run, ids: chosen } }, async (session) => {
      const ids = chosen ?? session.tests.filter(({ leftOut }) => !leftOut).map(({ id }) => id);
      const results = await runListed(session, ids, run);
      return {
        results,
        unloaded: [...overlay.keys()].filter((path) => !session.loaded.has(path)),
        refused: session.refused,
        loadFailure: session.loadResults.find(({ failure }) => failure),
      };
    });
  }

  /** A new contained process, for runs that record more than whether tests pass. */
  inSession<T>(opening: Opening, use: (session: TestSession) => Promise<T>): Promise<T> {
    return this.tests.withSession({ ...opening, stagesFiles: true, containment: this.containment }, use);
  }

  /** Runs whole files in a new process. With no edit, that is done once. */
  runFiles(overlay: Overlay, files: string[], budgetSeconds: number): Promise<FilesRun> {
    const opening = { files, overlay, stagesFiles: true, containment: this.containment };
    const start = () => runFiles(this.tests, opening, { testSeconds: this.testSeconds, budgetSeconds });
    if (overlay.size > 0) return start();
    const run = this.uneditedRuns.get(files.join('\0')) ?? start();
    this.uneditedRuns.set(files.join('\0'), run);
    return run;
  }

  /** Which of these neighbours, all passing outside, also pass in containment with no edit. */
  async stillPassing(neighbours: TestResult[]): Promise<TestResult[]> {
    const unknown = neighbours.filter(({ id }) => !this.passesUnedited.has(id));
    const run = unknown.length > 0 ? await this.runInFull(new Map(), unknown, this.testSeconds) : undefined;
    for (const each of unknown) this.passesUnedited.set(each.id, nowPasses(each, run?.results ?? []));
    return neighbours.filter(({ id }) => this.passesUnedited.get(id));
  }

  /** The first of these neighbours that a quick trial shows the edit to break. */
  async firstBroken(session: TestSession, overlay: Overlay, neighbours: TestResult[]): Promise<string | undefined> {
    const listed = new Set(session.tests.map(({ id }) => id));
    const present = neighbours.filter(({ testId }) => listed.has(testId));
    const ids = [...new Set(present.map(({ testId }) => testId))];
    if (ids.length === 0) return undefined;
    const seconds = 1 + 2 * present.reduce((sum, each) => sum + each.seconds, 0);
    const trial = await session.trial(ids, overlay, seconds);
    const broken =
      trial.status === 'ran'
        ? present.find(({ id }) => trial.results.some((each) => each.id === id && each.failure))
        : undefined;
    if (!broken) return undefined;
    const unedited = await session.trial([broken.testId], new Map(), seconds);
    return unedited.status === 'ran' && nowPasses(broken, unedited.results) ? broken.id : undefined;
  }

  private async runControl(failed: FailedResult): Promise<Control> {
    const limit = secondsFor(failed, this.testSeconds);
    // Trials would share one layer, and find each other's files there.
    if (failed.failure.phase !== 'import' && !this.containment.sandbox?.layered) {
      const session = await this.sessionFor(this.tests.fileOf(failed));
      const started = performance.now();
      const listed = session.tests.some(({ id }) => id === failed.testId);
      const trial = listed
        ? await session.trial([idToRerun(failed)], new Map(), Math.min(limit, 2 + 2 * failed.seconds))
        : undefined;
      const seconds = trial?.status === 'ran' ? (3 * (performance.now() - started)) / 1000 : 0;
      if (trial && failsAlike(failed, trial))
        return { status: 'fails', quick: { session, seconds: Math.max(leastTrialSeconds, seconds) } };
    }
    const { results, loadFailure, refused } = await this.runInFull(new Map(), [failed], limit);
    if (failsAlike(failed, { status: 'ran', results: loadFailure ? [loadFailure] : results }))
      return { status: 'fails' };
    if (nowPasses(failed, results)) return { status: 'passes' };
    const other = (loadFailure ?? results.find(({ failure }) => failure))?.failure;
    const how = other ? `fails with ${other.type}: ${other.message.split('\n')[0]}` : 'does not run';
    return { status: 'differs', how: refused[0] ? `tries to ${refused[0]}` : how, refused };
  }

  private sessionFor(file: string): Promise<TestSession> {
    const session =
      this.sessions.get(file) ??
      this.tests.openSession({ files: [file], seed: this.tests.seed, containment: this.containment });
    this.sessions.set(file, session);
    return session;
  }
}

function failsAlike({ id, failure }: FailedResult, trial: Trial): boolean {
  if (trial.status !== 'ran')
    return (
      (failure.kind === 'timeout' && trial.status === 'timed-out') ||
      (failure.kind === 'crash' && trial.status === 'crashed')
    );
  const again = trial.results.find((result) => result.id === id)?.failure;
  const samePlace =
    failure.kind === 'timeout' ||
    again?.stack.at(-1)?.line === failure.stack.at(-1)?.line ||
    /Recursion|StackOverflow|Maximum call stack/.test(`${failure.type} ${failure.message}`);
  return again?.type === failure.type && samePlace;
}
