import { findSandbox } from '../../../process/sandbox';
import type { Running } from '../../running';
import { findRuntime } from '../start-probe';
import { draftPythonTest } from '../witness-tests/draft-test';
import { PythonRunner } from './python-runner';

export const pythonRunning: Running = {
  draftTest: draftPythonTest,
  async locate(workspace, signal) {
    const [runtime, sandbox] = await Promise.all([findRuntime(workspace, signal), findSandbox()]);
    return {
      identity: JSON.stringify([runtime.interpreter.path, workspace.project, runtime.environment.variables]),
      start: async () => new PythonRunner(runtime, sandbox),
    };
  },
};
