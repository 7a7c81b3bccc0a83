import { createHash, randomUUID } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, extname, join } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import * as z from 'zod';
import { version } from '../../../../package.json';
import { cacheHome } from '../../../process/cache';
import { digest } from '../comparing/identity';
import { type FileRecord, fileRecordSchema } from './file-record';

/** Raise it when a file would be recorded differently. */
const formatVersion = 8;
const storedSchema = z.object({
  formatVersion: z.literal(formatVersion),
  records: z.map(z.string(), fileRecordSchema),
});

const checksumBytes = 20;
const keptMilliseconds = 30 * 24 * 3600 * 1000;

export const contentKey = (path: string, text: string): string => digest(`${extname(path)}\0${text}`);

const checksumOf = (bytes: Buffer): Buffer => createHash('sha1').update(bytes).digest();

/** One file for each set of scanned paths, in the user's cache folder. V8's serialisation differs by its version. */
export const cacheFileFor = (roots: readonly string[]): string =>
  join(cacheHome(), 'clones', `${digest([version, process.versions.v8, ...roots].join('\0'))}.index`);

/** Records by their content's key. A missing or damaged cache is an empty one. */
export function readCache(file: string): Map<string, FileRecord> {
  try {
    const bytes = readFileSync(file);
    const body = bytes.subarray(checksumBytes);
    if (!checksumOf(body).equals(bytes.subarray(0, checksumBytes))) return new Map();
    return storedSchema.parse(deserialize(body)).records;
  } catch {
    return new Map();
  }
}

/** Also clears out the caches that have not been written for a month. A folder that refuses costs only speed. */
export function writeCache(file: string, records: Map<string, FileRecord>): void {
  const folder = dirname(file);
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    for (const old of readdirSync(folder).map((name) => join(folder, name))) {
      // Another shard may be at work in this folder.
      const changed = statSync(old, { throwIfNoEntry: false })?.mtimeMs ?? Date.now();
      if (Date.now() - changed > keptMilliseconds) rmSync(old, { force: true });
    }
    const body = serialize({ formatVersion, records });
    const draft = `${file}.${randomUUID()}`;
    writeFileSync(draft, Buffer.concat([checksumOf(body), body]));
    renameSync(draft, file);
  } catch {}
}
