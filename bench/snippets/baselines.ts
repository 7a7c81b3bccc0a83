import { standIn } from '../../engine/experiments/inputs/examples';
import { offerValues } from '../../engine/experiments/inputs/offers';
import { classFrequencies } from '../../engine/experiments/inputs/prediction/predict-values';
import { valueClasses } from '../../engine/experiments/inputs/prediction/value-classes';
import { Random } from '../../engine/experiments/inputs/random';
import type { RunOptions } from '../../engine/features/fragments/run-request';

export type Method = NonNullable<RunOptions['method']>;

const onlyObjects = { candidates: [{ value: standIn, weight: 1 }], likeliest: standIn, sturdiest: standIn };

/** Each differs from the product in one part, except the first, which has none of them. */
export const baselines: Record<string, Method> = {
  'As is': { inject: false, mostRuns: 1 },
  'Always an object': { offer: () => ({ '*': onlyObjects }) },
  'Random classes': {
    offer: (loaded, sources) =>
      offerValues(loaded, sources, (sites) => {
        const random = new Random(sites.length);
        return sites.map(() => {
          const drawn = random.below(valueClasses.length);
          return valueClasses.map((_, index) => (index === drawn ? 1 : 0));
        });
      }),
  },
  'Class frequencies': {
    offer: (loaded, sources) =>
      offerValues(loaded, sources, (sites, weights) => sites.map(({ kind }) => classFrequencies(kind, weights))),
  },
  'Inquest, calling no function itself': { callsFunctions: false },
};
