import * as z from 'zod';
import type { Containment } from '../process/containment';
import { failureSchema, recordedCallSchema } from '../reports/explain';
import { evaluationSchema } from '../reports/trials';
import type { Workspace } from '../workspace/workspace';
import { type Recording, recordedSchema, type Variation } from './recording';
import { type StepWindow, stepRecordSchema } from './step-record';

/** A language's way of finding and running tests. All paths here are absolute. */
export interface Testing {
  /** Whether a file holds tests. */
  holdsTests(path: string, text: () => string): boolean;
  /** Whether a test file is written for a runner that Inquest cannot run, as browser tests beside the others are. */
  needsOtherRunner?(text: string): boolean;
  /** Whether a source file has examples that the runner may take as tests. */
  holdsExamples(text: string): boolean;
  /** Whether a file is there for the tests' sake: tests, fixtures or their helpers. `path` is relative to the project. */
  supportsTests(path: string): boolean;
  /** Whether a piece of code looks at the test that is running it, which no true fix does. */
  detectsTests(code: string): boolean;
  /** Whether a session's overlay can stand for this file, which may not be on the disk yet. */
  canOverlay(path: string): boolean;
  /** Its runners load a file only when its turn comes, so a time budget covers loading too. */
  loadsFilesInTurn?: boolean;
  /** A trial loads the project's code anew, and so sees an edit to any part of a file. */
  reloadsInTrials?: boolean;
  /** Its sessions have `runInCopy`. */
  runsInCopies?: boolean;
  /** Whether the project runs its test files side by side. `configuration` is the text of the files that could say so. */
  runsInParallel(configuration: string, workspace: Workspace): boolean;
  /** Its sessions take a `recording`. */
  recordsBoundaries?: boolean;
  /** Rejects with a `ProblemError` when there is nothing to run the tests of this file with. */
  createRunner(workspace: Workspace, file: string, signal: AbortSignal, options?: RunnerOptions): Promise<TestRunner>;
}

export interface RunnerOptions {
  /** The paths that the user named. Only such a file is run although the build passes over it. Default: the runner's own. */
  named?: string[];
  /** Test files that do not compile are left out, where they would otherwise keep all the others from running. */
  passesOverBroken?: boolean;
  /** It may keep a closed session's process for the next, until it is closed itself. */
  keepsSpares?: boolean;
  /** A runner that is about to close and has the same signal, and the files that have changed since it was made. */
  earlier?: { runner: TestRunner; changed: string[] };
}

export interface TestRunner {
  /** Starts a new process and loads the files. Rejects with a `ProblemError` when it cannot get as far as trying. */
  open(options: SessionOptions): Promise<TestSession>;
  /** Ends what its sessions shared, once they have closed. */
  close?(): Promise<void>;
}

export interface SessionOptions {
  files: string[];
  /** Seeds whatever the runtime would otherwise vary from run to run, such as the order of sets. */
  seed: number;
  /** Text to run in place of files on disk, on top of the editor's unsaved text. */
  overlay?: ReadonlyMap<string, string>;
  /** The overlay may hold any file that `canOverlay` accepts, even one that the runner has to find on the disk. */
  stagesFiles?: boolean;
  containment?: Containment;
  /** What its runs of `boundaries` record. */
  recording?: Recording;
  /** A trial is `unsupported` wherever it could fail although a new process would pass. Loading takes longer for it. */
  hasExactTrials?: boolean;
  /** Ends this session alone. Whatever waits for it then rejects. */
  signal?: AbortSignal;
  /** How to observe the loading of the files. */
  load?: Partial<RunOptions>;
  /**
   * The one run that will be asked for: of these tests, or else of all. A runner that must load the files anew for
   * each run can make it while it lists them.
   */
  expected?: RunOptions & { ids?: string[] };
  /** As `expected`, when all that is known of the first run's test is the name that the user gave. */
  likely?: RunOptions & { name: string };
}

export interface RunOptions {
  record: 'nothing' | 'coverage' | 'values' | 'steps' | 'boundaries';
  /** For `steps`. */
  window?: StepWindow;
  /** For `boundaries`, by test. */
  variations?: Record<string, Variation>;
  /** For `boundaries`: only the calls and the goals are wanted, so a runner may leave the values out. */
  onlyCalls?: boolean;
  /** For `values`: the functions to record, with how often each is expected to be called. */
  watch?: { file: string; name: string; startLine: number; endLine: number; calls: number }[];
  testSeconds: number;
  /** No test starts after this time. Without it, the run stops at the first test that hangs. */
  budgetSeconds?: number;
}

