import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, vi } from 'vitest';
import { checkout, makeProject } from './project';

export const workerScript = join(checkout, 'dist', 'worker.js');

/** Processes are found through /proc. */
export const canWatchLeftovers = process.platform === 'linux';

/** Gives all that the test starts from now on a temporary folder of its own, and a mark in its environment. */
export function watchLeftovers() {
  const folder = makeProject({});
  vi.stubEnv('TMPDIR', folder);
  vi.stubEnv('WATCHED_BY_TEST', folder);
  onTestFinished(() => void vi.unstubAllEnvs());
  const read = (pid: string, name: string) => {
    try {
      return readFileSync(`/proc/${pid}/${name}`, 'utf8');
    } catch {
      return '';
    }
  };
  const processes = () =>
    readdirSync('/proc')
      .filter((pid) => /^\d+$/.test(pid) && read(pid, 'environ').includes(`WATCHED_BY_TEST=${folder}\0`))
      .map((pid) => ({ pid: Number(pid), command: read(pid, 'cmdline').replaceAll('\0', ' ') }));
  const started = () => processes().filter(({ command }) => !command.includes(workerScript));
  return {
    processes,
    /** All but the editor's engine. */
    started,
    expectNone: (which = processes) =>
      expect.poll(() => [...which(), ...readdirSync(folder)], { timeout: 30_000 }).toEqual([]),
  };
}
