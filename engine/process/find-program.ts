import { accessSync, constants, lstatSync, statSync } from 'node:fs';
import { extname, isAbsolute, resolve } from 'node:path';

export interface ProgramSearch {
  /** The environment whose PATH is searched. Default: our own. */
  variables?: NodeJS.ProcessEnv;
  /** What a name with a folder in it counts from. A bare name is never looked for here. */
  cwd?: string;
  platform?: NodeJS.Platform;
}

/** PATHEXT also lists scripts, such as `.JS`, that Windows would hand to whatever opens them. */
const windowsExtensions = ['.com', '.exe', '.bat', '.cmd'];

/** The whole path of a program. Every search goes through here, since Windows' own starts in the user's project. */
export function findProgram(name: string, search: ProgramSearch = {}): string | undefined {
  const { variables = process.env, cwd = '.', platform = process.platform } = search;
  if (platform !== 'win32') {
    const folders = name.includes('/') ? [cwd] : (variables.PATH ?? '/usr/bin:/bin').split(':').filter(Boolean);
    return folders.map((folder) => resolve(folder, name)).find(isExecutable);
  }
  const folders = /[\\/]/.test(name) ? [cwd] : windowsList(variables, 'PATH').filter(isAbsolute);
  const preferred = windowsList(variables, 'PATHEXT').map((extension) => extension.toLowerCase());
  const extensions = windowsExtensions.includes(extname(name).toLowerCase())
    ? ['']
    : [...new Set([...preferred.filter((each) => windowsExtensions.includes(each)), ...windowsExtensions])];
  return folders.flatMap((folder) => extensions.map((each) => resolve(folder, name + each))).find(isWindowsProgram);
}

/** A copy of the environment keeps Windows' own spelling, which is usually `Path`. */
function windowsList(variables: NodeJS.ProcessEnv, name: string): string[] {
  const value = variables[name] ?? Object.entries(variables).find(([key]) => key.toUpperCase() === name)?.[1];
  return (value?.match(/("[^"]*"|[^;])+/g) ?? []).map((entry) => entry.replaceAll('"', ''));
}

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

function isWindowsProgram(path: string): boolean {
  try {
    return statSync(path, { throwIfNoEntry: false })?.isFile() ?? false;
  } catch {
    // The alias of a Store app can be started, but not followed: https://github.com/nodejs/node/issues/36790.
    return hasEntry(path);
  }
}

function hasEntry(path: string): boolean {
  try {
    return !lstatSync(path).isDirectory();
  } catch {
    return false;
  }
}
