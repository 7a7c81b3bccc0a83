import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { DoctorCheck } from '../../reports/doctor';
import { ProblemError } from '../../workspace/problem-error';
import type { Workspace } from '../../workspace/workspace';
import { findNode } from './find-node';
import { findRunner } from './testing/find-runner';

export async function diagnoseTypeScript(workspace: Workspace, signal?: AbortSignal): Promise<DoctorCheck[]> {
  const node = await checked('Node', async () => {
    const { version, path, foundBy } = await findNode(workspace, signal);
    return `${version} at ${path}, found by ${foundBy}`;
  });
  if (!existsSync(join(workspace.project, 'package.json'))) return [node];
  const runner = await checked('JavaScript tests', async () => {
    const { title, cwd, runnerArgs, nodeArgs } = findRunner(workspace);
    const options = [...nodeArgs, ...runnerArgs].join(' ');
    return `${title}, run from ${cwd}${options && ` with ${options}`}`;
  });
  return [node, runner];
}

async function checked(name: string, find: () => Promise<string>): Promise<DoctorCheck> {
  try {
    return { name, status: 'found', detail: await find() };
  } catch (error) {
    if (!(error instanceof ProblemError)) throw error;
    return { name, status: 'missing', detail: error.problem.cause, cure: error.problem.cure };
  }
}
