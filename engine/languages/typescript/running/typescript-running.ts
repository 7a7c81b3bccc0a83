import { whyItFailed } from '../../../process/child';
import type { Sandbox } from '../../../process/containment';
import { Probe } from '../../../process/probe';
import { readLogIn } from '../../../process/read-log';
import { findSandbox } from '../../../process/sandbox';
import { makeScratch } from '../../../process/scratch';
import { shippedPath } from '../../../workspace/paths';
import { ProblemError } from '../../../workspace/problem-error';
import { ProbeRunner, runMessageSchema } from '../../probe-runner';
import type { Runner, Running } from '../../running';
import { findNode, type NodeRuntime } from '../find-node';
import { typescriptWitnessWriter } from '../test-writer/witness-test';
import { writeCaller } from './given-call';

const heapMegabytes = 1024;

export const typescriptRunning: Running = {
  witnessWriter: typescriptWitnessWriter,
  constructs: true,
  valueWeights: 'values-javascript',
  async locate(workspace, signal) {
    const [node, sandbox] = await Promise.all([findNode(workspace, signal), findSandbox()]);
    return {
      identity: JSON.stringify([node.path, workspace.project, node.environment.variables]),
      start: async () => nodeRunner(node, sandbox),
    };
  },
};

export function nodeRunner(node: NodeRuntime, sandbox: Sandbox | undefined): Runner {
  return new ProbeRunner({
    name: 'Node',
    program: node.path,
    sandbox: sandbox?.name,
    graceSeconds: 4,
    isHasty: true,
    writeCaller,
    extensions: ['.ts', '.tsx', '.mts', '.cts', '.js', '.jsx', '.mjs', '.cjs', '.json'],
    start: () => startProbe(node, sandbox),
    startupProblem: (ending, output) => {
      const reason = whyItFailed(ending, output);
      const cure = 'Set `node.runtime` in inquest.json to the path of Node 20 or later.';
      return new ProblemError('no-interpreter', `${node.path} did not start Inquest's probe: ${reason}.`, cure);
    },
  });
}

function startProbe({ path, version, environment, cwd }: NodeRuntime, sandbox: Sandbox | undefined) {
  const scratch = makeScratch();
  const [major = 0, minor = 0] = version.split('.').map(Number);
  // Node's permission model refuses writes, processes, workers and native addons. It was renamed when it became stable.
  const isStable = major > 23 || (major === 23 && minor >= 5) || (major === 22 && minor >= 13);
  const limits = [
    isStable ? '--permission' : '--experimental-permission',
    '--allow-fs-read=*',
    `--allow-fs-write=${readLogIn(scratch)}`,
  ];
  const args = [...limits, `--max-old-space-size=${heapMegabytes}`, shippedPath('dist', 'running-probe.js')];
  // What NODE_OPTIONS loads or allows would come before the limits.
  const env = { ...environment.variables, NODE_OPTIONS: '', NODE_NO_WARNINGS: '1', NODE_V8_COVERAGE: '' };
  const containment = { sandbox, allowNetwork: false };
  return new Probe({ command: path, args, cwd, env, scratch, containment, runs: '.ts' }, runMessageSchema);
}
