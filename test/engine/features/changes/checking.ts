import { join } from 'node:path';
import { afterAll } from 'vitest';
import { RunnerPool } from '../../../../engine/experiments/runner-pool';
import { checkChanges } from '../../../../engine/features/changes/check-changes';
import type { CheckRequest } from '../../../../engine/features/changes/check-request';
import { type CheckReport, checkReportSchema } from '../../../../engine/reports/check';
import { checkout, dedent, pythons } from '../../../support/project';

export const pool = new RunnerPool();
afterAll(() => pool.close());

export const overrides = { python: { interpreter: pythons.bare } };

export async function check(request: CheckRequest): Promise<CheckReport> {
  return checkReportSchema.parse(await checkChanges({ overrides, ...request }, { pool }));
}

/** As unsaved text, always in one folder, so that one interpreter serves all. */
export function compare(
  old: string,
  now: string,
  rest: Partial<CheckRequest> = {},
  file = 'module.py',
): Promise<CheckReport> {
  const cwd = join(checkout, 'examples', 'python-refactoring');
  return check({
    cwd,
    paths: [file],
    unsaved: { [join(cwd, file)]: dedent(now) },
    baseline: { kind: 'text', text: dedent(old), label: 'the checkpoint' },
    ...rest,
  });
}
