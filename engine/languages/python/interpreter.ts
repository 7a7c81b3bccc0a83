import { existsSync, readdirSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { findProgram } from '../../process/find-program';
import { runProgram } from '../../process/run-program';
import { foldersUpFrom } from '../../workspace/paths';
import { ProblemError } from '../../workspace/problem-error';
import type { Workspace } from '../../workspace/workspace';

export interface Interpreter {
  path: string;
  /** In words, for the report. */
  foundBy: string;
}

export const interpreterCure = 'Set `python.interpreter` in inquest.json, or pass --python, which wins over it.';

const usualVenvNames = ['.venv', 'venv', 'env', '.conda'];

/** The project's own Python: the one that the user named, or else the nearest environment. */
export async function findInterpreter(workspace: Workspace, signal?: AbortSignal): Promise<Interpreter> {
  const named = workspace.settings.python.interpreter;
  if (named) {
    const path = inEnvironment(named) ?? findProgram(named);
    if (path) return { path, foundBy: 'a setting' };
    throw new ProblemError(
      'no-interpreter',
      `The Python interpreter ${named} does not exist or cannot be run.`,
      interpreterCure,
    );
  }
  const folders = foldersUpFrom(workspace.project, workspace.root);
  const holding = (...names: string[]) =>
    folders.find((folder) => names.some((name) => existsSync(join(folder, name))));
  const ask = async (tool: string, args: string[], cwd: string | undefined) => {
    const command = cwd && findProgram(tool);
    const answer = cwd && command ? await runProgram({ command, args, cwd, signal }) : undefined;
    return answer?.status === 0 ? answer.stdout.toString('utf8').trim() : undefined;
  };
  const usesPoetry = folders.find((folder) => workspace.read(join(folder, 'pyproject.toml'))?.includes('[tool.poetry'));
  const uvProject = holding('uv.lock');
  const { VIRTUAL_ENV, CONDA_PREFIX, UV_PROJECT_ENVIRONMENT } = process.env;
  const sources: [string, () => Promise<string | undefined> | string | undefined][] = [
    [
      "uv's project environment",
      () => uvProject && UV_PROJECT_ENVIRONMENT && inEnvironment(resolve(uvProject, UV_PROJECT_ENVIRONMENT)),
    ],
    ['a nearby environment', () => folders.map(environmentIn).find(Boolean)],
    ['the active virtual environment', () => inEnvironment(VIRTUAL_ENV)],
    [
      'Poetry',
      async () => inEnvironment(await ask('poetry', ['env', 'info', '--path'], holding('poetry.lock') ?? usesPoetry)),
    ],
    ["the project's conda environment", () => declaredCondaEnvironment(workspace, folders)],
    ['the active conda environment', () => inEnvironment(CONDA_PREFIX)],
    ['uv', () => ask('uv', ['python', 'find', '--offline', '--no-cache'], uvProject)],
    ['PATH', () => onPath(workspace.project, signal)],
  ];
  for (const [foundBy, find] of sources) {
    const path = await find();
    if (path) return { path, foundBy };
  }
  const cause =
    'No Python interpreter was found. Inquest looked for a venv in the project, an active environment, ' +
    'Poetry, conda and uv, and for python3 and python on PATH.';
  throw new ProblemError('no-interpreter', cause, `Install Python 3.9 or later. ${interpreterCure}`);
}

/** A name on PATH may only offer to install Python, as the `python` that comes with Windows does. */
async function onPath(cwd: string, signal?: AbortSignal): Promise<string | undefined> {
  const names = process.platform === 'win32' ? ['python', 'py'] : ['python3', 'python'];
  const found = names.flatMap((name) => findProgram(name) ?? []);
  for (const command of found.length > 1 ? found : []) {
    if ((await runProgram({ command, args: ['--version'], cwd, signal })).status === 0) return command;
  }
  return found[0];
}

function inEnvironment(folder: string | undefined): string | undefined {
  if (!folder || !existsSync(folder) || !statSync(folder).isDirectory()) return undefined;
  return ['bin/python', 'Scripts/python.exe', 'python.exe']
    .map((name) => join(folder, name))
    .find((path) => existsSync(path));
}

function environmentIn(folder: string): string | undefined {
  const isEnvironment = (path: string) => ['pyvenv.cfg', 'conda-meta'].some((name) => existsSync(join(path, name)));
  const paths = [...usualVenvNames, ...readdirSync(folder).sort()].map((name) => join(folder, name));
  return paths.filter(isEnvironment).map(inEnvironment).find(Boolean);
}

/** conda and its relatives list every environment in one file, which saves starting them. */
function declaredCondaEnvironment(workspace: Workspace, folders: string[]): string | undefined {
  const declarations = folders.flatMap((folder) =>
    ['environment.yml', 'environment.yaml'].map((name) => workspace.read(join(folder, name))),
  );
  const name = /^name:\s*["']?([^\s"'#]+)/m.exec(declarations.find(Boolean) ?? '')?.[1];
  const known = name ? workspace.read(join(homedir(), '.conda', 'environments.txt'))?.split('\n') : [];
  return known
    ?.filter((path) => basename(path) === name)
    .map(inEnvironment)
    .find(Boolean);
}
