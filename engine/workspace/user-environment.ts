import { existsSync } from 'node:fs';
import { delimiter } from 'node:path';
import { parse } from 'dotenv';
import { ProblemError } from './problem-error';
import type { Workspace } from './workspace';

const modelVariables = /^(OPENAI_API_KEY|OPENAI_BASE_URL|INQUEST_MODEL)$/i;
// The editor sets these for its own Node processes.
const editorVariables = /^(ELECTRON_RUN_AS_NODE|VSCODE_.*)$/;

export interface UserEnvironment {
  /** For the user's code. The model's key is not among them. */
  variables: Record<string, string>;
  /** The env file that was read, as reports give paths. */
  file?: string;
}

/** A named `envFile` must exist, and an empty name means none. With no name, the first default that exists is read. */
export function userEnvironment(
  workspace: Workspace,
  envFile: string | undefined,
  defaultFiles: string[],
  platform = process.platform,
): UserEnvironment {
  if (envFile && workspace.read(envFile) === undefined) {
    const cause = `The env file ${workspace.relative(envFile)} cannot be read.`;
    const groups = (['python', 'node', 'java'] as const).filter((each) => workspace.settings[each].envFile === envFile);
    const names = groups.map((group) => `\`${group}.envFile\``).join(' and ');
    throw new ProblemError('bad-settings', cause, `Create it, or correct ${names} in inquest.json.`);
  }
  // Windows has `Path`, ignores case, and would keep only one of two spellings.
  const spell = (name: string) => (platform === 'win32' ? name.toUpperCase() : name);
  const spelt = (all: NodeJS.ProcessEnv) =>
    Object.entries(all).flatMap(([name, value]) => (value === undefined ? [] : [[spell(name), value] as const]));
  const inherited = spelt(process.env);
  const variables = Object.fromEntries(
    inherited.filter(([name]) => !modelVariables.test(name) && !editorVariables.test(name)),
  );
  const file = envFile ?? defaultFiles.find((path) => existsSync(path));
  const fromFile = spelt(parse((file && workspace.read(file)) || ''));
  for (const [name, written] of fromFile) {
    const value = written.replace(/\$\{(\w+)\}/g, (_, other: string) => variables[spell(other)] ?? '');
    // What the user set in the shell wins, as with other tools that read such files. Search paths add up.
    if (/^(PYTHON|NODE_|CLASS)?PATH$/.test(name))
      variables[name] = [value, variables[name]].filter(Boolean).join(delimiter);
    else variables[name] ??= value;
  }
  return { variables, file: file ? workspace.relative(file) : undefined };
}
