import { existsSync } from 'node:fs';
import { type LabelledPair, labelledPair, pairRowSchema } from '../../engine/features/clones/labelled-pairs';
import { shippedPath } from '../../engine/workspace/paths';
import { readJsonLines } from '../common/json-lines';

export function dataPathOf(given: string | undefined): string {
  const usual = shippedPath('..', 'shared', 'data', 'clones');
  if (given !== undefined || existsSync(usual)) return given ?? usual;
  throw new Error('Give labelled pairs as --data. docs/benchmarks.md says where they come from.');
}

export async function readPairs(path: string | undefined): Promise<LabelledPair[]> {
  const pairs: LabelledPair[] = [];
  for await (const row of readJsonLines(dataPathOf(path), pairRowSchema)) pairs.push(labelledPair(row));
  return pairs;
}
