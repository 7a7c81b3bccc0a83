import type { Slice } from './slice';

const mostRows = 5;
/** A probe gives a table its rows under such keys. */
const rowKey = /^row \d+$/;

/** Where the failing statement compared two tables: the rows in which they differ, as far as they were recorded. */
export function differingRows({ root, run }: Slice): string[] | undefined {
  const tables = root.inputs.flatMap(({ text, value }) => {
    const parts = [...(run.heap.at(value, root.tick)?.parts ?? [])].filter(([key]) => rowKey.test(key));
    return parts.length > 0 ? [{ text, rows: new Map(parts) }] : [];
  });
  const [first, second, third] = tables;
  if (!first || !second || third) return undefined;
  const keys = [...new Set([...first.rows.keys(), ...second.rows.keys()])];
  const differing = keys.filter((key) => first.rows.get(key) !== second.rows.get(key));
  const told = differing.slice(0, mostRows).map((key) => {
    const [one, other] = [first, second].map(({ text, rows }) => `\`${rows.get(key) ?? 'missing'}\` in \`${text}\``);
    return `R${key.slice(1)} is ${one}, and ${other}.`;
  });
  return told.length > 0 ? told : undefined;
}
