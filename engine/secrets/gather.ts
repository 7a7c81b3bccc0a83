import { statSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { languageOf, languages } from '../languages/languages';
import { canonicalPath } from '../workspace/paths';
import { ProblemError } from '../workspace/problem-error';
import { readText, Workspace } from '../workspace/workspace';
import type { WorkspaceRequest } from '../workspace/workspace-request';
import { settingsInOwnCode, valuesInFile, variablesInEnvFile } from './file-values';
import { describesTheMachine, holdsToken } from './plain-values';
import { PublicText } from './public-text';
import { type Secret, secretsIn } from './secret';
import { Secrets } from './secrets';
import { survey } from './survey';

const largestFile = 256 * 1024;
const mostFiles = 1000;
const mostSecrets = 20_000;
/** A file with more values than this is data. Its words and sentences are left alone, and its keys hidden. */
const mostSettings = 300;

/** The secrets of the environment, and of the projects that hold these files and folders. */
export async function gatherSecrets(
  request: WorkspaceRequest,
  paths: string[],
  signal?: AbortSignal,
): Promise<Secrets> {
  const places = (paths.length > 0 ? paths : ['.']).map((path) => canonicalPath(path, request.cwd));
  const projects = [...new Set(places.flatMap(projectsOf))].map((folder) => projectAt(request, folder));
  const roots = [...new Set(projects.map(({ root }) => root))];
  const foldersIn = (root: string) => projects.filter((each) => each.root === root).map(({ folder }) => folder);
  const surveys = await Promise.all(roots.map((root) => survey(root, foldersIn(root), signal)));

  const unsaved = new Map(Object.entries(request.unsaved ?? {}).map(([path, text]) => [canonicalPath(path), text]));
  // Code that opens a file itself reads the saved text, while an import gets the unsaved one.
  const textsOf = (path: string) => [readText(path), unsaved.get(path)].flatMap((text) => text ?? []);
  const nested = surveys.flatMap(({ configured }) => configured.map((folder) => projectAt(request, folder)));
  const envFiles = new Set([...projects, ...nested, ...surveys].flatMap((each) => each.envFiles));
  const variables = [...Object.entries(process.env), ...[...envFiles].flatMap(textsOf).flatMap(variablesInEnvFile)];
  const secrets: Secret[] = variables
    .filter(([name]) => !describesTheMachine(name))
    .flatMap(([, value = '']) => secretsIn(value, { isVariable: true }));

  for (const path of surveys.flatMap(({ ignored }) => ignored.slice(0, mostFiles))) {
    if (secrets.length > mostSecrets) break;
    if (sizeOf(path) > largestFile) continue;
    const read = places.includes(path) ? settingsInOwnCode : valuesInFile;
    const values = [...new Set(textsOf(path).flatMap((text) => read(path, text)))];
    const kept = values.length > mostSettings ? values.filter(holdsToken).slice(0, mostSettings) : values;
    secrets.push(...kept.flatMap((value) => secretsIn(value, { isVariable: false })));
    await setImmediate(undefined, { signal });
  }
  const sources = surveys.flatMap((each) => each.sources);
  return new Secrets(secrets, new PublicText([homedir(), request.cwd, ...roots, ...sources], sources, textsOf));
}

function projectsOf(path: string): string[] {
  const language = languageOf(path);
  return language ? [language.projectOf(dirname(path))] : languages.map((each) => each.projectOf(path));
}

function projectAt(request: WorkspaceRequest, folder: string): { folder: string; root: string; envFiles: string[] } {
  try {
    const { root, settings } = new Workspace(request, folder);
    const envFiles = [settings.python, settings.node, settings.java].flatMap(({ envFile }) => envFile || []);
    return { folder, root, envFiles };
  } catch (error) {
    // The request itself will tell of settings that cannot be read, and will run nothing with them.
    if (error instanceof ProblemError) return { folder, root: folder, envFiles: [] };
    throw error;
  }
}

function sizeOf(path: string): number {
  try {
    return statSync(path).size;
  } catch {
    return 0;
  }
}
