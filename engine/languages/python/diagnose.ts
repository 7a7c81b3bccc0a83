import type { DoctorCheck } from '../../reports/doctor';
import { ProblemError } from '../../workspace/problem-error';
import type { Workspace } from '../../workspace/workspace';
import { chooseRunner } from './choose-runner';
import { findRuntime } from './start-probe';
import { startTesting } from './test-runner';

export async function diagnosePython(workspace: Workspace, signal?: AbortSignal): Promise<DoctorCheck[]> {
  try {
    const runtime = await findRuntime(workspace, signal);
    const { probe, hello } = await startTesting(runtime, chooseRunner(runtime), { files: [], seed: 0 }, signal);
    await probe.close();
    const { path, foundBy } = runtime.interpreter;
    const cure = `For pytest's tests, run \`${path} -m pip install pytest\`.`;
    return [
      { name: 'Python', status: 'found', detail: `${hello.version} at ${path}, found by ${foundBy}` },
      hello.framework === 'django'
        ? { name: 'Python tests', status: 'found', detail: "run with Django's test command" }
        : hello.hasPytest
          ? { name: 'pytest', status: 'found', detail: 'installed for that Python' }
          : { name: 'pytest', status: 'missing', detail: 'not installed, so tests run with unittest', cure },
    ];
  } catch (error) {
    if (!(error instanceof ProblemError)) throw error;
    return [{ name: 'Python', status: 'missing', detail: error.problem.cause, cure: error.problem.cure }];
  }
}
