import { createHash, randomUUID } from 'node:crypto';
import { readlinkSync } from 'node:fs';
import { mkdir, readdir, rm, stat, writeFile } from 'node:fs/promises';
import { hostname } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';

/** For a writer that seems alive, or that ran on another machine. A write takes milliseconds. */
const abandonedAfterMs = 10_000;

/**
 * Makes an empty draft beside a file, and resolves with its path once no other writer has one. The draft is the lock,
 * so renaming it both saves and unlocks. Its name tells whose it is, so that one left by a killed writer goes at once.
 */
export async function lockForWriting(path: string): Promise<string> {
  await mkdir(dirname(path), { recursive: true });
  const draft = `${path}.${machineId()}-${process.pid}-${randomUUID().slice(0, 8)}.lock`;
  const started = Date.now();
  for (let attempt = 1; ; attempt++) {
    await writeFile(draft, '', { flag: 'wx' });
    if (await isAlone(draft, path)) return draft;
    await rm(draft, { force: true });
    if (Date.now() - started > 3 * abandonedAfterMs) throw new Error('other writers keep it locked');
    // Writers that have met must not come back together.
    await pause(Math.random() * Math.min(10 * attempt, 300));
  }
}

async function isAlone(draft: string, path: string): Promise<boolean> {
  const isDraft = (name: string) => name.startsWith(`${basename(path)}.`) && name.endsWith('.lock');
  const others = (await readdir(dirname(path))).filter((name) => isDraft(name) && name !== basename(draft));
  for (const other of others.map((name) => join(dirname(path), name))) {
    if (await isHeld(other)) return false;
    // Should its writer be alive after all, that one's rename fails, and so nothing is overwritten.
    await rm(other, { force: true });
  }
  return true;
}

async function isHeld(draft: string): Promise<boolean> {
  const [, machine, pid] = /\.(\w+)-(\d+)-\w+\.lock$/.exec(draft) ?? [];
  if (!machine || (machine === machineId() && !isRunning(Number(pid)))) return false;
  const made = await stat(draft).catch(() => undefined);
  // One that has just gone may come back under the same name, and must not be removed then.
  return !made || Math.abs(Date.now() - made.mtimeMs) <= abandonedAfterMs;
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

/** A process id means something only on its own machine, and in its own container. */
function machineId(): string {
  const hash = createHash('sha256').update(hostname());
  try {
    hash.update(readlinkSync('/proc/self/ns/pid'));
  } catch {
    // Only Linux has this.
  }
  return hash.digest('hex').slice(0, 8);
}
