import { join } from 'node:path';
import type { Sandbox } from '../../../process/containment';
import { findSandbox } from '../../../process/sandbox';
import { ProbeRunner, runMessageSchema } from '../../probe-runner';
import type { Runner, Running } from '../../running';
import { findRuntime, type PythonRuntime, startProbe, startupProblem } from '../start-probe';
import { pythonWitnessWriter } from '../test-writer/witness-test';
import { inferSlots } from '../uses/infer-slots';
import { writeCaller } from './given-call';

export const pythonRunning: Running = {
  witnessWriter: pythonWitnessWriter,
  constructs: true,
  async locate(workspace, signal) {
    const [runtime, sandbox] = await Promise.all([findRuntime(workspace, signal), findSandbox()]);
    return {
      identity: JSON.stringify([runtime.interpreter.path, workspace.project, runtime.environment.variables]),
      start: async () => pythonRunner(runtime, sandbox),
    };
  },
};

function pythonRunner(python: PythonRuntime, sandbox: Sandbox | undefined): Runner {
  // The seed of a run is in its plan. This one fixes the order of sets, alike for a warm process and a new one.
  const options = { request: { service: 'running', seed: 0 }, containment: { sandbox, allowNetwork: false } };
  return new ProbeRunner({
    name: 'Python',
    program: python.interpreter.path,
    sandbox: sandbox?.name,
    extensions: ['.py'],
    graceSeconds: 20,
    infer: inferSlots,
    writeCaller,
    start: () => startProbe(python, runMessageSchema, options),
    context: ({ project }) => ({ importFolders: [project, join(project, 'src')] }),
    startupProblem: (ending, output) => startupProblem(python.interpreter, ending, output),
  });
}