export interface TestSession {
  environment: { runtime: string; path: string; foundBy: string; folder: string; envFile?: string; framework: string };
  tests: TestInfo[];
  /** One for each file that failed to load or was skipped whole. Its id is that of the file. */
  loadResults: TestResult[];
  /** What the user should know of how the tests were loaded. */
  notes: string[];
  /** The overlaid files that have really been loaded. */
  loaded: ReadonlySet<string>;
  /** The files that its process has read and not written. Java reads resources from a copy, and so gives none. */
  filesRead?: string[];
  /** What containment has refused, such as "write to out.txt". */
  refused: string[];
  /** The end of what the latest test printed. */
  output(): string;
  /** If the process dies, the running test fails and the rest have no result. */
  run(ids: string[], options: RunOptions, onResult?: (result: TestResult) => void): Promise<TestResult[]>;
  /** Leaves the session as it was loaded. A copy can change a test, and gives no result where none can be made. */
  runInCopy?(ids: string[], options: RunOptions): Promise<TestResult[]>;
  /**
   * Runs tests until one fails, with edited files swapped in, in the quickest way that the runtime has.
   * It is quick but not exact, so it only screens. It comes before any `run`.
   */
  trial(ids: string[], overlay: ReadonlyMap<string, string>, seconds: number): Promise<Trial>;
  /**
   * Makes it as a new session would be whose recorded file had another text, without loading all the rest again.
   * With false, it is as it was and should be closed.
   */
  renew?(overlay: ReadonlyMap<string, string>, recording: Recording): Promise<boolean>;
  close(): Promise<void>;
}

const placeSchema = z.object({ file: z.string(), line: z.int() });

export const testInfoSchema = z.object({
  /** The same in every session of a project. */
  id: z.string(),
  file: z.string(),
  /** Its suites, outermost first, then its own title. */
  titles: z.array(z.string()),
  /** Other names that people know it by, such as a display name. */
  aliases: z.array(z.string()).optional(),
  /** It may declare tests with titles of their own as it runs. Their ids add ` > title` to its own. */
  mayHaveSubtests: z.boolean().optional(),
  definition: placeSchema.optional(),
  /** The project's configuration does not run it unless it is asked for. */
  leftOut: z.boolean(),
});
export type TestInfo = z.infer<typeof testInfoSchema>;

/** A piece of code that a test ran, known by the line on which it starts. */
const reachedSchema = placeSchema.extend({
  /** The body of a module or a class, which runs once as it loads. */
  topLevel: z.boolean(),
  calls: z.int(),
  /** 1 when the test calls it itself. */
  depth: z.int(),
  lines: z.array(z.int()),
  /** For each of `lines`, the line of the test that first led there. 0 stands for its fixtures. */
  firstFrom: z.array(z.int()),
  /** The lines of the test that led to a call. */
  testLines: z.array(z.int()),
  /** The branches that it took and that may have no line of their own, each by a number that is stable in its file. */
  branches: z.array(z.int()).optional(),
  /** A count that grows as the test runs, as it stood when this code last ran. */
  lastStep: z.number().optional(),
  /** It ran only in work that all the file's tests share, such as the body of a suite. Failures alone list these. */
  shared: z.boolean().optional(),
  /** It was given more arguments than it takes, in a language that lets that pass. */
  droppedArguments: z.boolean().optional(),
});
export type Reached = z.infer<typeof reachedSchema>;

const testFailureSchema = failureSchema.extend({
  /** In the user's own files, outermost first. */
  stack: z.array(placeSchema.extend({ name: z.string() })),
  syntaxError: placeSchema.extend({ message: z.string() }).optional(),
  /** The function that would not take the arguments of a call, or its namesakes. It never started. */
  refusedBy: z.array(placeSchema).optional(),
  /** Set when the runner itself can tell that the test is at fault. */
  testFault: z.string().optional(),
  missingModule: z.string().optional(),
  /** Set when the tests could not be set up, so that nothing they run is at fault. It says what to do. */
  setupCure: z.string().optional(),
});
export type TestFailure = z.infer<typeof testFailureSchema>;

export const testResultSchema = z.object({
  /** That of the test, with a label after it for a subtest. */
  id: z.string(),
  testId: z.string(),
  /** Set for a subtest that a session can run by its own id, without the others. */
  runsAlone: z.boolean().optional(),
  status: z.enum(['passed', 'failed', 'skipped']),
  seconds: z.number(),
  /** `displaced` means that another tool took the tracing hook. */
  tracing: z.enum(['whole', 'cut-short', 'displaced']),
  failure: testFailureSchema.optional(),
  skipReason: z.string().optional(),
  reached: z.array(reachedSchema).optional(),
  /** For each watched function, its recorded calls, the latest first. */
  calls: z.array(z.array(recordedCallSchema)).optional(),
  steps: stepRecordSchema.optional(),
  recorded: recordedSchema.optional(),
  /** What a reporting statement in an overlay saw, since the result before this one. */
  evaluations: z.array(evaluationSchema).optional(),
});
export type TestResult = z.infer<typeof testResultSchema>;

export const trialSchema = z.union([
  z.object({ status: z.literal('ran'), results: z.array(testResultSchema), refused: z.array(z.string()).optional() }),
  z.object({ status: z.enum(['timed-out', 'crashed', 'invalid', 'unsupported']), compileError: z.string().optional() }),
]);
export type Trial = z.infer<typeof trialSchema>;
