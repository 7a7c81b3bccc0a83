import type { TestResult } from '../../../languages/testing';
import type { Hunk } from '../../../workspace/line-edits';
import type { LooseEnd } from '../ranking/live-case';
import type { Unit } from './function-index';

/** What the runs showed of one function. */
export interface Trail {
  unit: Unit;
  /** The results that reached it. */
  failed: TestResult[];
  passed: TestResult[];
  /** The lines that the asked-about failing tests ran, each with how many failing and passing tests ran it. */
  lines: Map<number, { failed: number; passed: number }>;
  /** The same for branches, where the probe tells them apart. */
  branches: Map<number, { failed: number; passed: number }>;
  looseEnds?: LooseEnd[];
  /** How the first failing test to reach it did so. */
  reach?: {
    calls: number;
    depth: number;
    duringFailure: boolean;
    onlyInFixtures: boolean;
    newLines: number[];
    allNew: boolean;
    lastStep?: number;
  };
  /** Its part in what the failures were seen to depend on. */
  inSlice?: {
    lines: Set<number>;
    /** It does more there than hand on what others made. */
    computes: boolean;
    /** Where a NaN or a missing value that reaches the failure first arose. */
    voidLine?: number;
  };
  /** The run warned that one of its lines had no effect. */
  warning?: { text: string; line: number };
  hunks: Hunk[];
  /** It refused, or dropped, arguments that it was called with. */
  refusedCall?: boolean;
}
