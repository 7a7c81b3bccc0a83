import { existsSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import type * as z from 'zod';
import { type Ending, whyItFailed } from '../../process/child';
import { type Containment, guardOrders } from '../../process/containment';
import { Probe } from '../../process/probe';
import { makeScratch } from '../../process/scratch';
import { shippedPath } from '../../workspace/paths';
import { ProblemError } from '../../workspace/problem-error';
import { type UserEnvironment, userEnvironment } from '../../workspace/user-environment';
import type { Workspace } from '../../workspace/workspace';
import { findInterpreter, type Interpreter, interpreterCure } from './interpreter';

/** Where and with what the project's Python runs. */
export interface PythonRuntime {
  workspace: Workspace;
  interpreter: Interpreter;
  environment: UserEnvironment;
  cwd: string;
}

interface ProbeOptions {
  /** The first message. Its `service` names a package of the probe. */
  request: { service: string; seed: number } & Record<string, unknown>;
  containment?: Containment;
  signal?: AbortSignal;
}

/** What probes/python/main.py exits with under a Python older than 3.9. */
const tooOldStatus = 86;

export async function findRuntime(workspace: Workspace, signal?: AbortSignal): Promise<PythonRuntime> {
  const defaultFiles = [workspace.project, workspace.root].map((folder) => join(folder, '.env'));
  const environment = userEnvironment(workspace, workspace.settings.python.envFile, defaultFiles);
  const cwd = workspace.settings.python.cwd ?? workspace.project;
  if (!existsSync(cwd)) {
    throw new ProblemError(
      'bad-settings',
      `The folder ${workspace.relative(cwd)} does not exist.`,
      'Correct `python.cwd` in inquest.json.',
    );
  }
  return { workspace, environment, cwd, interpreter: await findInterpreter(workspace, signal) };
}

export function startProbe<Message>(
  runtime: PythonRuntime,
  schema: z.ZodType<Message>,
  options: ProbeOptions,
): Probe<Message> {
  const { workspace, interpreter, environment } = runtime;
  const { request, containment, signal } = options;
  const scratch = makeScratch();
  const env = {
    PYTHONHASHSEED: String(request.seed % 2 ** 32),
    ...environment.variables,
    // As activating the environment would, for tests that start its programs.
    PATH: [dirname(interpreter.path), environment.variables.PATH].filter(Boolean).join(delimiter),
    PYTHONDONTWRITEBYTECODE: '1',
    HYPOTHESIS_STORAGE_DIRECTORY: join(scratch, 'hypothesis'),
    TMPDIR: scratch,
    TEMP: scratch,
    TMP: scratch,
  };
  const args = [shippedPath('probes', 'python', 'main.py')];
  const probe = new Probe(
    { command: interpreter.path, args, cwd: runtime.cwd, env, signal, scratch, containment, runs: '.py' },
    schema,
  );
  probe.send({
    ...request,
    root: workspace.root,
    scratch,
    containment: containment && guardOrders(containment),
  });
  return probe;
}

/** Why an interpreter ended, or fell silent, before the probe said its first word. */
export function startupProblem({ path }: Interpreter, ending: Ending | undefined, output: string): ProblemError {
  if (ending?.status === tooOldStatus) {
    return new ProblemError(
      'old-interpreter',
      `${path} is ${output}, and Inquest needs 3.9 or later.`,
      interpreterCure,
    );
  }
  const reason = whyItFailed(ending, output);
  return new ProblemError(
    'no-interpreter',
    `${path} did not start as a Python interpreter: ${reason}.`,
    interpreterCure,
  );
}
