import {
  coarseClasses,
  coarseClassOf,
  coarseDistribution,
  type ValueClass,
  valueClasses,
} from '../../engine/experiments/inputs/prediction/value-classes';
import { sum } from '../common/statistics';

export interface Prediction {
  distribution: readonly number[];
  classes: readonly ValueClass[];
}

export const accuracyHeader = ['Uses', 'Coarse top 1', 'Coarse top 3', 'Fine top 1', 'Fine top 3'];

/** The cells under `accuracyHeader`: the share of uses whose class is among the likeliest one or three. */
export function accuracyCells(predictions: readonly Prediction[]): string[] {
  const coarseRanks = predictions.flatMap(({ distribution, classes }) => {
    const coarse = coarseDistribution(distribution);
    return classes.map((name) => rank(coarse, coarseClasses.indexOf(coarseClassOf[name])));
  });
  const fineRanks = predictions.flatMap(({ distribution, classes }) =>
    classes.map((name) => rank(distribution, valueClasses.indexOf(name))),
  );
  const top = (ranks: number[], k: number) =>
    ranks.length === 0 ? '-' : `${((100 * sum(ranks.map((place) => Number(place <= k)))) / ranks.length).toFixed(1)}%`;
  return [String(fineRanks.length), top(coarseRanks, 1), top(coarseRanks, 3), top(fineRanks, 1), top(fineRanks, 3)];
}

/** A tie counts against the class, so that a flat distribution earns nothing. */
function rank(distribution: readonly number[], index: number): number {
  return distribution.filter((share) => !(share < (distribution[index] ?? 0))).length;
}
