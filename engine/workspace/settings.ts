import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, resolve } from 'node:path';
import type * as z from 'zod';
import { decodeText } from './decode';
import { parseJson } from './json-file';
import { ProblemError } from './problem-error';
import {
  defaultSettings,
  type Settings,
  type SettingsLayer,
  settingsFileSchema,
  settingsVersion,
} from './settings-schema';

/** The layers are given strongest first. */
export function mergeSettings(layers: (SettingsLayer | undefined)[]): Settings {
  const defined = <T extends object>(group: T | undefined): Partial<T> =>
    Object.fromEntries(Object.entries(group ?? {}).filter(([, value]) => value !== undefined)) as Partial<T>;
  return layers.reduceRight<Settings>(
    (below, layer) => ({
      ignore: [...below.ignore, ...(layer?.ignore ?? [])],
      python: { ...below.python, ...defined(layer?.python) },
      node: { ...below.node, ...defined(layer?.node) },
      java: { ...below.java, ...defined(layer?.java) },
      budgets: { ...below.budgets, ...defined(layer?.budgets) },
      experiments: { ...below.experiments, ...defined(layer?.experiments) },
    }),
    defaultSettings,
  );
}

/** Makes a layer's paths absolute, since each layer counts them from a folder of its own. */
export function anchorPaths(layer: SettingsLayer | undefined, folder: string): SettingsLayer | undefined {
  if (!layer) return layer;
  const { python, node, java } = layer;
  const path = (written: string) => resolve(folder, written.replace(/^~(?=[\\/]|$)/, homedir));
  const program = (name: string | undefined) =>
    name && (/[\\/]/.test(name) || existsSync(resolve(folder, name))) ? path(name) : name;
  const surroundings = ({ cwd, envFile }: { cwd?: string; envFile?: string }) => ({
    cwd: cwd === undefined ? undefined : path(cwd),
    envFile: envFile && path(envFile),
  });
  return {
    ...layer,
    python: python && { ...python, ...surroundings(python), interpreter: program(python.interpreter) },
    node: node && { ...node, ...surroundings(node), runtime: program(node.runtime) },
    java: java && {
      ...java,
      ...surroundings(java),
      buildTool: program(java.buildTool),
      home: java.home && path(java.home),
      classpath: java.classpath?.map(path),
    },
  };
}

/** `shownAs` names the file in messages. */
export function readSettingsFile(path: string, shownAs: string, unsaved?: string): SettingsLayer | undefined {
  const refuse = (cause: string, cure = `Correct \`${shownAs}\` and try again.`): never => {
    throw new ProblemError('bad-settings', `${shownAs} ${cause}`, cure);
  };
  let text = unsaved;
  try {
    text ??= decodeText(readFileSync(path));
  } catch (error) {
    return refuse(`cannot be read: ${(error as Error).message}.`, 'Make it a readable file, or remove it.');
  }
  const value = parseJson(text, refuse, { allowComments: true }) ?? {};
  const version = typeof value === 'object' && value !== null && 'version' in value ? value.version : undefined;
  if (typeof version === 'number' && version > settingsVersion) {
    return refuse(`has version ${version}, and this Inquest reads up to ${settingsVersion}.`, 'Update Inquest.');
  }
  const parsed = settingsFileSchema.safeParse(value);
  if (!parsed.success) return refuse(`has a mistake. ${parsed.error.issues.map(describeIssue).join(' ')}`);
  return anchorPaths(parsed.data, dirname(path));
}

const describeIssue = (issue: z.core.$ZodIssue): string =>
  `${issue.path.length > 0 ? `${issue.path.join('.')}: ` : ''}${issue.message}.`;
