import { mkdtempSync, realpathSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ProblemError } from '../workspace/problem-error';

export function makeScratch(): string {
  try {
    return realpathSync.native(mkdtempSync(join(tmpdir(), 'inquest-')));
  } catch (error) {
    const cause = `No scratch folder could be made in ${tmpdir()}: ${(error as Error).message}.`;
    throw new ProblemError('no-scratch', cause, 'Point TMPDIR at a folder that you can write to.');
  }
}

/** A folder that will not go is not worth losing a result for. */
export const removeScratch = (folder: string): Promise<void> =>
  rm(folder, { recursive: true, force: true, maxRetries: 3 }).catch(() => {});
