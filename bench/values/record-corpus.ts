import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { Option } from 'commander';
import { defaultWeights } from '../../engine/experiments/inputs/prediction/predict-values';
import { recordPackages } from './javascript/record-packages';
import type { Split } from './split';

/** Each language's recorder, and the weights that are fitted to what it records. */
export const corpora = {
  python: { record: recordCorpus, weights: defaultWeights },
  javascript: { record: recordPackages, weights: 'values-javascript' },
};
export type CorpusName = keyof typeof corpora;

export const languageOption = (): Option =>
  new Option('--language <name>', 'whose packages and weights').choices(Object.keys(corpora)).default('python');

const root = join(import.meta.dirname, '..', '..');
const cache = join(root, '.cache', 'values');

/** Records the packages of a split that are not in the cache yet, and returns the folder of their uses. */
function recordCorpus(split: Split): string {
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
