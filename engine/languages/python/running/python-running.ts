import { findSandbox } from '../../../process/sandbox';
import type { Running } from '../../running';
import { findRuntime } from '../start-probe';
import { PythonRunner } from './python-runner';

export const pythonRunning: Running = {
  async locate(workspace, signal) {
    const [runtime, sandbox] = await Promise.all([findRuntime(workspace, signal), findSandbox()]);
    return {
      identity: JSON.stringify([runtime.interpreter.path, workspace.project, runtime.environment.variables]),
      start: async () => new PythonRunner(runtime, sandbox),
    };
  },
};
