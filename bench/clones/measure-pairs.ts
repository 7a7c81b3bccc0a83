import { shippedWeights } from '../../engine/features/clones/clone-weights';
import type { LabelledPair } from '../../engine/features/clones/labelled-pairs';
import stored from '../../engine/learned/weights/clones.json';
import { writeJsonLines } from '../common/json-lines';
import { mean } from '../common/statistics';
import { printTable } from '../common/table';
import { type Answer, answerPair, crossValidate, type Scores, scoreAnswers } from './score-pairs';
import { preparePair } from './training-examples';

const folds = 10;
const seeds = [11, 12, 13, 14, 15];
const leastToFit = 40;

const titles: Record<keyof Scores, string> = {
  mcc: 'MCC',
  balancedAccuracy: 'Balanced accuracy',
  f1: 'F1',
  kappa: 'Kappa, similar or different',
  fourClassKappa: 'Kappa, four classes',
  alignment: 'Alignment',
};

/** The shipped weights are never scored on a pair that they were fitted to. */
export async function measurePairs(pairs: readonly LabelledPair[], answersFile: string | undefined): Promise<void> {
  const labelled = pairs.filter(({ clone }) => clone !== undefined);
  const fitted = new Set<string>(stored.fittedOn);
  const unseen = await Promise.all(
    pairs
      .filter(({ id, clone }) => clone === undefined || !fitted.has(id))
      .map((pair) => answerPair(pair, shippedWeights)),
  );
  const prepared = labelled.length >= leastToFit ? await Promise.all(labelled.map(preparePair)) : [];
  const rounds: Answer[][] = [];
  for (const seed of prepared.length > 0 ? seeds : []) rounds.push(await crossValidate(prepared, folds, seed));

  const scored = unseen.filter(({ pair }) => pair.clone !== undefined);
  const columns = [
    { title: `Cross-validated, ${prepared.length} pairs`, scores: rounds.map(scoreAnswers) },
    {
      title: `Shipped weights, ${scored.length} unseen pairs`,
      scores: scored.length > 0 ? [scoreAnswers(scored)] : [],
    },
  ].filter(({ scores }) => scores.length > 0);
  if (columns.length === 0)
    console.log('Nothing was scored: the labelled pairs are too few to fit, and none is unseen.');
  else {
    printTable(
      ['Built-in detector', ...columns.map(({ title }) => title)],
      (Object.keys(titles) as (keyof Scores)[]).map((key) => [
        titles[key],
        ...columns.map(({ scores }) => summarise(scores.map((each) => each[key] ?? Number.NaN))),
      ]),
    );
  }
  if (answersFile === undefined) return;
  const byId = new Map([...(rounds[0] ?? []), ...unseen].map((answer) => [answer.pair.id, answer]));
  const answers = await Promise.all(pairs.map((pair) => byId.get(pair.id) ?? answerPair(pair, shippedWeights)));
  writeJsonLines(answersFile, answers.map(rowOf));
}

function summarise(values: readonly number[]): string {
  if (values.some(Number.isNaN)) return 'no data';
  const range = ` (${Math.min(...values).toFixed(3)} to ${Math.max(...values).toFixed(3)})`;
  return mean(values).toFixed(3) + (values.length > 1 ? range : '');
}

/** Offsets are in each function's own source. */
const rowOf = ({ pair, judgement, segments }: Answer) => ({
  id: pair.id,
  clone: judgement?.clone ?? false,
  score: judgement?.score ?? 0,
  segments: segments.map(({ side, start, end, value }) => ({ side, start, end, value })),
});
