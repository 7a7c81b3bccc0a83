import { createHash, randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type * as z from 'zod';
import { cacheFolder } from '../../../process/cache';
import { entrust } from '../../../process/reaper';
import { removeScratch } from '../../../process/scratch';

/** `java-1` is the version of all that is cached. A new one starts a new folder. */
export const cachePath = (...parts: string[]): string => join(cacheFolder('java-1'), ...parts);

export const digestOf = (value: unknown): string =>
  createHash('sha256').update(JSON.stringify(value)).digest('hex').slice(0, 20);

/** Makes a folder unless it exists. It appears whole or not at all, so other processes can share the cache. */
export async function fillOnce(folder: string, fill: (draft: string) => Promise<void> | void): Promise<string> {
  if (existsSync(folder)) return folder;
  const draft = `${folder}.${randomUUID()}`;
  mkdirSync(draft, { recursive: true });
  entrust({ folder: draft });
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
    return schema.parse(JSON.parse(readFileSync(path, 'utf8')));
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
