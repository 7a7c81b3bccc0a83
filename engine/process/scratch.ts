import { mkdtempSync, realpathSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ProblemError } from '../workspace/problem-error';
import { entrust, release } from './reaper';

/** It goes with `removeScratch`, or else when this process ends. */
export function makeScratch(): string {
  try {
    const folder = realpathSync.native(mkdtempSync(join(tmpdir(), 'inquest-')));
    entrust({ folder });
    return folder;
  } catch (error) {
    const cause = `No scratch folder could be made in ${tmpdir()}: ${(error as Error).message}.`;
    throw new ProblemError('no-scratch', cause, 'Point TMPDIR at a folder that you can write to.');
  }
}

/** A folder that will not go is not worth losing a result for. */
export async function removeScratch(folder: string): Promise<void> {
  await rm(folder, { recursive: true, force: true, maxRetries: 3 }).catch(() => {});
  release({ folder });
}
