import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { cacheFolder } from '../../process/cache';
import { entrust } from '../../process/reaper';
import { removeScratch } from '../../process/scratch';

export interface DatabaseSlot {
  slot: number;
  release(): Promise<void>;
}

/**
 * The lowest number that no running session has, for the name of a test database on a server. Sessions run side by
 * side, so each needs its own. Numbers are reused, so that the next run drops a database that a killed one left.
 */
export function claimDatabaseSlot(): DatabaseSlot {
  for (let slot = 0; ; slot++) {
    const folder = join(cacheFolder('database-slots'), String(slot));
    // It gives the path only if it made the folder.
    if (mkdirSync(folder, { recursive: true }) === undefined) continue;
    entrust({ folder });
    let released: Promise<void> | undefined;
    return {
      slot,
      release() {
        released ??= removeScratch(folder);
        return released;
      },
    };
  }
}
