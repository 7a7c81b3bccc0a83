import { join } from 'node:path';
import { runProgram } from '../../engine/process/run-program';

/** Makes a Python environment with no packages in a scratch folder, so that figures do not depend on what is installed. */
export async function bareInterpreter(scratch: string, python: string): Promise<string> {
  const environment = join(scratch, 'environment');
  const made = await runProgram({ command: python, args: ['-m', 'venv', '--without-pip', environment], cwd: scratch });
  if (made.status !== 0)
    throw new Error(`${python} could not make an environment. Give another as --python.\n${made.stderr}`);
  return join(environment, 'bin', 'python');
}
