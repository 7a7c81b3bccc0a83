import { dirname } from 'node:path';
import { RunnerPool } from '../../engine/experiments/runner-pool';
import { checkChanges } from '../../engine/features/changes/check-changes';
import type { CheckReport } from '../../engine/reports/check';

interface Measured {
  report: CheckReport;
  /** For each function that ran, in order. The first also bears the reading of the file. */
  milliseconds: number[];
}

/** Checks edits as the editor does: unsaved text against a baseline, on a runner that stays warm. */
export class Checker {
  // Each package is a project of its own, and the files come in mixed order.
  // One function runs at a time, so that the gap between two starts is the time that it took.
  private readonly pool = new RunnerPool(8, 1);

  constructor(
    private readonly interpreter: string | undefined,
    private readonly seed = 0,
  ) {}

  async check(path: string, old: string, now: string): Promise<Measured> {
    const marks = [performance.now()];
    const report = await checkChanges(
      {
        cwd: dirname(path),
        paths: [path],
        unsaved: { [path]: now },
        includeTests: true,
        seed: this.seed,
        baseline: { kind: 'text', text: old, label: 'the old version' },
        overrides: { python: { interpreter: this.interpreter } },
      },
      { pool: this.pool, onProgress: () => marks.push(performance.now()) },
    );
    marks.push(performance.now());
    if (marks.length > 2) marks.splice(1, 1);
    return { report, milliseconds: marks.slice(1).map((mark, index) => mark - (marks[index] ?? 0)) };
  }

  close(): Promise<void> {
    return this.pool.close();
  }
}
