import { valueClasses } from '../../engine/execution/prediction/value-classes';
import type { ValueNetwork } from '../../engine/execution/prediction/value-network';
import { dense, embeddingSum, softmax } from '../../engine/learned/inference';
import type { TrainingSet } from './training-set';

/** Chosen on the validation projects. */
export const defaultSettings = {
  width: 32,
  epochs: 6,
  embeddingRate: 0.025,
  outputRate: 0.004,
  featureDropout: 0.35,
  hiddenDropout: 0.2,
  fragmentShare: 0.4,
  /** Sites beyond this many of one name in one project are sampled less, since they teach its habits alone. */
  namesakes: 6,
};
export type Settings = typeof defaultSettings;

/** Minimises cross-entropy by stochastic gradient descent. The same data always gives the same weights. */
export function fitNetwork({ rows, examples, frequencies }: TrainingSet, settings = defaultSettings): ValueNetwork {
  const { width, epochs, featureDropout, fragmentShare } = settings;
  const random = seededRandom();
  const noise = (shape: [number, number], size: number) => ({
    shape,
    values: new Float64Array(shape[0] * shape[1]).map(() => (2 * random() - 1) * size),
  });
  const bias = { shape: [valueClasses.length], values: new Float64Array(valueClasses.length) };
  const output = { weight: noise([valueClasses.length, width], 0.3), bias };
  const network = { rows, frequencies, embeddings: noise([rows.size, width], 0.02), output };
  const descent = new Descent(network, settings, random);
  let remaining = epochs * examples.length;
  for (let epoch = 0; epoch < epochs; epoch++) {
    const order = examples.map((example) => ({ example, key: random() })).sort((a, b) => a.key - b.key);
    for (const { example } of order) {
      const view = random() < fragmentShare ? example.inFragment : example.inFile;
      const kept = view.filter(() => random() >= featureDropout);
      if (kept.length > 0 && random() ** 2 < settings.namesakes / example.namesakes.count) {
        descent.step(kept, view.length / kept.length, example.classes, remaining / (epochs * examples.length));
      }
      remaining--;
    }
  }
  return network;
}

class Descent {
  /** Adagrad's sum for each embedding, which lets a rare feature learn in few steps. */
  private readonly squares: Float64Array;

  constructor(
    private readonly network: ValueNetwork,
    private readonly settings: Settings,
    private readonly random: () => number,
  ) {
    this.squares = new Float64Array(network.rows.size).fill(0.1);
  }

  /** `gain` makes up for the features that were dropped, and `pace` falls from 1 to 0 over the training. */
  step(rows: number[], gain: number, classes: number[], pace: number): void {
    const { embeddings, output } = this.network;
    const { width, hiddenDropout, outputRate } = this.settings;
    const slope = gain / (1 - hiddenDropout);
    const hidden = embeddingSum(embeddings, rows);
    for (let unit = 0; unit < width; unit++) {
      const sum = hidden[unit] ?? 0;
      hidden[unit] = sum > 0 && this.random() >= hiddenDropout ? sum * slope : 0;
    }
    const errors = softmax(dense(output, hidden));
    for (const index of classes) errors[index] = (errors[index] ?? 0) - 1 / classes.length;

    const weights = output.weight.values;
    const gradient = new Float64Array(width);
    for (let unit = 0; unit < width; unit++) {
      const change = pace * outputRate * (hidden[unit] ?? 0);
      if (change === 0) continue;
      let sum = 0;
      for (let index = 0; index < errors.length; index++) {
        const weight = weights[index * width + unit] ?? 0;
        sum += weight * (errors[index] ?? 0);
        weights[index * width + unit] = weight - change * (errors[index] ?? 0);
      }
      gradient[unit] = sum * slope;
    }
    errors.forEach((error, index) => {
      output.bias.values[index] = (output.bias.values[index] ?? 0) - pace * outputRate * error;
    });
    this.moveEmbeddings(rows, gradient, pace);
  }

  private moveEmbeddings(rows: number[], gradient: Float64Array, pace: number): void {
    const { values } = this.network.embeddings;
    const { width, embeddingRate } = this.settings;
    const square = gradient.reduce((total, value) => total + value * value, 0) / width;
    for (const row of rows) {
      const squares = (this.squares[row] ?? 0) + square;
      this.squares[row] = squares;
      const rate = (pace * embeddingRate) / Math.sqrt(squares);
      for (let unit = 0, at = row * width; unit < width; unit++, at++) {
        values[at] = (values[at] ?? 0) - rate * (gradient[unit] ?? 0);
      }
    }
  }
}

/** Marsaglia's 32-bit xorshift, in [0, 1). */
function seededRandom(): () => number {
  let state = 0x2545f491;
  return () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) / 2 ** 32;
  };
}
