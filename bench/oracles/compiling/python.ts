import { join } from 'node:path';
import type { SuggestedFile } from '../../../engine/features/oracles/suggestion';
import { runProgram } from '../../../engine/process/run-program';

/** Python has no types to check, so each assertion must compile and use only names that its function can see. */
export async function compilePython(files: SuggestedFile[], scratch: string): Promise<string[]> {
  const checks = files.map(({ path, functions }) => ({
    path,
    checks: functions.flatMap(({ target, suggestions }) =>
      suggestions.map(({ report }) => ({
        assertion: report.assertion,
        names: target.parameters.map(({ name }) => name),
      })),
    ),
  }));
  const { status, stdout, stderr } = await runProgram({
    command: 'python3',
    args: [join(import.meta.dirname, 'compile_assertions.py')],
    cwd: scratch,
    input: JSON.stringify(checks.filter((each) => each.checks.length > 0)),
    seconds: 600,
  });
  return status === 0 ? stdout.toString().split('\n').filter(Boolean) : [`python3 failed: ${stderr}`];
}
