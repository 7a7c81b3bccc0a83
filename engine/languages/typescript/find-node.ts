import { existsSync, readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { findProgram } from '../../process/find-program';
import { runProgram } from '../../process/run-program';
import { foldersUpFrom } from '../../workspace/paths';
import { ProblemError } from '../../workspace/problem-error';
import { type UserEnvironment, userEnvironment } from '../../workspace/user-environment';
import type { Workspace } from '../../workspace/workspace';

/** Where and with what the project's JavaScript runs. */
export interface NodeRuntime {
  workspace: Workspace;
  path: string;
  /** In words, for the report. */
  foundBy: string;
  /** Such as `20.11.1`. */
  version: string;
  environment: UserEnvironment;
  cwd: string;
}

const nodeCure = 'Set `node.runtime` in inquest.json to the path of Node 20 or later.';
const oldestMajor = 20;

/** The project's own Node. Rejects with a `ProblemError` that lists what was tried. */
export async function findNode(workspace: Workspace, signal?: AbortSignal): Promise<NodeRuntime> {
  const { envFile, cwd = workspace.project } = workspace.settings.node;
  // No JavaScript runner reads `.env` unasked, and a project's `.env` may well point at a live database.
  const environment = userEnvironment(workspace, envFile, []);
  if (!existsSync(cwd)) {
    const cause = `The folder ${workspace.relative(cwd)} does not exist.`;
    throw new ProblemError('bad-settings', cause, 'Correct `node.cwd` in inquest.json.');
  }
  const { path, foundBy } = await locate(workspace, signal);
  const version = path === process.execPath ? process.versions.node : await versionOf(path, cwd, signal);
  if (!version) throw new ProblemError('no-interpreter', `${path} did not start as Node.`, nodeCure);
  if (Number.parseInt(version, 10) < oldestMajor) {
    const cause = `${path} (found by ${foundBy}) is Node ${version}, and Inquest needs ${oldestMajor} or later.`;
    throw new ProblemError('old-interpreter', cause, nodeCure);
  }
  return { workspace, path, foundBy, version, environment, cwd };
}

async function versionOf(command: string, cwd: string, signal?: AbortSignal): Promise<string | undefined> {
  const { stdout } = await runProgram({ command, args: ['--version'], cwd, signal });
  return /^v(\d+\.\d+\.\d+)/.exec(stdout.toString())?.[1];
}

async function locate(workspace: Workspace, signal?: AbortSignal): Promise<{ path: string; foundBy: string }> {
  const named = workspace.settings.node.runtime;
  if (named) {
    const path = findProgram(named);
    if (path) return { path, foundBy: 'the `node.runtime` setting' };
    throw new ProblemError('no-interpreter', `The Node program ${named} does not exist or cannot be run.`, nodeCure);
  }
  const pinned = foldersUpFrom(workspace.project, workspace.root)
    .flatMap((folder) => ['.nvmrc', '.node-version'].map((name) => workspace.read(join(folder, name))))
    .map((text) => /^\s*v?(\d+(\.\d+)*)/.exec(text ?? '')?.[1])
    .find(Boolean);
  const sources: [string, () => Promise<string | undefined> | string | undefined][] = [
    ["the project's pinned version", () => pinned && installedByNvm(`v${pinned}.`)],
    ['PATH', () => findProgram('node')],
    ["the user's shell", () => askShell(workspace.project, signal)],
    ['nvm', () => installedByNvm('v')],
  ];
  for (const [foundBy, find] of sources) {
    const path = await find();
    if (path) return { path, foundBy };
  }
  const tried = `asked your shell, and looked in nvm's folder and on PATH (${process.env.PATH ?? ''})`;
  const cause = `No Node was found. Inquest ${tried}.`;
  throw new ProblemError('no-interpreter', cause, `Install Node. ${nodeCure}`);
}

/** The newest version that starts with the prefix. */
function installedByNvm(prefix: string): string | undefined {
  const folder = join(process.env.NVM_DIR ?? join(homedir(), '.nvm'), 'versions', 'node');
  return (existsSync(folder) ? readdirSync(folder) : [])
    .filter((version) => `${version}.`.startsWith(prefix))
    .sort((a, b) => b.localeCompare(a, 'en', { numeric: true }))
    .map((version) => join(folder, version, 'bin', 'node'))
    .find((path) => existsSync(path));
}

/** An editor started from the desktop lacks what the shell's start-up files put on PATH. */
async function askShell(cwd: string, signal?: AbortSignal): Promise<string | undefined> {
  const command = process.env.SHELL;
  if (!command) return undefined;
  const { stdout } = await runProgram({ command, args: ['-ilc', 'node -p process.execPath'], cwd, signal, seconds: 5 });
  const path = stdout.toString().trim().split('\n').at(-1);
  return path && existsSync(path) ? path : undefined;
}
