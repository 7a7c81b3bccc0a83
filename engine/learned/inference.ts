import type { Tensor } from './tensor';

/** `weight` has the shape [outputs, inputs], and `bias` the shape [outputs]. */
export interface DenseLayer {
  weight: Tensor;
  bias: Tensor;
}

export function dense({ weight, bias }: DenseLayer, input: ArrayLike<number>): number[] {
  if (input.length !== weight.shape[1]) {
    throw new Error(`A layer of shape [${weight.shape}] was given ${input.length} inputs. Train its weights again.`);
  }
  const output: number[] = [];
  for (let row = 0; row < bias.values.length; row++) {
    let sum = bias.values[row] ?? 0;
    for (let column = 0; column < input.length; column++) {
      sum += (weight.values[row * input.length + column] ?? 0) * (input[column] ?? 0);
    }
    output.push(sum);
  }
  return output;
}

export function softmax(logits: readonly number[]): number[] {
  const largest = logits.reduce((a, b) => Math.max(a, b), Number.NEGATIVE_INFINITY);
  const powers = logits.map((logit) => Math.exp(logit - largest));
  const total = powers.reduce((a, b) => a + b, 0);
  return powers.map((power) => power / total);
}

export function sigmoid(logit: number): number {
  return 1 / (1 + Math.exp(-logit));
}

export function relu(input: readonly number[]): number[] {
  return input.map((value) => Math.max(value, 0));
}

/** Adds up some rows of a table of the shape [rows, width]. */
export function embeddingSum({ shape, values }: Tensor, rows: readonly number[]): number[] {
  const width = shape[1] ?? 0;
  const sum = new Array<number>(width).fill(0);
  for (const row of rows) {
    for (let column = 0; column < width; column++) {
      sum[column] = (sum[column] ?? 0) + (values[row * width + column] ?? 0);
    }
  }
  return sum;
}
