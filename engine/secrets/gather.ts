import { statSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { languageOf, languages } from '../languages/languages';
import { canonicalPath } from '../workspace/paths';
import { ProblemError } from '../workspace/problem-error';
import { readText, Workspace } from '../workspace/workspace';
import type { WorkspaceRequest } from '../workspace/workspace-request';
import { isToolOutput, settingsInOwnCode, valuesInFile, variablesInEnvFile } from './file-values';
import { describesTheMachine, holdsToken, isWeakPassword } from './plain-values';
import { PublicText } from './public-text';
import { type Secret, secretsIn } from './secret';
import { Secrets } from './secrets';
import { pause, type Survey, survey } from './survey';

const largestFile = 256 * 1024;
const mostFiles = 1000;
const mostSecrets = 10_000;
/** More values in a file, or more files in an ignored folder, are data or a library. Only the keys in those are hidden. */
const mostSettings = 300;
const mostSettingsFiles = 30;

const isKey = (value: string): boolean =>
  /\/\/[^/\s]*:\S+@|^-----BEGIN /.test(value) || (/^\S*\d\S*$/.test(value) && holdsToken(value));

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
    .flatMap(([name, value = '']) => secretsIn(value, { isVariable: true, isPassword: isWeakPassword(name, value) }));

  const ignored = surveys.flatMap((each) => each.ignored);
  for (const { path, isCrowded } of settingsFirst(ignored).slice(0, mostFiles)) {
    if (secrets.length > mostSecrets) break;
    if (sizeOf(path) > largestFile) continue;
    const isAskedAbout = places.includes(path);
    const read = isAskedAbout ? settingsInOwnCode : valuesInFile;
    const texts = textsOf(path);
    const values = [...new Set(texts.flatMap((text) => read(path, text)))];
    const isData =
      values.length > mostSettings || (isCrowded && !isAskedAbout) || texts.some((text) => isToolOutput(path, text));
    const kept = isData ? values.filter(isKey).slice(0, mostSettings) : values;
    secrets.push(...kept.flatMap((value) => secretsIn(value, { isVariable: false })));
    await pause(signal);
  }
  const sources = surveys.flatMap((each) => each.sources);
  return new Secrets(secrets, new PublicText([homedir(), request.cwd, ...roots, ...sources], sources, textsOf));
}

function settingsFirst(ignored: Survey['ignored']): { path: string; isCrowded: boolean }[] {
  const counts = new Map<string, number>();
  // The settings at the top of a folder such as Flask's `instance` are no part of the uploads beneath them.
  const groupOf = ({ path, folder = path }: Survey['ignored'][number]) =>
    dirname(path) === folder ? folder : join(folder, '*');
  for (const group of ignored.map(groupOf)) counts.set(group, (counts.get(group) ?? 0) + 1);
  return ignored
    .map((file) => ({ path: file.path, isCrowded: (counts.get(groupOf(file)) ?? 0) > mostSettingsFiles }))
    .sort((a, b) => Number(a.isCrowded) - Number(b.isCrowded));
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
