import { resolve } from 'node:path';
import { Command } from 'commander';
import * as z from 'zod';
import { RunnerPool } from '../../engine/experiments/runner-pool';
import { checkChanges } from '../../engine/features/changes/check-changes';
import { findSandbox } from '../../engine/process/sandbox';
import { makeScratch, removeScratch } from '../../engine/process/scratch';
import type { CheckReport } from '../../engine/reports/check';
import { readJsonLines, writeJsonLines } from '../common/json-lines';
import { median } from '../common/statistics';
import { printTable } from '../common/table';
import { share } from './scores';
import { layOut, writeTexts } from './witness-tests';

const editSchema = z.object({
  id: z.string(),
  label: z.enum(['changed', 'preserved']),
  /** Each replaces the one place that reads `from`. With an empty `from`, `to` is a new file. */
  changes: z.array(z.object({ file: z.string(), from: z.string(), to: z.string() })),
});
const applicationSchema = z.object({
  id: z.string(),
  files: z.record(z.string(), z.string()),
  edits: z.array(editSchema),
});

interface Options {
  data: string;
  python?: string;
  modules?: string;
  match?: string;
  answers?: string;
}

interface Row extends Pick<CheckReport, 'verdict' | 'functions' | 'notices' | 'problem'> {
  application: string;
  id: string;
  label: string;
  seconds: number;
}

export const applicationsCommand = new Command('applications')
  .description('Measure refactoring verdicts on labelled edits to whole applications, with no language model.')
  .requiredOption('--data <file>', 'JSON Lines of {id, files, edits: [{id, label, changes: [{file, from, to}]}]}')
  .option('--python <path>', 'an interpreter that has what the applications need')
  .option('--modules <folder>', 'a node_modules that has what they need')
  .option('--match <pattern>', 'take only the edits whose APPLICATION/ID matches')
  .option('--answers <file>', "write each edit's verdict, reasons and witnesses")
  .action(async (options: Options) => {
    if (!(await findSandbox()))
      throw new Error('This runs code that nobody has read, so it needs an OS sandbox. Install bubblewrap.');
    const rows: Row[] = [];
    for await (const application of readJsonLines(options.data, applicationSchema)) {
      rows.push(...(await measure(application, options)));
      if (options.answers) writeJsonLines(options.answers, rows);
    }
    const names = [...new Set(rows.map(({ application }) => application))];
    const groups = names.map((name) => [name, rows.filter(({ application }) => application === name)] as const);
    printTable(
      ['Edits', 'Right', 'Falsely preserved', 'Falsely changed', 'Inconclusive', 'Median time'],
      [...groups, ['All', rows] as const].map(([name, some]) => {
        const wrongly = (verdict: string) =>
          some.filter((row) => row.verdict === verdict && row.label !== verdict).length;
        const right = share(some.filter(({ verdict, label }) => verdict === label).length, some.length);
        const time = `${median(some.map(({ seconds }) => seconds)).toFixed(1)} s`;
        return [name, right, ...['preserved', 'changed', 'inconclusive'].map((each) => String(wrongly(each))), time];
      }),
    );
  });

async function measure(
  { id: application, files, edits }: z.infer<typeof applicationSchema>,
  options: Options,
): Promise<Row[]> {
  const [folder, pool, rows]: [string, RunnerPool, Row[]] = [makeScratch(), new RunnerPool(), []];
  const python = options.python && resolve(options.python);
  try {
    for (const { id, label, changes } of edits.filter(({ id }) =>
      new RegExp(options.match ?? '').test(`${application}/${id}`),
    )) {
      const cwd = layOut({ id, command: 'check', commits: [files], edited: {} }, { folder, modules: options.modules });
      const edited: Record<string, string> = {};
      for (const { file, from, to } of changes) {
        const pieces = from ? (edited[file] ?? files[file] ?? '').split(from) : ['', ''];
        if (pieces.length !== 2)
          throw new Error(`In ${application}/${id}, ${file} does not hold "${from}" exactly once.`);
        edited[file] = pieces.join(to);
      }
      writeTexts(cwd, edited);
      const started = performance.now();
      const request = { cwd, paths: [], overrides: { python: { interpreter: python } } };
      const { verdict, functions, notices, problem } = await checkChanges(request, { pool });
      rows.push({
        application,
        id,
        label,
        verdict,
        functions,
        notices,
        problem,
        seconds: (performance.now() - started) / 1000,
      });
      console.error(`${application}/${id}: ${label}, judged ${verdict}`);
    }
    return rows;
  } finally {
    await pool.close();
    await removeScratch(folder);
  }
}
