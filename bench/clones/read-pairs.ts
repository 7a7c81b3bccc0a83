import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { type LabelledPair, labelledPair, pairRowSchema } from '../../engine/features/clones/labelled-pairs';
import { readJsonLines } from '../common/json-lines';

const defaultDataPath = join(import.meta.dirname, '..', '..', '..', 'shared', 'data', 'clones');

export async function readPairs(path: string | undefined): Promise<LabelledPair[]> {
  if (path === undefined && !existsSync(defaultDataPath)) {
    throw new Error('Give labelled pairs as --data. docs/benchmarks/clones.md says where they come from.');
  }
  const pairs: LabelledPair[] = [];
  for await (const row of readJsonLines(path ?? defaultDataPath, pairRowSchema)) pairs.push(labelledPair(row));
  return pairs;
}
