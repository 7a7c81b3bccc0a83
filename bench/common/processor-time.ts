import { readdirSync, readFileSync } from 'node:fs';

/** Of this process and all below it, the ended ones included. Unlike the clock, it holds on a busy machine. NaN with no /proc. */
export function processorMilliseconds(): number {
  if (process.platform !== 'linux') return Number.NaN;
  const all = readdirSync('/proc').flatMap((id) => {
    try {
      const fields = readFileSync(`/proc/${id}/stat`, 'utf8').replace(/.*\) /s, '').split(' ').map(Number);
      return [{ id: Number(id), parent: fields[1], ticks: fields.slice(11, 15).reduce((sum, each) => sum + each, 0) }];
    } catch {
      return [];
    }
  });
  const family = all.filter(({ id }) => id === process.pid);
  for (const { id } of family) family.push(...all.filter(({ parent }) => parent === id));
  return 10 * family.reduce((sum, { ticks }) => sum + ticks, 0);
}
