import { expect } from 'vitest';
import { explainPath } from '../../engine/features/faults/explain-path';
import type { ExplainOptions, ExplainRequest } from '../../engine/features/faults/explain-request';
import { type ExplainReport, explainReportSchema } from '../../engine/reports/explain';
import type { SettingsLayer } from '../../engine/workspace/settings-schema';
import { pythons, snapshot } from './project';

export interface Asking extends Partial<ExplainRequest>, ExplainOptions {
  python?: string;
  budgets?: SettingsLayer['budgets'];
  /** For a test that itself writes into the project. */
  writes?: boolean;
}

/** Budgets that no machine is too slow for, so that results do not depend on speed. */
const ampleBudgets = { neighbourSeconds: 60, experimentSeconds: 120, historySeconds: 120 };

export const noExperiments = { experimentSeconds: 0 };

/** Explains a failure, and checks what holds of every report: it fits its schema, and no file changed. */
export async function explain(cwd: string, file: string, asking: Asking = {}): Promise<ExplainReport> {
  const { python = pythons.usual, budgets, writes, test, line, ids, base, seed, unsaved, overrides } = asking;
  const before = snapshot(cwd);
  const layer = {
    ...overrides,
    python: { interpreter: python, ...overrides?.python },
    budgets: { ...ampleBudgets, ...budgets },
  };
  const report = await explainPath({ cwd, file, test, line, ids, base, seed, unsaved, overrides: layer }, asking);
  if (!writes) expect(snapshot(cwd)).toEqual(before);
  return explainReportSchema.parse(report);
}

export const namesOf = ({ suspects }: ExplainReport) => suspects.map(({ name }) => name);

export const resultsOf = ({ tests }: ExplainReport) =>
  tests.map(({ id, status }) => `${id.replace(/^.*?::/, '')} ${status}`);

/** The least project with a fault that one edit mends. */
export const clampProject = {
  'limits.py': `
    def clamp(value, low, high):
        if value < low:
            return low
        if value > high:
            return low
        return value`,
  'test_limits.py': `
    from limits import clamp

    def test_inside():
        assert clamp(5, 0, 9) == 5

    def test_below():
        assert clamp(-3, 0, 9) == 0

    def test_above():
        assert clamp(12, 0, 9) == 9`,
};
