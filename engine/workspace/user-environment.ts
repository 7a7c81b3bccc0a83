import { existsSync } from 'node:fs';
import { parse } from 'dotenv';
import { ProblemError } from './problem-error';
import type { Workspace } from './workspace';

const modelVariables = /^(OPENAI_API_KEY|OPENAI_BASE_URL|INQUEST_MODEL)$/i;
// The editor sets these for its own Node processes.
const editorVariables = /^(ELECTRON_RUN_AS_NODE|VSCODE_.*)$/;
const secretNames = /KEY|SECRET|TOKEN|PASSW|CREDENTIAL|AUTH|DSN/i;
const shortestSecret = 8;

export interface UserEnvironment {
  /** For the user's code. The model's key is not among them. */
  variables: Record<string, string>;
  /** Hides the values of secret-looking variables in recorded text, which may reach a report or a model. */
  redact(text: string): string;
}

/** `envFile` must exist when the user named it. The first of `defaultFiles` that exists is read otherwise. */
export function userEnvironment(
  workspace: Workspace,
  envFile: string | undefined,
  defaultFiles: string[],
): UserEnvironment {
  if (envFile && workspace.read(envFile) === undefined) {
    const cause = `The env file ${workspace.relative(envFile)} cannot be read.`;
    throw new ProblemError('bad-settings', cause, 'Create it, or correct the `envFile` setting.');
  }
  const inherited = Object.entries(process.env).filter((entry): entry is [string, string] => entry[1] !== undefined);
  const variables = Object.fromEntries(
    inherited.filter(([name]) => !modelVariables.test(name) && !editorVariables.test(name)),
  );
  const file = envFile ?? defaultFiles.find((path) => existsSync(path));
  const fromFile = Object.entries(parse((file && workspace.read(file)) || ''));
  for (const [name, value] of fromFile) {
    variables[name] = value.replace(/\$\{(\w+)\}/g, (_, other: string) => variables[other] ?? '');
  }
  const secrets = [...inherited, ...Object.entries(variables)]
    .flatMap(([name, value]) => (secretNames.test(name) ? [value] : [/:\/\/[^/:@]*:([^@/]+)@/.exec(value)?.[1] ?? '']))
    .filter((value) => value.length >= shortestSecret && !existsSync(value));
  return { variables, redact: (text) => secrets.reduce((rest, secret) => rest.replaceAll(secret, '[secret]'), text) };
}
