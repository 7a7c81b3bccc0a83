import { spawnSync } from 'node:child_process';
import { join } from 'node:path';

export type Split = 'training' | 'validation' | 'measured';

const root = join(import.meta.dirname, '..', '..');
const cache = join(root, '.cache', 'values');

/** Records the packages of a split that are not in the cache yet, and returns the folder of their uses. */
export function recordCorpus(split: Split): string {
  const { status, error } = spawnSync(
    'python3',
    [join(import.meta.dirname, 'recorder', 'record_uses.py'), cache, split],
    {
      stdio: 'inherit',
      // The recorder fetches and sandboxes releases with the miner's modules.
      env: { ...process.env, PYTHONPATH: join(root, 'bench', 'regressions', 'mining') },
    },
  );
  if (error) throw new Error(`The recorder did not start (${error.message}). Put Python 3.11 on PATH as python3.`);
  if (status !== 0)
    throw new Error('Some packages were not recorded. Mend what is reported above, and run this again.');
  return join(cache, 'uses', split);
}
