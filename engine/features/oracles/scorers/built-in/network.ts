import { type DenseLayer, dense, embeddingSum, relu, softmax } from '../../../../learned/inference';
import { decodeTensor, encodeTensor, type Tensor } from '../../../../learned/tensor';
import { type WeightFile, weightFormatVersion } from '../../../../learned/weight-file';
import type { Features } from './features';
import { moves } from './moves';

/** The embeddings of the features add up to the hidden layer, which a dense layer turns into a score for each move. */
export interface OracleNetwork {
  words: Set<string>;
  /** The moves that training showed, each with a little of its setting. */
  precedents: Set<string>;
  /** The row of `embeddings` for each known feature. */
  rows: Map<string, number>;
  embeddings: Tensor;
  output: DenseLayer;
}

export function embed({ rows, embeddings }: OracleNetwork, { core, context }: Features): number[] {
  return embeddingSum(
    embeddings,
    [...core, ...context].map((feature) => rows.get(feature)).filter((row) => row !== undefined),
  );
}

/** A word that may be passed over anywhere may also be passed over before an oracle, or after its own move. */
export const isFamiliar = ({ precedents }: OracleNetwork, wanted: string[]): boolean =>
  wanted.every((each) => precedents.has(each) || precedents.has(each.replace(/ \((read|before)\)$/, '')));

/** In the order of `moves`. */
export const moveDistribution = (network: OracleNetwork, hidden: number[]): number[] =>
  softmax(dense(network.output, relu(hidden)));

export function readOracleNetwork(file: WeightFile): OracleNetwork {
  const { features, words, precedents, moves: stored } = file.vocabularies;
  const { embeddings, weight, bias } = file.tensors;
  if (!features || !words || !precedents || stored?.join() !== moves.join() || !embeddings || !weight || !bias) {
    throw new Error('The weight file holds no scorer for this grammar. Reinstall Inquest, or train the weights again.');
  }
  return {
    words: new Set(words),
    precedents: new Set(precedents),
    rows: new Map(features.map((feature, row) => [feature, row])),
    embeddings: decodeTensor(embeddings),
    output: { weight: decodeTensor(weight), bias: decodeTensor(bias) },
  };
}

export function storeOracleNetwork(
  { words, precedents, rows, embeddings, output }: OracleNetwork,
  fittedOn: string[],
): WeightFile {
  return {
    formatVersion: weightFormatVersion,
    fittedOn,
    vocabularies: { moves: [...moves], words: [...words], precedents: [...precedents], features: [...rows.keys()] },
    tensors: {
      embeddings: encodeTensor(embeddings),
      weight: encodeTensor(output.weight),
      bias: encodeTensor(output.bias),
    },
  };
}
