import { mkdirSync, readFileSync, realpathSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import type { SessionOptions } from '../../engine/languages/testing';
import { typescriptTesting } from '../../engine/languages/typescript/testing/typescript-testing';
import { typescript } from '../../engine/languages/typescript/typescript';
import { Workspace } from '../../engine/workspace/workspace';
import { checkout, copyExample, type Files, makeProject } from './project';

const runners = process.env.INQUEST_TEST_RUNNERS === 'newest' ? 'node-runners-newest' : 'node-runners';

/** Made by `npm test`, with every runner that the examples name. */
export const runnersFolder = join(checkout, '.cache', runners, 'node_modules');

export const versionOf = (name: string): string =>
  JSON.parse(readFileSync(join(runnersFolder, name, 'package.json'), 'utf8')).version;

/** Node finds them from the folder above the project, which leaves the project itself as it was. */
export function withRunners(root: string): string {
  symlinkSync(realpathSync(runnersFolder), join(dirname(root), 'node_modules'), 'junction');
  return root;
}

/** A project that has these packages alone, and so no compiler to wait for. */
export function projectWith(packages: string[], files: Files = {}): string {
  const root = makeProject({ 'package.json': '{}', ...files });
  mkdirSync(join(root, 'node_modules'), { recursive: true });
  for (const name of packages)
    symlinkSync(realpathSync(join(runnersFolder, name)), join(root, 'node_modules', name), 'junction');
  return root;
}

export const copyNodeExample = (example: string, name?: string): string => withRunners(copyExample(example, name));

export const nodeProject = (manifest: object, files: Files): string =>
  withRunners(makeProject({ 'package.json': JSON.stringify(manifest), ...files }));

/** Loads a file's tests in a session that ends with the test. */
export async function openNodeTests(root: string, file: string, options: Partial<SessionOptions> = {}) {
  const path = join(root, file);
  const workspace = new Workspace({ cwd: root }, typescript.projectOf(dirname(path)));
  const runner = await typescriptTesting.createRunner(workspace, path, new AbortController().signal);
  const session = await runner.open({ files: [path], seed: 0, ...options });
  onTestFinished(() => session.close());
  return session;
}
