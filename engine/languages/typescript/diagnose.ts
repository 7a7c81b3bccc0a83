import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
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
  const packages = namesRunner(workspace) ? [] : packagesWithTests(workspace);
  const runners = (packages.length > 0 ? packages : [undefined]).map((manifest) =>
    checked('JavaScript tests', async () => {
      const { title, cwd, runnerArgs, nodeArgs } = findRunner(workspace, manifest);
      const options = [...nodeArgs, ...runnerArgs].join(' ');
      return `${title}, run from ${cwd}${options && ` with ${options}`}`;
    }),
  );
  return [node, ...(await Promise.all(runners))];
}

/** The top of a monorepo often leaves the tests to its packages. */
const packagesWithTests = (workspace: Workspace): string[] =>
  workspace
    .listFiles(workspace.project, (path) => basename(path) === 'package.json')
    .filter((manifest) => namesRunner(workspace, manifest));

function namesRunner(workspace: Workspace, manifest?: string): boolean {
  try {
    findRunner(workspace, manifest);
    return true;
  } catch (error) {
    if (!(error instanceof ProblemError)) throw error;
    return error.problem.code !== 'unknown-runner';
  }
}

async function checked(name: string, find: () => Promise<string>): Promise<DoctorCheck> {
  try {
    return { name, status: 'found', detail: await find() };
  } catch (error) {
    if (!(error instanceof ProblemError)) throw error;
    return { name, status: 'missing', detail: error.problem.cause, cure: error.problem.cure };
  }
}
