import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import * as z from 'zod';
import type { Location } from '../../engine/reports/common';
import { canonicalPath, shippedPath } from '../../engine/workspace/paths';
import { readJsonLines } from '../common/json-lines';

const caseSchema = z.object({
  id: z.string(),
  package: z.string(),
  root: z.string(),
  interpreter: z.string(),
  testFile: z.string(),
  test: z.string(),
  file: z.string(),
  function: z.string(),
  startLine: z.int(),
  endLine: z.int(),
  exception: z.string(),
  fixedSource: z.string(),
});
type PythonCase = z.infer<typeof caseSchema>;

/** A project laid out with one fault in it. Paths are relative to `root`. */
export interface RegressionCase {
  id: string;
  package: string;
  root: string;
  /** The faulty function. */
  file: string;
  startLine: number;
  endLine: number;
  /** Those are the faulty lines, and whatever holds one of them is right. */
  isOnlyTheLines?: boolean;
  /** What stands in place of those lines when the test passes, in Latin-1, which keeps every byte. */
  fixedLines: string[];
  /** What follows `inquest explain`. */
  explainArgs: string[];
  /** The command line that runs the test's file without Inquest. */
  plainRun: string[];
  /** More environment variables for both. */
  env?: Record<string, string>;
  /** Where cases share a folder: puts the fault in, and gives what takes it out again. */
  enter?(timePlainRun: boolean): Promise<() => void>;
}

/** Lays out those of a manifest's cases whose id is wanted, downloading what they need on first use. */
export type CaseSource = (manifest: string, wanted: (id: string) => boolean) => Promise<RegressionCase[]>;

export const casesFolder = join(import.meta.dirname, 'cases');
export const cacheFolder = canonicalPath(shippedPath('.cache', 'regressions'));

/** Lays out the cases of a manifest as projects, downloading their releases on first use. */
export const prepareCases = (manifest: string, ids: string[] = []): (PythonCase & RegressionCase)[] =>
  runScript('prepare.py', manifest, ids, caseSchema).map((row) => ({
    ...row,
    fixedLines: Buffer.from(row.fixedSource).toString('latin1').replace(/\n$/, '').split('\n'),
    explainArgs: [row.test, '--python', row.interpreter],
    plainRun: [row.interpreter, '-m', 'pytest', '-q', '-p', 'no:cacheprovider', row.testFile],
  }));

export const pythonCases: CaseSource = async (manifest, wanted) => {
  const ids: string[] = [];
  for await (const { id } of readJsonLines(manifest, z.object({ id: z.string() }))) if (wanted(id)) ids.push(id);
  return ids.length > 0 ? prepareCases(manifest, ids) : [];
};

export function runScript<Row>(script: string, manifest: string, ids: string[], schema: z.ZodType<Row>): Row[] {
  const args = [join(import.meta.dirname, 'mining', script), manifest, cacheFolder, ...ids];
  const { stdout, error } = spawnSync('python3', args, {
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 'inherit'],
    maxBuffer: 1 << 28,
  });
  if (error || !stdout.trim())
    throw new Error(
      `${script} gave no cases. It needs python3 (3.11 or later) and bubblewrap. ${error?.message ?? ''}`,
    );
  return stdout
    .trim()
    .split('\n')
    .map((line) => schema.parse(JSON.parse(line)));
}

/** The lines of a fixed file that take the place of a span of the faulty one. The two differ nowhere else. */
export function linesInPlaceOf(faulty: string, fixed: string, span: { startLine: number; endLine: number }): string[] {
  const lines = fixed.split('\n');
  return lines.slice(span.startLine - 1, span.endLine + lines.length - faulty.split('\n').length);
}

/** A function inside the faulty one counts as that one. `location` is relative to the case's root. */
export function isFaulty(regression: RegressionCase, { file, startLine, endLine }: Location): boolean {
  if (file !== regression.file) return false;
  return regression.isOnlyTheLines
    ? startLine <= regression.endLine && endLine >= regression.startLine
    : startLine >= regression.startLine && endLine <= regression.endLine;
}
