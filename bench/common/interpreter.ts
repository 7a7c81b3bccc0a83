import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { runProgram } from '../../engine/process/run-program';
import { shippedPath } from '../../engine/workspace/paths';

/** A Python with these packages and nothing else, so that figures do not depend on what happens to be installed. */
export async function interpreterWith(name: string, packages: string[]): Promise<string> {
  const folder = shippedPath('.cache', name);
  const [python, stamp] = [join(folder, 'bin', 'python'), join(folder, packages.join())];
  if (existsSync(stamp)) return python;
  const steps = [
    { command: 'python3', args: ['-m', 'venv', folder] },
    { command: python, args: ['-m', 'pip', 'install', '-q', '--only-binary=:all:', ...packages] },
  ];
  for (const step of steps) {
    const { status, stderr } = await runProgram({ ...step, cwd: shippedPath(), seconds: 300 });
    if (status !== 0)
      throw new Error(
        `No environment with ${packages.join(', ')} could be made. Check that pip can install them.\n${stderr}`,
      );
  }
  writeFileSync(stamp, '');
  return python;
}

export const numpyInterpreter = (): Promise<string> => interpreterWith('python-numpy', ['numpy==2.1.3']);
