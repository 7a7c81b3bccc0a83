import * as z from 'zod';
import type { Workspace } from '../workspace/workspace';
import type { Recipes } from './call-inputs';
import type { Spelling } from './call-scripts';
import { type Call, type Callee, calleeSchema } from './callees';
import type { Bindings, ContractOutline, DocumentedFunction, Notation } from './contracts';
import type { LineSpan } from './line-span';
import type { Condition } from './oracle-tree';
import type { ProgramSource, Runner } from './running';
import type { TestHome } from './test-homes';
import type { TestDraft } from './test-writer';

/** Calling a documented function to check its assertions, and writing them as tests. */
export interface ContractChecks {
  /** A process of the language's own, or a driver that its `Running` capability hosts. */
  calling: OwnCalling | HostedCalling;
  spelling: Spelling;
  draftTest(subject: ContractTest): Promise<TestDraft>;
  /** The calls whose result a variable takes, in the order of the text. */
  callsIn(test: TestFile): Promise<CallInTest[]>;
  /** A statement that asserts a condition in the style of a test file, and the file with it after the call. */
  assertAfter(test: TestFile, call: CallInTest, condition: string): Promise<{ statement: string; text: string }>;
}

export interface OwnCalling {
  kind: 'own';
  /** It serves all the files of one project. Rejects with a `ProblemError` if there is nothing to run them with. */
  open(workspace: Workspace, signal?: AbortSignal): Promise<Caller>;
}

export interface HostedCalling {
  kind: 'hosted';
  /** Code that loads the file, and carries out the `job` of each plan. */
  program(file: CheckedFile): Promise<ProgramSource>;
  /** For a language whose types are gone at run time. Without it, the driver is asked. */
  describer?(file: CheckedFile, runner: Runner): Promise<Describer>;
  /** How such a language's conditions are written for its runtime. */
  runsAs?: Notation;
}

export interface CheckedFile {
  workspace: Workspace;
  path: string;
  moduleName: string;
  outline: ContractOutline;
  notation: Notation;
}

export interface Describer {
  describe(target: DocumentedFunction, exceptions: string[]): Promise<Description>;
  recipes(typeName: string): Promise<Recipes>;
}

/** Makes real calls, contained. */
export interface Caller extends Describer {
  /** Turns to a file. Rejects with a `ProblemError` if it cannot be loaded. */
  load(file: CheckedFile): Promise<void>;
  /** It stops after a call that hangs or crashes. With `afresh`, no earlier call has left anything behind. */
  call(trial: CallTrial, calls: Call[], afresh?: boolean): Promise<CallResult[]>;
  /** For a language with a compiler that may refuse a call which reflection can make. */
  compiles?(statements: string[]): Promise<boolean>;
  close(): Promise<void>;
}

/** A refusal is the end of a sentence, such as `it is private to its class`. */
export const refusalSchema = z.object({ refused: z.string() });
export const descriptionSchema = z.union([refusalSchema, calleeSchema]);
export type Description = z.infer<typeof descriptionSchema>;

/** What to call, and what to evaluate around each call. */
export interface CallTrial {
  target: DocumentedFunction;
  callee: Callee;
  before: Condition[];
  after: Condition[];
}

/** Null where evaluating the condition failed. */
const truthsSchema = z.array(z.boolean().nullable()).default([]);

export const callResultSchema = z.object({
  /** `unbuilt`: making an input failed. `lost`: it hung, or ended the process. */
  ending: z.enum(['returned', 'raised', 'unbuilt', 'lost']),
  /** The result, or the exception as `Type: message`. */
  shown: z.string(),
  before: truthsSchema,
  after: truthsSchema,
  /** The `after` conditions on the result and on a second copy of the inputs, which the call never saw. */
  untouched: truthsSchema,
  /** Why one of the `after` conditions could not be evaluated. */
  afterError: z.string().optional(),
  /** The documented exceptions that the raised one is an instance of. */
  matches: z.array(z.string()).default([]),
  /** The exception speaks of the surroundings or of unsuitable inputs, such as a lack of memory. */
  misfit: z.boolean().optional(),
  /** The exception came only when the result was read, as a generator's does. */
  late: z.boolean().optional(),
  /** The result is lazy, and was not read to its end. */
  unfinished: z.boolean().optional(),
  /** A stand-in answered something. */
  invented: z.boolean().optional(),
  /** What was recorded and not performed, with its arguments. */
  effects: z.string().optional(),
  /** The effects that containment refused. */
  refused: z.array(z.string()).optional(),
});
export type CallResult = z.infer<typeof callResultSchema>;

export const lostCall = (how: string): CallResult => callResultSchema.parse({ ending: 'lost', shown: how });

export type Expectation =
  | { kind: 'raises'; exception: string; late: boolean }
  /** The condition is asserted on the inputs, and the call has only to return. */
  | { kind: 'accepts'; condition: string }
  | { kind: 'ensures'; condition: string };

export interface ContractTest {
  file: CheckedFile;
  home: TestHome;
  target: DocumentedFunction;
  callee: Callee;
  /** What the test shows, in plain words: `raises ValueError when n is less than 0`. */
  title: string;
  /** The documentation's own words. */
  sentence: string;
  call: Call;
  expectation: Expectation;
  /** The constants and types that the expectation names, as the function's own file spells them. */
  names: string[];
}

/** `result = callee(arguments)` in a test. */
export interface CallInTest extends LineSpan {
  /** The files that may declare or pass on the function, each with its dotted name there, likeliest first. */
  origins: { path: string; name: string }[];
  /** `text` is missing where evaluating the argument again might not give the same value. */
  arguments: { keyword?: string; text?: string; typeName?: string }[];
  bindings: Pick<Bindings, 'receiver' | 'result'>;
  isAwaited: boolean;
}

export interface TestFile {
  workspace: Workspace;
  path: string;
  text: string;
}
