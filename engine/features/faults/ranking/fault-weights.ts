import { type LinearScorer, readScorer } from '../../../learned/linear-scorer';
import { parseWeightFile } from '../../../learned/weight-file';
import stored from '../../../learned/weights/faults.json';

export type FaultWeights = Record<'ranker' | 'fusion' | 'confidence', LinearScorer>;

export const shippedWeightFile = parseWeightFile(stored);

/** Written by `npm run bench -- train-faults`. */
export const shippedWeights: FaultWeights = {
  ranker: readScorer(shippedWeightFile, 'ranker'),
  fusion: readScorer(shippedWeightFile, 'fusion'),
  confidence: readScorer(shippedWeightFile, 'confidence'),
};
