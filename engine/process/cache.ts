import { randomUUID } from 'node:crypto';
import { mkdirSync, rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { canonicalPath } from '../workspace/paths';
import { makeScratch } from './scratch';

const usable = new Map<string, string>();

/** A folder in Inquest's cache. Where that cannot be written, a scratch folder stands in until this process ends. */
export function cacheFolder(layout: string): string {
  const wanted = join(process.env.INQUEST_CACHE_DIR || join(systemCache(), 'inquest'), layout);
  const folder = usable.get(wanted) ?? writable(wanted) ?? shortLived();
  usable.set(wanted, folder);
  return folder;
}

function systemCache(): string {
  if (process.platform === 'darwin') return join(homedir(), 'Library', 'Caches');
  return process.env.XDG_CACHE_HOME || process.env.LOCALAPPDATA || join(homedir(), '.cache');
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
