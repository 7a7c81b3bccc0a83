import { shippedWeights } from '../../engine/features/clones/clone-weights';
import type { LabelledPair } from '../../engine/features/clones/labelled-pairs';
import { writeJsonLines } from '../common/json-lines';
import { printTable } from '../common/table';
import { type Answer, answerPair, type Scores, scoreAnswers } from './score-pairs';

const titles: Record<keyof Scores, string> = {
  mcc: 'MCC',
  balancedAccuracy: 'Balanced accuracy',
  f1: 'F1',
  kappa: 'Kappa, similar or different',
  fourClassKappa: 'Kappa, four classes',
  alignment: 'Alignment',
};

/** The shipped weights were fitted to libraries alone, so every labelled pair is unseen. */
export async function measurePairs(pairs: readonly LabelledPair[], answersFile: string | undefined): Promise<void> {
  const answers = await Promise.all(pairs.map((pair) => answerPair(pair, shippedWeights)));
  const labelled = answers.filter(({ pair }) => pair.clone !== undefined);
  const scores = scoreAnswers(labelled);
  if (labelled.length === 0) console.log('Nothing was scored, since no pair has a label.');
  else {
    printTable(
      ['Built-in detector', `${labelled.length} pairs`],
      (Object.keys(titles) as (keyof Scores)[]).map((key) => [titles[key], shown(scores[key])]),
    );
  }
  if (answersFile !== undefined) writeJsonLines(answersFile, answers.map(rowOf));
}

export const shown = (value: number | null): string =>
  value === null || Number.isNaN(value) ? 'no data' : value.toFixed(3);

/** Offsets are in each function's own source. */
const rowOf = ({ pair, judgement, segments }: Answer) => ({
  id: pair.id,
  clone: judgement?.clone ?? false,
  score: judgement?.score ?? 0,
  segments: segments.map(({ side, start, end, value }) => ({ side, start, end, value })),
});
