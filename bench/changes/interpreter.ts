import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { runProgram } from '../../engine/process/run-program';
import { shippedPath } from '../../engine/workspace/paths';

const numpy = 'numpy==2.1.3';

/** A Python with numpy and nothing else, so that figures do not depend on what happens to be installed. */
export async function numpyInterpreter(): Promise<string> {
  const folder = shippedPath('.cache', 'python-numpy');
  const [python, stamp] = [join(folder, 'bin', 'python'), join(folder, numpy)];
  if (existsSync(stamp)) return python;
  const steps = [
    { command: 'python3', args: ['-m', 'venv', folder] },
    { command: python, args: ['-m', 'pip', 'install', '-q', '--only-binary=:all:', numpy] },
  ];
  for (const step of steps) {
    const { status, stderr } = await runProgram({ ...step, cwd: shippedPath(), seconds: 300 });
    if (status !== 0) throw new Error(`No environment with ${numpy} could be made. Give one as --python.\n${stderr}`);
  }
  writeFileSync(stamp, '');
  return python;
}
