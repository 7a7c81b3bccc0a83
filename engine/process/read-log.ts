// Which files the user's code opened. A probe appends a line for each to a file in its scratch folder:
// `r MILLISECONDS PATH` for a read, with the file's time of change or 0 if it is missing, and `w 0 PATH` for a write.
import { closeSync, openSync, readFileSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import * as z from 'zod';
import { isInside } from '../workspace/paths';

export const fileUseSchema = z.object({
  /** Of the code that opened it, as `.py`. */
  extension: z.string(),
  path: z.string(),
  /** What code writes, such as a log or a database, is its output, even if it reads it too. */
  isWritten: z.boolean(),
});
export type FileUse = z.infer<typeof fileUseSchema>;

const mostFiles = 20_000;
const ofSystem = /^\/(proc|sys|dev)\//;
const logs = new Set<ReadLog>();
const uses = new Map<string, FileUse>();
const untold = new Set<FileUse>();
/** When the version that was last read had been saved. */
const versionsRead = new Map<string, number>();
const written = new Set<string>();
const rewritten = new Set<string>();

export const readLogIn = (scratch: string): string => join(scratch, 'inquest-reads.log');

export class ReadLog {
  readonly path: string;
  private readonly descriptor: number;
  private readonly opened = new Set<string>();
  private partial = Buffer.alloc(0);

  constructor(
    private readonly scratch: string,
    private readonly extension: string,
  ) {
    this.path = readLogIn(scratch);
    // Held open, it can still be read once its folder has gone.
    this.descriptor = openSync(this.path, 'a+');
    logs.add(this);
  }

  collect(): void {
    const bytes = Buffer.concat([this.partial, readFileSync(this.descriptor)]);
    const end = bytes.lastIndexOf('\n') + 1;
    this.partial = bytes.subarray(end);
    for (const [, kind, time, name = ''] of bytes.toString('utf8', 0, end).matchAll(/^([rw]) (\d+) (.+)$/gm)) {
      const path = resolve(name);
      if (isInside(path, this.scratch) || ofSystem.test(path)) continue;
      this.opened.add(path);
      note(this.extension, path, kind === 'r' ? Number(time) : undefined);
    }
  }

  /** What this probe has read, less what is known to be output. */
  inputs(): string[] {
    if (logs.has(this)) this.collect();
    return [...this.opened].filter((path) => !written.has(path));
  }

  close(): void {
    this.collect();
    logs.delete(this);
    closeSync(this.descriptor);
  }
}

function note(extension: string, path: string, readVersion: number | undefined): void {
  const key = `${extension} ${path}`;
  const known = uses.get(key);
  if (!known && uses.size >= mostFiles) return;
  if (readVersion === undefined) written.add(path);
  else {
    if ((versionsRead.get(path) ?? readVersion) !== readVersion) rewritten.add(path);
    versionsRead.set(path, readVersion);
  }
  const isWritten = written.has(path);
  if (known?.isWritten === isWritten) return;
  const use = Object.assign(known ?? { extension, path }, { isWritten });
  uses.set(key, use);
  untold.add(use);
}

/** What has been learnt since the last call. */
export function takeFileUses(): FileUse[] {
  for (const log of logs) log.collect();
  const news = [...untold];
  untold.clear();
  return news;
}

function isVersionOnDisk(path: string, savedAt: number): boolean {
  try {
    // Runtimes round a file's time differently.
    return Math.abs(statSync(path).mtimeMs - savedAt) < 1.5;
  } catch {
    return savedAt === 0;
  }
}

/** The files in a folder that code has read, and that something else has changed at any time since. */
export function changedSinceRead(folder: string): string[] {
  for (const log of logs) log.collect();
  for (const [path, savedAt] of versionsRead)
    if (isInside(path, folder) && !isVersionOnDisk(path, savedAt)) rewritten.add(path);
  return [...rewritten].filter((path) => isInside(path, folder) && !written.has(path));
}
