import { softmax } from '../../engine/learned/inference';
import { sum } from './statistics';

/** One case: a row of features for each item, and which items are right. */
export interface RankingExample {
  rows: readonly (readonly number[])[];
  labels: readonly boolean[];
  /** Logits of an earlier stage, which the fitted scores add to. */
  offsets?: readonly number[];
  /** How much the case counts; 1 by default. */
  weight?: number;
}

interface FitOptions {
  /** The penalty is `l2 / 2` times the squared weights, beside a loss that is summed over the cases. */
  l2: number;
}

const mostSteps = 40;
const smallestGain = 1e-2;
const smallestPool = 0.02;

/**
 * Fits a weight for each feature, so that the softmax over a case puts as much as it can on the right items together.
 * Cases with no right item are passed over. It uses Newton's method and no randomness.
 */
export function fitListwise(examples: readonly RankingExample[], { l2 }: FitOptions): number[] {
  const usable = examples.filter(({ labels }) => labels.includes(true));
  const width = usable[0]?.rows[0]?.length;
  if (width === undefined) throw new Error('No case has a right answer, so nothing can be fitted. Give labelled data.');
  const packed = usable.map((example) => pack(example, width));
  let weights = new Float64Array(width);
  let current = measure(packed, weights, l2);
  for (let step = 0, length = 1; step < mostSteps && length > 1e-4; step++) {
    const direction = solve(current.curvature, current.gradient);
    const tried = weights.map((weight, j) => weight - length * (direction[j] ?? 0));
    const next = measure(packed, tried, l2);
    const gain = current.loss - next.loss;
    if (gain >= 0) [weights, current, length] = [tried, next, Math.min(1, 2 * length)];
    else length /= 2;
    if (Math.abs(gain) < smallestGain) break;
  }
  return [...weights];
}

/** Logistic regression, as a choice between each row and an item that scores 0. */
export function fitLogistic(
  examples: readonly { row: readonly number[]; label: boolean; weight?: number }[],
  options: FitOptions,
): { weights: number[]; bias: number } {
  const choices = examples.map(({ row, label, weight }) => ({
    rows: [[...row, 1], new Array<number>(row.length + 1).fill(0)],
    labels: [label, !label],
    weight,
  }));
  const weights = fitListwise(choices, options);
  return { weights: weights.slice(0, -1), bias: weights.at(-1) ?? 0 };
}

/** A case with its rows in one flat array, which makes the inner loops many times faster. */
interface Packed extends Omit<RankingExample, 'rows'> {
  values: Float64Array;
}

function pack({ rows, ...rest }: RankingExample, width: number): Packed {
  const values = new Float64Array(rows.length * width);
  for (const [i, row] of rows.entries()) values.set(row, i * width);
  return { ...rest, values };
}

function measure(examples: readonly Packed[], weights: Float64Array, l2: number) {
  const width = weights.length;
  let loss = (l2 / 2) * dot(weights, weights, 0);
  const gradient = weights.map((weight) => l2 * weight);
  const curvature = Array.from(weights, (_, j) => weights.map((_, k) => (j === k ? l2 + 1e-9 : 0)));
  for (const { values, labels, offsets, weight = 1 } of examples) {
    const probabilities = softmax(labels.map((_, i) => dot(weights, values, i * width) + (offsets?.[i] ?? 0)));
    const rightMass = Math.max(Number.MIN_VALUE, sum(probabilities.filter((_, i) => labels[i])));
    loss -= weight * Math.log(rightMass);
    const expected = new Float64Array(width);
    probabilities.forEach((probability, i) => {
      addScaled(expected, values, i * width, probability);
      if (labels[i]) addScaled(gradient, values, i * width, -weight * (probability / rightMass));
    });
    addScaled(gradient, expected, 0, weight);
    const centred = new Float64Array(width);
    // The curvature only steers, so unlikely items are pooled, and the last of a pool stands for it.
    let pooled = 0;
    probabilities.forEach((probability, i) => {
      if (probability < smallestPool) pooled += probability;
      const mass = probability < smallestPool ? pooled : probability;
      if (mass < smallestPool) return;
      if (probability < smallestPool) pooled = 0;
      for (let j = 0; j < width; j++) centred[j] = (values[i * width + j] ?? 0) - (expected[j] ?? 0);
      for (const [j, line] of curvature.entries()) addScaled(line, centred, 0, weight * mass * (centred[j] ?? 0));
    });
  }
  return { loss, gradient, curvature };
}

function dot(a: Float64Array, b: Float64Array, start: number): number {
  let total = 0;
  for (let j = 0; j < a.length; j++) total += (a[j] ?? 0) * (b[start + j] ?? 0);
  return total;
}

function addScaled(target: Float64Array, source: Float64Array, start: number, factor: number): void {
  for (let j = 0; j < target.length; j++) target[j] = (target[j] ?? 0) + factor * (source[start + j] ?? 0);
}

/** Gauss-Jordan elimination. The matrix is positive definite, so it needs no pivoting. */
function solve(matrix: Float64Array[], vector: Float64Array): number[] {
  const lines = matrix.map((line, j) => Float64Array.of(...line, vector[j] ?? 0));
  for (const [j, pivot] of lines.entries()) {
    for (const line of lines) if (line !== pivot) addScaled(line, pivot, 0, -(line[j] ?? 0) / (pivot[j] ?? 1));
  }
  return lines.map((line, j) => (line.at(-1) ?? 0) / (line[j] ?? 1));
}
