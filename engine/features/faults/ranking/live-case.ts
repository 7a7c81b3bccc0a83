import type { Candidate, CaseFile } from '../case-file';
import type { Slip } from '../slips/slip';

/** A case with what only a live run can tell: lines, calls, and uncommitted changes. */
export interface LiveCase {
  caseFile: CaseFile;
  /** How many tests failed, neighbours included. */
  failures: number;
  /** Whether an assertion failed, as against an exception or a hang. */
  assertion: boolean;
  /** One for each candidate, in their order. */
  observations: Observation[];
  closeLook?: CloseLook;
  causeLook?: CauseLook;
}

export interface Observation {
  /** How many failing and passing tests reached the function, and each line of it that the failing test ran. */
  failed: number;
  passed: number;
  lines: { failed: number; passed: number }[];
  reach?: {
    calls: number;
    depth: number;
    /** It ran during the statement of the test that failed. */
    duringFailure: boolean;
    onlyInFixtures: boolean;
    /** How many of its lines first ran during that statement. The test's earlier checks vouch for the others. */
    newLines: number;
    /** It ran during that statement alone. */
    allNew: boolean;
  };
  refusedCall: boolean;
  /** Its part in what the failures were seen to depend on. */
  inSlice?: {
    computes: boolean;
    makesVoid: boolean;
    lines: { failed: number; passed: number }[];
    /** How many operators, literals and calls are on those that do more than call the project's functions. */
    work: number;
    /** From 0 to 1: how far back in the slice it begins. */
    depth: number;
    /** The share of its lines there that do no more. */
    delegated: number;
  };
  /** An error began in it during a failing test, although other code may have caught that. */
  threw?: boolean;
  slips?: Pick<Slip, 'kind' | 'share'>[];
  /** The run warned that one of its lines had no effect. */
  warned?: boolean;
  changed: boolean;
}

/** A sign that a change was left half done. */
export interface LooseEnd {
  /** A declaration that nothing uses, arguments that are dropped, or a field that is never set. */
  kind: 'unused' | 'dropped' | 'unset';
  name: string;
  /** From 0 to 1: how much of the blame falls on this function, where it could fall on several. */
  share: number;
}

/** What is known once the failure has been followed back. */
export interface CauseLook {
  passingTests: CloseLook['passingTests'];
  /** The constants, fields and lines of data that may be at fault. `readingScore` is the Ochiai score of the line that reads one. */
  values: {
    candidate: Candidate;
    key: string;
    readerId?: string;
    readingScore: number;
    isFollowed: boolean;
    isData: boolean;
    /** An error began on the line that reads it, as when a schema refuses a request. */
    isAtError: boolean;
  }[];
}

/** What a closer look at the code and the runs shows, in a language that allows one. */
export interface CloseLook {
  passingTests: { id: string; source: string }[];
  /** One for each candidate, in their order. `lastStep` grows with the time at which it last ran. */
  functions: { branches: { failed: number; passed: number }[]; lastStep: number; looseEnds: LooseEnd[] }[];
}
