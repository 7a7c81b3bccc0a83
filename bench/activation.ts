import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { Command } from 'commander';
import * as z from 'zod';
import { median } from './common/statistics';
import { printTable } from './common/table';

export const activationCommand = new Command('activation')
  .description('Time the activation of the packaged extension in a real editor, by the editor’s own clock.')
  .option('--runs <count>', 'how many times to load the window', '5')
  .action(async (options: unknown) => {
    const { runs } = z.object({ runs: z.coerce.number().int().positive() }).parse(options);
    const times = await measure(runs);
    const rows = [...times]
      .filter(([, all]) => all.length === runs)
      .sort(([, a], [, b]) => median(a) - median(b))
      .map(([name, all]) => [name, String(median(all)), String(Math.max(...all))]);
    printTable([`Extension (${runs} loads)`, 'Median ms', 'Most ms'], rows);
  });

/** The editor's built-in extensions are timed in the same windows, for scale. */
async function measure(runs: number): Promise<Map<string, number[]>> {
  // The other benchmarks should not wait for a browser driver to load.
  const { checkout, openSession } = await import('../test/editor/harness/session');
  execFileSync(process.execPath, [join(checkout, 'scripts', 'package.mjs')], {
    stdio: ['ignore', 'ignore', 'inherit'],
  });
  const { workbench, close } = await openSession({ projects: { example: 'examples/python-unittest' } });
  const times = new Map<string, number[]>();
  try {
    await workbench.trust();
    for (let run = 0; run < runs; run++) {
      await workbench.reload();
      await workbench.open('test_slots.py');
      // The command is offered only once the extension is active.
      await workbench.offers('Inquest: Explain Failing Test');
      const measured = await workbench.activationTimes();
      if (!measured.has('Inquest')) throw new Error('The editor did not list Inquest among its running extensions.');
      for (const [name, time] of measured) times.set(name, [...(times.get(name) ?? []), time]);
      await workbench.command('View: Close All Editors');
    }
  } finally {
    await close();
  }
  return times;
}
