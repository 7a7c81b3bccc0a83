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
  hunks: Hunk[];
  /** It refused, or dropped, arguments that it was called with. */
  refusedCall?: boolean;
}
