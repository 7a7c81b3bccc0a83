import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { cpSync, existsSync, mkdirSync, readFileSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import * as z from 'zod';
import { cacheFolder } from '../prepared-cases';
import type { Subject } from './subjects';

export const npmFolder = join(cacheFolder, 'npm');
const manifestSchema = z.object({ dependencies: z.record(z.string(), z.string()).default({}) });

const npm = (cwd: string, ...args: string[]) => execFileSync('npm', [...args, '--silent'], { cwd, encoding: 'utf8' });
const byNumber = (a: string, b: string) => a.localeCompare(b, 'en', { numeric: true });
const dependenciesIn = (folder: string) =>
  Object.entries(manifestSchema.parse(JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'))).dependencies).map(
    ([name, version]) => `${name}@${version}`,
  );

export const shortHash = (text: string) => createHash('sha256').update(text).digest('hex').slice(0, 6);
export const plainName = (name: string) => name.replace(/^@.*\//, '');

/** Newest first. */
export function versionsOf({ name, oldest, newest }: Subject): string[] {
  return z
    .array(z.string())
    .parse(JSON.parse(npm('.', 'view', name, 'versions', '--json')))
    .filter((version) => /^[\d.]+$/.test(version) && byNumber(oldest, version) <= 0 && byNumber(version, newest) <= 0)
    .sort((a, b) => byNumber(b, a));
}

function filledOnce(folder: string, fill: (draft: string) => void): string {
  if (existsSync(folder)) return folder;
  const draft = `${folder}.draft`;
  rmSync(draft, { recursive: true, force: true });
  mkdirSync(draft, { recursive: true });
  fill(draft);
  renameSync(draft, folder);
  return folder;
}

export const releaseOf = (name: string, version: string): string =>
  filledOnce(join(npmFolder, 'releases', `${plainName(name)}-${version}`), (draft) => {
    const tarball = npm(draft, 'pack', `${name}@${version}`).trim();
    execFileSync('tar', ['xzf', tarball, '--strip-components=1', '--exclude=package/dist'], { cwd: draft });
    rmSync(join(draft, tarball));
  });

export const install = (packages: string[]): string =>
  filledOnce(join(npmFolder, 'environments', shortHash(packages.join())), (draft) => {
    writeFileSync(join(draft, 'package.json'), '{}');
    const lenient = ['--no-audit', '--legacy-peer-deps', '--no-engine-strict'];
    npm(draft, 'install', '--ignore-scripts', '--save-exact', ...lenient, ...packages);
  });

/** One set of exact versions serves all of a subject's releases. */
export function pinRequirements(subject: Subject): string[] {
  const loose = install([...dependenciesIn(releaseOf(subject.name, subject.newest)), ...subject.packages]);
  const pinned = dependenciesIn(loose);
  const alias = join(npmFolder, 'environments', shortHash(pinned.join()));
  if (!existsSync(alias)) symlinkSync(basename(loose), alias);
  return pinned;
}

/** Makes `root` a copy of a release whose tests can run. */
export function layOut(root: string, subject: Subject, version: string, requirements: string[]): void {
  rmSync(root, { recursive: true, force: true });
  cpSync(releaseOf(subject.name, version), root, { recursive: true });
  symlinkSync(join(install(requirements), 'node_modules'), join(root, 'node_modules'));
  for (const [name, text] of Object.entries(subject.files ?? {})) writeFileSync(join(root, name), text);
}
