import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { fileURLToPath } from 'node:url';

/** The one spelling of a path: absolute, with links resolved and, on Windows, a capital drive letter. */
export function canonicalPath(path: string, from = '.'): string {
  const absolute = resolve(from, path);
  try {
    return capitaliseDrive(realpathSync.native(absolute));
  } catch {
    // An unsaved file does not exist yet, but its folder may.
    const parent = dirname(absolute);
    return parent === absolute ? capitaliseDrive(absolute) : join(canonicalPath(parent), basename(absolute));
  }
}

export const capitaliseDrive = (path: string): string =>
  path.replace(/^[a-z](?=:[\\/])/, (drive) => drive.toUpperCase());

/** As reports give paths: relative, with `/`. */
export const portablePath = (from: string, path: string): string => relative(from, path).split(sep).join('/');

export function isInside(path: string, folder: string): boolean {
  const way = relative(folder, path);
  return way !== '..' && !way.startsWith(`..${sep}`) && !isAbsolute(way);
}

/** A folder and those above it, nearest first, up to `last` or else the root. */
export function foldersUpFrom(folder: string, last?: string): string[] {
  const parent = dirname(folder);
  return folder === last || parent === folder ? [folder] : [folder, ...foldersUpFrom(parent, last)];
}

let packageRoot: string | undefined;

/** A file that ships with Inquest. The sources and the bundles lie at different depths under the same folder. */
export function shippedPath(...parts: string[]): string {
  packageRoot ??= foldersUpFrom(dirname(fileURLToPath(import.meta.url))).find((folder) =>
    existsSync(join(folder, 'probes')),
  );
  if (!packageRoot) throw new Error('Inquest cannot find its own probes folder. Install it again.');
  return join(packageRoot, ...parts);
}
