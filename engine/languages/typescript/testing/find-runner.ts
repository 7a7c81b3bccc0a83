import { existsSync, readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import * as z from 'zod';
import { canonicalPath, foldersUpFrom, isInside } from '../../../workspace/paths';
import { ProblemError } from '../../../workspace/problem-error';
import { readText, type Workspace } from '../../../workspace/workspace';
import type { Framework } from './passes';
import { type TestScript, testScriptsOf } from './test-scripts';

/** The project's own test runner, and how the project starts it. */
export interface FoundRunner extends TestScript {
  /** Such as `Vitest 4.1.0`. */
  title: string;
  /** Its package. Empty for node:test. */
  folder: string;
  cwd: string;
}

const frameworks: Record<Framework, { title: string; imported: string; configuration?: RegExp; oldest?: number }> = {
  vitest: { title: 'Vitest', imported: 'vitest', configuration: /^vitest\.(config|workspace)\./, oldest: 2 },
  jest: { title: 'Jest', imported: '@jest/globals', configuration: /^jest\.config\./, oldest: 28 },
  mocha: { title: 'Mocha', imported: 'mocha', configuration: /^\.mocharc\./, oldest: 10 },
  node: { title: 'node:test', imported: 'node:test' },
};
const names = Object.keys(frameworks) as Framework[];
const otherRunners = [
  'ava',
  'tap',
  'tape',
  'uvu',
  'jasmine',
  'qunit',
  '@playwright/test',
  'bun:test',
  'karma',
  'cypress',
];

const versions = z.record(z.string(), z.string()).catch({});
const manifestSchema = z.looseObject({
  scripts: versions,
  dependencies: versions,
  devDependencies: versions,
  version: z.string().catch(''),
});

function manifestIn(folder: string): z.infer<typeof manifestSchema> {
  const path = join(folder, 'package.json');
  try {
    return manifestSchema.parse(JSON.parse(readText(path) ?? '{}'));
  } catch (error) {
    throw new ProblemError('bad-settings', `${path} is not valid: ${(error as Error).message}.`, 'Correct it.');
  }
}

/** A package as Node would find it from a folder. */
function installedFrom(folder: string, name: string): string | undefined {
  const found = foldersUpFrom(folder)
    .map((each) => join(each, 'node_modules', name))
    .find((path) => existsSync(join(path, 'package.json')));
  return found && canonicalPath(found);
}

export function installCommand({ project, root }: Workspace): string {
  const has = (name: string) => foldersUpFrom(project, root).some((folder) => existsSync(join(folder, name)));
  if (has('pnpm-lock.yaml') || has('pnpm-workspace.yaml')) return '`pnpm install`';
  return has('yarn.lock') ? '`yarn install`' : '`npm install`';
}

function runnersImportedBy(text: string): { known?: Framework; foreign?: string } {
  const imports = (name: string) => new RegExp(`(from\\s*|require\\(\\s*)['"]${name}['"]`).test(text);
  return { known: names.find((name) => imports(frameworks[name].imported)), foreign: otherRunners.find(imports) };
}

export function needsOtherRunner(text: string): boolean {
  const { known, foreign } = runnersImportedBy(text);
  return !known && foreign !== undefined;
}

/** The runner of a test file, or with no file that of the project. Rejects with a `ProblemError` if there is none. */
export function findRunner(workspace: Workspace, file?: string): FoundRunner {
  const settings = workspace.settings.node;
  // A drafted test file is tried from outside the project.
  const start = file && isInside(file, workspace.root) ? dirname(file) : workspace.project;
  const folders = foldersUpFrom(start, workspace.root).map((path) => {
    const manifest = manifestIn(path);
    const files = readdirSync(path);
    const configures = (name: Framework) =>
      name in manifest || files.some((each) => frameworks[name].configuration?.test(each));
    const dependencies = { ...manifest.dependencies, ...manifest.devDependencies };
    return { path, files, configures, dependencies, scripts: testScriptsOf(manifest.scripts) };
  });
  const text = (file && workspace.read(file)) || '';
  const { known, foreign } = runnersImportedBy(text);
  const chosen = settings.framework === 'auto' ? undefined : settings.framework;
  const hints = folders.flatMap(({ scripts, configures, dependencies }) => [
    ...scripts.map(({ framework }) => framework),
    ...names.filter(configures),
    ...names.filter((name) => name !== 'node' && name in dependencies),
  ]);
  const framework = chosen ?? known ?? (foreign ? undefined : hints[0]);
  if (!framework) {
    const other = foreign ?? otherRunners.find((name) => folders.some(({ dependencies }) => name in dependencies));
    throw new ProblemError(
      'unknown-runner',
      other
        ? `These tests use ${other}, which Inquest cannot run.`
        : "No test runner is named by the test's imports, by package.json or by a configuration file.",
      'Inquest runs Vitest, Jest, Mocha and node:test. If the project uses one, set `node.framework` in inquest.json.',
    );
  }

  const scriptIn = ({ scripts }: (typeof folders)[number]) => scripts.find((each) => each.framework === framework);
  // In a monorepo, aliases and the like count from the nearest configuration.
  const home = folders.find((folder) => folder.configures(framework) || scriptIn(folder));
  const cwd = settings.cwd ?? home?.path ?? workspace.project;
  const script = (home && scriptIn(home)) ?? { framework, runnerArgs: [], nodeArgs: [], env: {} };
  const testArgs = settings.testArgs ?? [];
  if (framework !== 'node') {
    return { ...script, cwd, runnerArgs: [...script.runnerArgs, ...testArgs], ...packageOf(workspace, framework, cwd) };
  }
  const nodeArgs = [...script.nodeArgs, ...testArgs];
  const hasLoader = /tsx|ts-node|loader|-types|register/.test(nodeArgs.join() + script.env.NODE_OPTIONS);
  if (/\.[cm]?tsx?$/.test(file ?? '') && !hasLoader && installedFrom(cwd, 'tsx')) nodeArgs.push('--import', 'tsx');
  return { ...script, cwd, nodeArgs, title: `node:test${nodeArgs.includes('tsx') ? ' with tsx' : ''}`, folder: '' };
}

function packageOf(workspace: Workspace, framework: Framework, cwd: string): { title: string; folder: string } {
  const { title, oldest = 0 } = frameworks[framework];
  const folder = installedFrom(cwd, framework) ?? installedFrom(workspace.project, framework);
  if (!folder) {
    const cause = `The tests use ${title}, which is not in the node_modules of ${cwd} or of a folder above it.`;
    throw new ProblemError('missing-runner', cause, `Run ${installCommand(workspace)} in the project.`);
  }
  const { version } = manifestIn(folder);
  if (Number.parseInt(version, 10) < oldest) {
    const cause = `The project has ${title} ${version}, and Inquest needs ${oldest} or later.`;
    throw new ProblemError('old-runner', cause, `Update ${title}.`);
  }
  return { title: `${title} ${version}`, folder };
}
