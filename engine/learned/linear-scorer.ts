import { type DenseLayer, dense } from './inference';
import { decodeTensor, encodeTensor } from './tensor';
import { type WeightFile, weightFormatVersion } from './weight-file';

/** A dense layer with one output, over named features. */
export interface LinearScorer extends DenseLayer {
  features: readonly string[];
}

export function linearScorer(features: readonly string[], weights: ArrayLike<number>, bias = 0): LinearScorer {
  return {
    features,
    weight: { shape: [1, features.length], values: Float64Array.from(weights) },
    bias: { shape: [1], values: Float64Array.of(bias) },
  };
}

/** Scores each row. `features` names the columns, so weights fitted to other features are refused, not misread. */
export function scoreRows(scorer: LinearScorer, features: readonly string[], rows: readonly number[][]): number[] {
  if (scorer.features.join() !== features.join()) {
    throw new Error(`The weights are for the features ${scorer.features}, not ${features}. Train them again.`);
  }
  return rows.map((row) => dense(scorer, row)[0] ?? 0);
}

export function readScorer(file: WeightFile, name: string): LinearScorer {
  const features = file.vocabularies[`${name}.features`];
  const weight = file.tensors[`${name}.weight`];
  const bias = file.tensors[`${name}.bias`];
  if (!features || !weight || !bias) {
    throw new Error(`The weight file has no scorer named ${name}. Reinstall Inquest, or train the weights again.`);
  }
  return { features, weight: decodeTensor(weight), bias: decodeTensor(bias) };
}

export function storeScorers(scorers: Record<string, LinearScorer>, fittedOn: string[]): WeightFile {
  const file: WeightFile = { formatVersion: weightFormatVersion, fittedOn, vocabularies: {}, tensors: {} };
  for (const [name, scorer] of Object.entries(scorers)) {
    file.vocabularies[`${name}.features`] = [...scorer.features];
    file.tensors[`${name}.weight`] = encodeTensor(scorer.weight);
    file.tensors[`${name}.bias`] = encodeTensor(scorer.bias);
  }
  return file;
}
