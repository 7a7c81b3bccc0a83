/** One number for each candidate of a case. */
export type Column = number[];

export function zeros(size: number): Column {
  return new Array<number>(size).fill(0);
}

export function add(column: Column, i: number, amount: number): void {
  column[i] = (column[i] ?? 0) + amount;
}

export function largest(column: Column): number {
  return column.reduce((a, b) => Math.max(a, b), 0);
}

/** Scales to the case's best. `floor` stops a best that is itself faint from counting in full. */
export function relative(column: Column, floor = 0): Column {
  const best = Math.max(largest(column), floor);
  return best > 0 ? column.map((value) => value / best) : column;
}

/** Gives each candidate the summary of the values in its group. */
export function byGroup(groups: readonly string[], column: Column, summarise: (values: Column) => number): Column {
  const members = new Map<string, Column>();
  groups.forEach((group, i) => {
    if (!members.has(group)) members.set(group, []);
    members.get(group)?.push(column[i] ?? 0);
  });
  const summaries = new Map([...members].map(([group, values]) => [group, summarise(values)]));
  return groups.map((group) => summaries.get(group) ?? 0);
}

/** Below this spread, differences within a case are not blown up to full size. */
const leastSpread = 0.1;

/** Centres and scales within the case, so that a signal counts for more when few candidates have it. */
export function standardise(column: Column): Column {
  const centre = mean(column);
  const spread = Math.sqrt(mean(column.map((value) => (value - centre) ** 2)));
  return column.map((value) => (value - centre) / (spread + leastSpread));
}

export function mean(column: Column): number {
  return column.reduce((a, b) => a + b, 0) / (column.length || 1);
}
