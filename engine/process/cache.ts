import { randomUUID } from 'node:crypto';
import { mkdirSync, rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { isAbsolute, join } from 'node:path';
import { canonicalPath } from '../workspace/paths';
import { makeScratch } from './scratch';

const usable = new Map<string, string>();

/** A folder in Inquest's cache. Where that cannot be written, a scratch folder stands in until this process ends. */
export function cacheFolder(layout: string): string {
  const wanted = join(cacheHome(), layout);
  const folder = usable.get(wanted) ?? writable(wanted) ?? shortLived();
  usable.set(wanted, folder);
  return folder;
}

export function cacheHome(variables = process.env, platform = process.platform): string {
  const { INQUEST_CACHE_DIR, XDG_CACHE_HOME = '', LOCALAPPDATA = '' } = variables;
  const usual = join(homedir(), platform === 'darwin' ? 'Library/Caches' : '.cache');
  return INQUEST_CACHE_DIR || join([XDG_CACHE_HOME, LOCALAPPDATA].find((each) => isAbsolute(each)) ?? usual, 'inquest');
}

function writable(folder: string): string | undefined {
  try {
    const trial = join(folder, randomUUID());
    mkdirSync(trial, { recursive: true, mode: 0o700 });
    rmSync(trial, { recursive: true });
    return canonicalPath(folder);
  } catch {
    return undefined;
  }
}

function shortLived(): string {
  const folder = makeScratch();
  process.once('exit', () => rmSync(folder, { recursive: true, force: true }));
  return folder;
}
