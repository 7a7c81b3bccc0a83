import { type DenseLayer, dense, embeddingSum, relu, softmax } from '../../../learned/inference';
import { decodeTensor, encodeTensor, type Tensor } from '../../../learned/tensor';
import { type WeightFile, weightFormatVersion } from '../../../learned/weight-file';
import { valueClasses } from './value-classes';

/** The embeddings of a site's features add up to the hidden layer, which a dense layer turns into classes. */
export interface ValueNetwork {
  /** The row of `embeddings` for each known feature. */
  rows: Map<string, number>;
  embeddings: Tensor;
  output: DenseLayer;
  /** The share of each class in the training data, a row for each of `useKinds`. */
  frequencies: Tensor;
}

export function classDistribution(network: ValueNetwork, features: readonly string[]): number[] {
  return softmax(dense(network.output, relu(embeddingSum(network.embeddings, knownRows(network.rows, features)))));
}

function knownRows(rows: ReadonlyMap<string, number>, features: readonly string[]): number[] {
  return features.map((feature) => rows.get(feature)).filter((row) => row !== undefined);
}

export function readNetwork(file: WeightFile): ValueNetwork {
  const { features, classes } = file.vocabularies;
  const { embeddings, weight, bias, frequencies } = file.tensors;
  if (!features || classes?.join() !== valueClasses.join() || !embeddings || !weight || !bias || !frequencies) {
    throw new Error('The weight file holds no value predictor. Reinstall Inquest, or train the weights again.');
  }
  const rows = new Map<string, number>();
  features.forEach((feature, row) => void rows.set(feature, row));
  return {
    rows,
    embeddings: decodeTensor(embeddings),
    output: { weight: decodeTensor(weight), bias: decodeTensor(bias) },
    frequencies: decodeTensor(frequencies),
  };
}

export function storeNetwork({ rows, embeddings, output, frequencies }: ValueNetwork, fittedOn: string[]): WeightFile {
  return {
    formatVersion: weightFormatVersion,
    fittedOn,
    vocabularies: { classes: [...valueClasses], features: [...rows.keys()] },
    tensors: {
      embeddings: encodeTensor(embeddings),
      weight: encodeTensor(output.weight),
      bias: encodeTensor(output.bias),
      frequencies: encodeTensor(frequencies),
    },
  };
}
