export function sum(values: readonly number[]): number {
  return values.reduce((a, b) => a + b, 0);
}

/** NaN for no values. */
export function mean(values: readonly number[]): number {
  return sum(values) / values.length;
}

/** NaN for no values. */
export function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return mean(sorted.slice(Math.ceil(sorted.length / 2) - 1, Math.floor(sorted.length / 2) + 1));
}

/** Spearman's rank correlation, with tied values sharing their mean rank. NaN if either side is constant. */
export function spearman(xs: readonly number[], ys: readonly number[]): number {
  const [a, b] = [centredRanks(xs), centredRanks(ys)];
  const dot = (u: number[], v: number[]) => sum(u.map((value, i) => value * (v[i] ?? 0)));
  return dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b));
}

function centredRanks(values: readonly number[]): number[] {
  const sorted = values.toSorted((a, b) => a - b);
  return values.map((value) => (sorted.indexOf(value) + sorted.lastIndexOf(value) - (values.length - 1)) / 2);
}
