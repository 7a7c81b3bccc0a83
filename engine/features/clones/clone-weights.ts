import { type LinearScorer, readScorer } from '../../learned/linear-scorer';
import { parseWeightFile } from '../../learned/weight-file';
import stored from '../../learned/weights/clones.json';

/** `pair` says whether two functions are clones, and `statement` whether a statement is a similarity. */
export type CloneWeights = Record<'pair' | 'statement', LinearScorer>;

const file = parseWeightFile(stored);

/** Written by `npm run bench -- train-clones`. */
export const shippedWeights: CloneWeights = {
  pair: readScorer(file, 'pair'),
  statement: readScorer(file, 'statement'),
};
