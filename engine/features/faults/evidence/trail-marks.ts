import type { TestResult } from '../../../languages/testing';
import type { Hunk } from '../../../workspace/line-edits';
import type { LooseEnd } from '../ranking/live-case';
import type { Slip } from '../slips/slip';
import type { Unit } from './function-index';
import type { TestProject } from './test-project';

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
    /** Those of them that do more than call the project's functions. */
    ownLines: Set<number>;
    /** It does more there than hand on what others made. */
    computes: boolean;
    /** Where a NaN or a missing value that reaches the failure first arose. */
    voidLine?: number;
    /** From 0 to 1: how far back in the slice it begins. */
    depth: number;
  };
  /** Where an error began in it during a failing test, although other code may have caught that. */
  threwAt?: number;
  slips?: Slip[];
  /** The run warned that one of its lines had no effect. */
  warning?: { text: string; line: number };
  hunks: Hunk[];
  /** It refused, or dropped, arguments that it was called with. */
  refusedCall?: boolean;
}

export type FoundSlip = [Trail, Slip];

export function trailFinder(
  { functions }: TestProject,
  trails: Trail[],
): (path: string, line: number) => Trail | undefined {
  const byUnit = new Map<Unit | undefined, Trail>(trails.map((trail) => [trail.unit, trail]));
  return (path, line) => byUnit.get(functions.functionAt(path, line));
}
