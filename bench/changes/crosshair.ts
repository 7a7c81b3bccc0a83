import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Sandbox } from '../../engine/process/containment';
import { runProgram } from '../../engine/process/run-program';
import type { Case } from './cases';
import type { Answer } from './scores';

const secondsEach = 5;

/** Asks `crosshair diffbehavior` about one pair, inside the sandbox. Its time includes its start. */
export async function askCrossHair(row: Case, program: string, sandbox: Sandbox, scratch: string): Promise<Answer> {
  writeFileSync(join(scratch, 'version_a.py'), row.old);
  writeFileSync(join(scratch, 'version_b.py'), row.new);
  const asked = ['diffbehavior', `version_a.${row.function}`, `version_b.${row.function}`];
  const limit = [`--per_condition_timeout=${secondsEach}`];
  // A cached module could outlive its source, since both versions are rewritten within a second.
  const env = { ...process.env, PYTHONDONTWRITEBYTECODE: '1' };
  const start = performance.now();
  const { status, stdout, stderr } = await runProgram({
    command: program,
    args: [...asked, ...limit],
    env,
    cwd: scratch,
    containment: { sandbox, allowNetwork: false },
    writable: scratch,
    seconds: 6 * secondsEach,
  });
  const found = stdout.toString().includes('Given:');
  if (!found && status !== 0) console.error(`CrossHair gave no answer on ${row.id}. ${stderr.slice(-200)}`);
  const verdict = found ? 'changed' : status === 0 ? 'preserved' : 'inconclusive';
  return { row, verdict, milliseconds: performance.now() - start };
}
