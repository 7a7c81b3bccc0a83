import { join } from 'node:path';
import * as z from 'zod';
import { runProgram } from '../../engine/process/run-program';
import { shippedPath } from '../../engine/workspace/paths';
import { digestOf } from './cases';
import type { Checker } from './measure';
import { logged, type Rewritten } from './rewrites';

const editsSchema = z.array(
  z.object({ method: z.string(), file: z.string(), what: z.string(), old: z.string(), new: z.string() }),
);

/** Checks harmless edits to the private parts of real classes. Each edit gets the worst verdict of its functions. */
export async function measureClasses(
  checker: Checker,
  packages: string,
  scratch: string,
  count: number,
  isWanted: (method: string, file: string) => boolean,
): Promise<Rewritten[]> {
  const args = [shippedPath('bench', 'changes', 'rework_classes.py'), packages, join(scratch, 'classes')];
  const command = shippedPath('.cache', 'tools', 'bin', 'python');
  const { status, stdout, stderr } = await runProgram({ command, args, cwd: scratch, seconds: 600 });
  if (status !== 0) throw new Error(`The classes could not be edited:\n${stderr}`);
  const edits = editsSchema.parse(JSON.parse(stdout.toString())).sort((a, b) => digestOf(a.file) - digestOf(b.file));
  const all: Rewritten[] = [];
  for (const { method, file, what, old, new: now } of edits) {
    if (!isWanted(method, file) || all.filter((each) => each.method === method).length >= count) continue;
    const { report, milliseconds } = await checker.check(join(scratch, 'classes', file), old, now);
    const { verdict = 'inconclusive', functions, files, problem } = report;
    const worst = functions.find((each) => each.verdict === verdict);
    const reason = worst ? `${worst.name}: ${worst.reason}` : (problem?.cause ?? files[0]?.reason ?? '');
    const time = milliseconds.reduce((sum, each) => sum + each, 0);
    all.push(logged({ id: `${file}:${what}`, method, result: { verdict, reason }, milliseconds: time }));
  }
  return all;
}
