import { type FailedResult, hasFailed } from '../../../experiments/checks/test-results';
import type { StepRecord } from '../../../languages/step-record';
import type { TestInfo, TestResult, TestSession } from '../../../languages/testing';
import type { Problem } from '../../../reports/common';
import type { ExplainReport, RecordedCall } from '../../../reports/explain';
import type { Hunk } from '../../../workspace/line-edits';
import type { Slice } from '../chain/slice';
import type { Unit } from './function-index';

/** A runner that loads a file anew for each run may fail to, although it has listed the file's tests. */
export const failedToLoad = (result: TestResult): boolean => result.failure?.phase === 'import';

export interface Change {
  committed: string;
  hunks: Hunk[];
}

/** Everything that has been observed so far. */
export class GatheredEvidence {
  /** The results of the tests that the user asked about. */
  asked: TestResult[] = [];
  picked: ExplainReport['picked'];
  readonly neighbours: TestResult[] = [];
  tests = new Map<string, TestInfo>();
  /** By path, the files with uncommitted changes. */
  changes = new Map<string, Change>();
  /** What the process of the tests that were asked about had opened when they ended. */
  filesRead: ReadonlySet<string> = new Set();
  /** What containment refused them, if they ran contained. */
  readonly refused: string[] = [];
  readonly calls = new Map<Unit, RecordedCall[]>();
  /** What the first few failures were seen to depend on, and what their runs warned of. */
  readonly slices = new Map<TestResult, Slice>();
  readonly warnings = new Map<TestResult, StepRecord['warnings']>();
  notes = new Set<string>();
  environment?: TestSession['environment'];
  /** How long the test runner took to start and load the first file. */
  startupSeconds = 0;
  readonly outputs = new Map<TestResult, string>();
  /** The neighbours have had their turn. */
  gathered = false;
  /** Set once a test has been seen both to pass and to fail. */
  flaky?: Problem;

  get failing(): FailedResult[] {
    return this.asked.filter(hasFailed);
  }

  get all(): TestResult[] {
    return [...this.asked, ...this.neighbours];
  }

  /** The evidence on some of its failures, with all its passing tests for neighbours. */
  about(failures: FailedResult[]): GatheredEvidence {
    const { tests, changes, notes, environment, gathered } = this;
    const part = Object.assign(new GatheredEvidence(), { tests, changes, notes, environment, gathered });
    part.asked = [...failures];
    for (const result of this.all) if (result.status === 'passed') part.neighbours.push(result);
    return part;
  }

  learnFrom(session: TestSession): void {
    this.environment ??= session.environment;
    for (const test of session.tests) this.tests.set(test.id, test);
    for (const note of session.notes) this.notes.add(note);
  }

  /** The file to load for a result. A file that failed to load has no tests, so it is remembered as one. */
  fileOf(result: TestResult): string {
    const test = this.tests.get(result.testId);
    if (!test) throw new Error(`The test runner reported on ${result.testId}, which it never listed.`);
    return test.file;
  }
}
