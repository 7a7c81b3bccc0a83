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
