import { cpSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { Command } from 'commander';
import * as z from 'zod';
import { editAndCompare } from '../../engine/agent/edit-and-compare';
import { RunnerPool } from '../../engine/experiments/runner-pool';
import { CloneIndex } from '../../engine/features/clones/clone-index';
import { runProgram } from '../../engine/process/run-program';
import type { CloneEdit } from '../../engine/reports/clone-edits';
import { isMergeable } from '../../engine/reports/clone-wording';
import { applyEdit } from '../../engine/workspace/line-edits';
import { readJsonLines, writeJsonLines } from '../common/json-lines';
import { printTable } from '../common/table';

interface Options {
  test: string[];
  groups: number;
  python?: string;
  answers?: string;
}

const labelSchema = z.object({ id: z.string(), worthActingOn: z.boolean() });

export const cloneMergesCommand = new Command('clone-merges')
  .description(
    "Count a project's first groups that are worth acting on, merge those that are copies, and run its tests on each merge.",
  )
  .argument('<project>', 'its folder, which is copied')
  .requiredOption('--test <command...>', "runs the project's tests, uncontained, and ends with 0 if they pass")
  .option('--groups <number>', 'how many of the first groups to take', Number, 20)
  .option('--python <path>', "the project's interpreter")
  .option('--answers <file>', 'write each group, with what became of it')
  .action(async (project: string, options: Options) => {
    const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'inquest-bench-')));
    const pool = new RunnerPool();
    try {
      process.env.INQUEST_CACHE_DIR = join(scratch, 'cache');
      const cwd = join(scratch, basename(project));
      cpSync(project, cwd, { recursive: true });
      const index = new CloneIndex();
      const groups = (await index.scan({ cwd })).groups.slice(0, options.groups);
      const labels = new Map<string, boolean>();
      for await (const { id, worthActingOn } of readJsonLines(
        join(import.meta.dirname, 'first-groups.jsonl'),
        labelSchema,
      ))
        labels.set(id, worthActingOn);
      const merges: { id: string; report: CloneEdit; passes?: boolean }[] = [];
      for (const { id } of groups.filter(isMergeable)) {
        const request = { cwd, action: 'merge' as const, id, overrides: { python: { interpreter: options.python } } };
        merges.push({ id, report: await editAndCompare(request, { pool, index }) });
      }
      const offered = merges.filter(({ report }) => report.outcome === 'offered');
      if (offered.length > 0 && !(await passes(cwd, options.test)))
        throw new Error('The tests fail before any merge. Give --test a command that passes.');
      for (const merge of offered) merge.passes = await passesWith(merge.report, cwd, options.test);
      const counts = {
        Groups: groups.length,
        'Model-labelled': groups.filter(({ id }) => labels.has(id)).length,
        'Worth acting on': groups.filter(({ id }) => labels.get(id)).length,
        'Exact or renamed': merges.length,
        'Merges offered': offered.length,
        'Of those, likely preserved': offered.filter(({ report }) => report.verdict === 'preserved').length,
        'Of those, with the tests passing': offered.filter((each) => each.passes).length,
      };
      printTable(
        [basename(project), 'Count'],
        Object.entries(counts).map(([title, count]) => [title, String(count)]),
      );
      if (options.answers)
        writeJsonLines(
          options.answers,
          groups.map((group) => ({ ...group, ...merges.find(({ id }) => id === group.id) })),
        );
    } finally {
      await pool.close();
      rmSync(scratch, { recursive: true, force: true });
    }
  });

const passes = async (cwd: string, [command = '', ...args]: string[]): Promise<boolean> =>
  (await runProgram({ command, args, cwd, env: { ...process.env, PYTHONDONTWRITEBYTECODE: '1' }, seconds: 1800 }))
    .status === 0;

async function passesWith({ edits = [] }: CloneEdit, cwd: string, test: string[]): Promise<boolean> {
  const files = edits.map((edit) => ({
    edit,
    path: join(cwd, edit.location.file),
    text: readFileSync(join(cwd, edit.location.file), 'utf8'),
  }));
  try {
    for (const { edit, path, text } of files) {
      const edited = applyEdit(text.replaceAll('\r\n', '\n'), edit);
      if (edited === undefined) throw new Error(`The merge does not apply to ${edit.location.file}.`);
      writeFileSync(path, edited);
    }
    return await passes(cwd, test);
  } finally {
    for (const { path, text } of files) writeFileSync(path, text);
  }
}
