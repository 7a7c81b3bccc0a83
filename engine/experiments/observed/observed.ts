import type { ContractOutline, DocumentedFunction } from '../../languages/contracts';
import type { Language } from '../../languages/language';
import type { CaseText, Observing, TestCase } from '../../languages/observing';
import { type TestSubject, Unwritable } from '../../languages/test-writer';
import type { Workspace } from '../../workspace/workspace';
import type { Fault } from './faults';

/** A file whose functions are observed. */
export interface ObservedFile {
  workspace: Workspace;
  path: string;
  language: Language;
  observing: Observing;
  outline: ContractOutline;
  /** What its tests are written for, but for the function. */
  home: Omit<TestSubject, 'function'>;
  /** Of the test files that are named after it. */
  testTexts: string[];
  seed: number;
  signal: AbortSignal;
  /** Whether a text may stand in a test, and so holds no secret and nothing of this machine. */
  mayShow(text: string): boolean;
}

/** An example or a property that calls bore out, and that catches some fault. */
export interface Assertion {
  source: 'recorded' | 'constructed' | 'invented';
  /** An example has one. */
  cases: TestCase[];
  /** Of the first case. */
  text: CaseText;
  /** The condition that last decided an example's way, and how it came out. */
  decided?: { condition: string; value: boolean };
  property?: { words: string; expression: string; calls: number };
  /** For a recorded call: the test that made it. */
  test?: string;
  catches: Fault[];
}

export interface Observed {
  target: DocumentedFunction;
  subject: TestSubject;
  assertions: Assertion[];
  /** Those that were put into it. */
  faults: Fault[];
  /** Why it has no assertion. */
  reason?: string;
  /** What it gives depends on the time, on chance or on an address. */
  isUnsteady?: boolean;
  /** Some call ended in an error, so generated arguments may too. */
  mayRaise?: boolean;
  /** How many of the project's tests call it, and whether they catch each fault that they were run with. */
  tests?: { count: number; catches: Map<Fault, boolean> };
}

/** Undefined if no test can hold it. */
export async function textOf(
  { observing, mayShow }: ObservedFile,
  subject: TestSubject,
  each: TestCase,
): Promise<CaseText | undefined> {
  try {
    const text = await observing.describe(subject, each);
    return mayShow(text.lines.join('\n')) ? text : undefined;
  } catch (error) {
    if (error instanceof Unwritable) return undefined;
    throw error;
  }
}
