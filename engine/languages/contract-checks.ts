import type { Workspace } from '../workspace/workspace';
import type { Bindings, Notation } from './contracts';
import type { LineSpan } from './line-span';

/** What differs by language in checking a function's assertions, and in adding them to a test that exists. */
export interface ContractChecks {
  /** For a language whose types are gone at run time: how its conditions are written for its runtime. */
  runsAs?: Notation;
  /** Whether a file's types rule inputs out. Those in comments do not, and Java's let any object be null. */
  excludesInputs(path: string): boolean;
  /** The calls whose result a variable takes, in the order of the text. */
  callsIn(test: TestFile): Promise<CallInTest[]>;
  /** A statement that asserts a condition in the style of a test file, and the file with it after the call. */
  assertAfter(test: TestFile, call: CallInTest, condition: string): Promise<{ statement: string; text: string }>;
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
