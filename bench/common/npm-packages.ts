import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { runProgram } from '../../engine/process/run-program';
import { portablePath, shippedPath } from '../../engine/workspace/paths';

/** Installs pinned releases once, running none of their scripts, and gives their node_modules. */
export async function installPackages(releases: string[]): Promise<string> {
  const folder = shippedPath('.cache', `npm-${createHash('sha256').update(releases.join()).digest('hex').slice(0, 8)}`);
  const stamp = join(folder, 'installed');
  if (!existsSync(stamp)) {
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, 'package.json'), '{}');
    const args = ['install', '--ignore-scripts', '--no-audit', '--no-fund', '--legacy-peer-deps', ...releases];
    const { status, stderr } = await runProgram({ command: 'npm', args, cwd: folder, seconds: 900 });
    if (status !== 0) throw new Error(`The packages could not be installed.\n${stderr}`);
    writeFileSync(stamp, '');
  }
  return join(folder, 'node_modules');
}

/** Releases that publish their source as it was written, with the folder that holds it. */
const readable: Record<string, string> = {
  'semver@7.6.3': '.',
  'commander@12.1.0': 'lib',
  'qs@6.13.0': 'lib',
  'express@4.21.1': 'lib',
  'koa@2.15.3': 'lib',
  'js-yaml@4.1.0': 'lib',
  'picomatch@4.0.2': 'lib',
  'postcss@8.4.49': 'lib',
  'node-fetch@3.3.2': 'src',
  'ws@8.18.0': 'lib',
  'markdown-it@14.1.0': 'lib',
  'd3-array@3.2.4': 'src',
  'axios@1.7.7': 'lib',
  'immer@10.1.1': 'src',
  'redux@5.0.1': 'src',
  '@tanstack/query-core@5.59.20': 'src',
  'mobx@6.13.5': 'src',
};

interface SourceFile {
  /** Relative to node_modules. */
  name: string;
  path: string;
  package: string;
}

/** The source files of real packages, JavaScript and TypeScript, with their dependencies installed beside them. */
export async function packageSources(): Promise<{ folder: string; files: SourceFile[] }> {
  const folder = await installPackages([...Object.keys(readable), 'eslint@9.14.0']);
  const files = Object.entries(readable).flatMap(([release, sources]) => {
    const name = release.slice(0, release.lastIndexOf('@'));
    return readdirSync(join(folder, name, sources), { recursive: true, encoding: 'utf8' })
      .filter((file) => /\.(m?js|ts)$/.test(file) && !/\.d\.m?ts$|test|node_modules|^bin\b/.test(file))
      .map((file) => join(folder, name, sources, file))
      .map((path) => ({ name: portablePath(folder, path), path, package: name }));
  });
  return { folder, files };
}
