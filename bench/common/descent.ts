import { type DenseLayer, softmax } from '../../engine/learned/inference';
import type { Tensor } from '../../engine/learned/tensor';

interface DescentSettings {
  width: number;
  embeddingRate: number;
  outputRate: number;
  hiddenDropout: number;
  /** A class that is predicted this well changes nothing, which saves most of the work. */
  leastError?: number;
}

/** Stochastic gradient descent on summed embeddings under one dense layer. */
export class Descent {
  /** Adagrad's sum for each embedding, which lets a rare feature learn in few steps. */
  private readonly squares: Float64Array;
  private readonly hidden: Float64Array;
  private readonly gradient: Float64Array;

  constructor(
    private readonly network: { embeddings: Tensor; output: DenseLayer },
    private readonly settings: DescentSettings,
    private readonly random: () => number,
  ) {
    this.squares = new Float64Array(network.embeddings.shape[0] ?? 0).fill(0.1);
    this.hidden = new Float64Array(settings.width);
    this.gradient = new Float64Array(settings.width);
  }

  /**
   * `gain` makes up for the features that were dropped, and `pace` falls from 1 to 0 over the training. Returns
   * whether there was anything to learn.
   */
  step(rows: number[], gain: number, classes: number[], pace: number): boolean {
    const { hidden, gradient } = this;
    const { width, hiddenDropout, outputRate, leastError = 0 } = this.settings;
    const [weights, biases] = [this.network.output.weight.values, this.network.output.bias.values];
    const slope = gain / (1 - hiddenDropout);
    const active = this.activate(rows, slope);
    const logits: number[] = [];
    for (let index = 0; index < biases.length; index++) {
      let sum = biases[index] as number;
      for (const unit of active) sum += (weights[index * width + unit] as number) * (hidden[unit] as number);
      logits.push(sum);
    }
    const errors = softmax(logits);
    for (const index of classes) errors[index] = (errors[index] ?? 0) - 1 / classes.length;
    if (errors.every((error) => Math.abs(error) < leastError)) return false;

    gradient.fill(0);
    for (let index = 0; index < errors.length; index++) {
      const error = errors[index] as number;
      if (Math.abs(error) < leastError / 10) continue;
      for (const unit of active) {
        const weight = weights[index * width + unit] as number;
        gradient[unit] = (gradient[unit] as number) + weight * error;
        weights[index * width + unit] = weight - pace * outputRate * (hidden[unit] as number) * error;
      }
      biases[index] = (biases[index] as number) - pace * outputRate * error;
    }
    for (const unit of active) gradient[unit] = (gradient[unit] as number) * slope;
    this.moveEmbeddings(rows, active, pace);
    return true;
  }

  /** Fills the hidden layer, and lists the units that are neither below zero nor dropped. */
  private activate(rows: number[], slope: number): number[] {
    const { hidden } = this;
    const { values } = this.network.embeddings;
    const { width, hiddenDropout } = this.settings;
    hidden.fill(0);
    for (const row of rows) {
      for (let unit = 0, at = row * width; unit < width; unit++, at++) {
        hidden[unit] = (hidden[unit] as number) + (values[at] as number);
      }
    }
    const active: number[] = [];
    for (let unit = 0; unit < width; unit++) {
      if ((hidden[unit] as number) <= 0 || this.random() < hiddenDropout) continue;
      hidden[unit] = (hidden[unit] as number) * slope;
      active.push(unit);
    }
    return active;
  }

  private moveEmbeddings(rows: number[], active: number[], pace: number): void {
    const { gradient } = this;
    const { values } = this.network.embeddings;
    const { width, embeddingRate } = this.settings;
    const square = active.reduce((total, unit) => total + (gradient[unit] as number) ** 2, 0) / width;
    for (const row of rows) {
      const squares = (this.squares[row] ?? 0) + square;
      this.squares[row] = squares;
      const rate = (pace * embeddingRate) / Math.sqrt(squares);
      for (const unit of active) {
        values[row * width + unit] = (values[row * width + unit] as number) - rate * (gradient[unit] as number);
      }
    }
  }
}
