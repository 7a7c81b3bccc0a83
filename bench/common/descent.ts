import { type DenseLayer, dense, embeddingSum, softmax } from '../../engine/learned/inference';
import type { Tensor } from '../../engine/learned/tensor';

export interface DescentSettings {
  width: number;
  embeddingRate: number;
  outputRate: number;
  hiddenDropout: number;
  /** An example that is already predicted this well changes nothing, which saves most of its work. */
  leastError?: number;
}

/** Stochastic gradient descent on summed embeddings under one dense layer. */
export class Descent {
  /** Adagrad's sum for each embedding, which lets a rare feature learn in few steps. */
  private readonly squares: Float64Array;

  constructor(
    private readonly network: { embeddings: Tensor; output: DenseLayer },
    private readonly settings: DescentSettings,
    private readonly random: () => number,
  ) {
    this.squares = new Float64Array(network.embeddings.shape[0] ?? 0).fill(0.1);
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
    if (classes.every((index) => Math.abs(errors[index] ?? 0) < (this.settings.leastError ?? 0))) return;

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
