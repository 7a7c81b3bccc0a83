import type { LineSpan } from './line-span';
import type { Mutation } from './mutation';
import type { Observation } from './observations';
import type { ValueType } from './oracle-tree';
import type { AssertionTest, Fact, RecordedWitness, TestDraft, TestSubject } from './test-writer';

/** What differs by language in turning calls into assertions, and in putting those to the proof. */
export interface Observing {
  /** The bodies of the functions that these spans hold. One that has no code is left out. */
  bodies(text: string, spans: LineSpan[]): Promise<FunctionBody[]>;
  /** The values of the constants that these spans declare. A language lacks it if it works them out once, and not in each run. */
  constants?(text: string, spans: LineSpan[]): Promise<FunctionBody[]>;
  /** A condition: two expressions give equal values of this type. Its parts stand around and between them. */
  equality(type: ValueType): [before: string, between: string, after: string];
  /** Both may throw `Unwritable`. */
  describe(subject: TestSubject, each: TestCase): Promise<CaseText>;
  draft(subject: TestSubject, test: ObservedTest): Promise<TestDraft>;
}

/** The statements of a function, or the value of a constant, that a fault may alter, between two offsets of the file's text. */
export interface FunctionBody {
  span: LineSpan;
  start: number;
  end: number;
  /** Coarser than a language's `mutations`, which are meant as fixes: a result that is lost, a branch that is forced. */
  breakages: Mutation[];
  /** What takes the place of the statements, so that one of several versions of them runs. */
  switched(choice: Switch): string;
}

/** The code itself, or a choice by whether the fault's number is below `limit`. */
export type Switch = string | { limit: number; below: Switch; others: Switch };

/** This call gives these values, or raises this. The facts are written as those of an observation. */
export interface Example {
  kind: 'example';
  error?: { type: string; home?: string };
  facts: Fact[];
}

export type Property = Extract<AssertionTest['expectation'], { kind: 'ensures' }>;

export interface TestCase {
  call: Observation | RecordedWitness;
  check: Example | Property;
}

export interface CaseText {
  /** The statements of a test that holds this case alone. */
  lines: string[];
  /** The call, after whatever sets it up. */
  call: string;
  /** The same with all that is asserted, free of any framework. */
  claim: string;
  /** The same for cases that can share a test. */
  shape?: string;
}

export interface ObservedTest {
  /** In plain words. */
  title: string;
  /** Several have the same `shape`. */
  cases: TestCase[];
  /** For a property: the types of all arguments. Where the project has a library that generates values, it is used. */
  generated?: ValueType[];
}
