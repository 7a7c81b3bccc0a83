import { createHash, randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import type * as z from 'zod';
import { makeScratch, removeScratch } from '../../../process/scratch';
import { canonicalPath } from '../../../workspace/paths';
import { readText } from '../../../workspace/workspace';

/** The version of all that is cached. A new one starts a new folder. */
const layout = 'java-1';
const usable = new Map<string, string>();

/** A path in Inquest's cache. Where that cannot be written, a scratch folder stands in until this process ends. */
export function cachePath(...parts: string[]): string {
  const wanted = join(process.env.INQUEST_CACHE_DIR || join(systemCache(), 'inquest'), layout);
  const folder = usable.get(wanted) ?? writable(wanted) ?? shortLived();
  usable.set(wanted, folder);
  return join(folder, ...parts);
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

export const digestOf = (value: unknown): string =>
  createHash('sha256').update(JSON.stringify(value)).digest('hex').slice(0, 20);

/** Makes a folder unless it exists. It appears whole or not at all, so other processes can share the cache. */
export async function fillOnce(folder: string, fill: (draft: string) => Promise<void> | void): Promise<string> {
  if (existsSync(folder)) return folder;
  const draft = `${folder}.${randomUUID()}`;
  mkdirSync(draft, { recursive: true });
  try {
    await fill(draft);
    if (!existsSync(folder)) renameSync(draft, folder);
  } catch (error) {
    // Another process may have got there first.
    if (!existsSync(folder)) throw error;
  } finally {
    await removeScratch(draft);
  }
  return folder;
}

/** Undefined for a file that is missing or damaged, which costs only the time to make it again. */
export function readStored<T>(path: string, schema: z.ZodType<T>): T | undefined {
  try {
    return schema.parse(JSON.parse(readText(path) ?? ''));
  } catch {
    return undefined;
  }
}

export function store(path: string, value: unknown): void {
  const draft = `${path}.${randomUUID()}`;
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(draft, JSON.stringify(value));
  renameSync(draft, path);
}
