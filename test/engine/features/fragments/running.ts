import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll } from 'vitest';
import { RunnerPool } from '../../../../engine/experiments/runner-pool';
import { runFragment } from '../../../../engine/features/fragments/run-fragment';
import type { RunOptions, RunRequest } from '../../../../engine/features/fragments/run-request';
import { type RunReport, runReportSchema } from '../../../../engine/reports/run';
import { dedent, pythons } from '../../../support/project';

export type Asking = Partial<RunRequest> & RunOptions & { python?: string };

/** Runs code in one warm interpreter for the whole test file, as the editor does. */
export function warmRunning() {
  const pool = new RunnerPool();
  const cwd = mkdtempSync(join(tmpdir(), 'test-'));
  afterAll(async () => {
    await pool.close();
    rmSync(cwd, { recursive: true, force: true });
  });
  const runFile = async (file: string, { python = pythons.bare, ...asking }: Asking = {}) => {
    const request = { cwd, file, overrides: { python: { interpreter: python } }, ...asking };
    return runReportSchema.parse(await runFragment(request, { pool, ...asking }));
  };
  const run = (code: string, asking: Asking = {}) =>
    runFile('Untitled-1', { untitled: { text: dedent(code), language: 'python' }, ...asking });
  return { run, runFile };
}

export const missed = ({ coverage, problem }: RunReport) =>
  problem ?? coverage.executable.filter((line) => !coverage.executed.includes(line));

export const invented = ({ runs }: RunReport, index = 0) =>
  Object.fromEntries(runs[index]?.injected.map(({ key, value }) => [key, value]) ?? []);

export const lines = (startLine: number, endLine: number) => ({ startLine, endLine });
