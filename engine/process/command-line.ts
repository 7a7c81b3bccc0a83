import { win32 } from 'node:path';
import { findProgram, type ProgramSearch } from './find-program';

export interface CommandLine {
  command: string;
  args: string[];
  /** To be added to the environment. */
  variables: Record<string, string>;
}

/** By its whole path, since Windows looks for a bare name in the user's project first. */
export const windowsProgram = (name: string): string =>
  win32.join(process.env.SystemRoot ?? 'C:\\Windows', 'System32', name);

/** How a program is started. On Windows, wrappers and the shims of version managers are batch files. */
export function commandLine(name: string, args: string[], search: ProgramSearch = {}): CommandLine {
  const { platform = process.platform } = search;
  // A program that is missing fails as it starts. Left bare, its name would send Windows to the working directory.
  const isBare = platform === 'win32' && !/[\\/]/.test(name);
  const command = findProgram(name, search) ?? (isBare ? windowsProgram(name) : name);
  if (platform !== 'win32' || !/\.(cmd|bat)$/i.test(command)) return { command, args, variables: {} };
  // Node will not start a batch file. cmd reads each word from a variable, so no path becomes part of a script.
  const variables = Object.fromEntries([command, ...args].map((word, at) => [`INQUEST_WORD_${at}`, quote(word)]));
  const references = Object.keys(variables).map((name) => `%${name}%`);
  return { command: windowsProgram('cmd.exe'), args: ['/d', '/v:off', '/c', 'call', ...references], variables };
}

/** A backslash before the closing quote would escape it, for the program that the batch file starts. */
const quote = (word: string) => `"${word.replaceAll('"', '').replace(/\\+$/, '$&$&')}"`;
