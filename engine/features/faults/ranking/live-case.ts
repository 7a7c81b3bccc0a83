import type { CaseFile } from '../case-file';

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
  inSlice?: { computes: boolean; makesVoid: boolean };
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

/** What a closer look at the code and the runs shows, in a language that allows one. */
export interface CloseLook {
  passingTests: { id: string; source: string }[];
  /** One for each candidate, in their order. `lastStep` grows with the time at which it last ran. */
  functions: { branches: { failed: number; passed: number }[]; lastStep: number; looseEnds: LooseEnd[] }[];
}
