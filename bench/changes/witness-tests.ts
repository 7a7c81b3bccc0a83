import { execFileSync } from 'node:child_process';
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import * as z from 'zod';
import { RunnerPool } from '../../engine/experiments/runner-pool';
import { checkChanges } from '../../engine/features/changes/check-changes';
import { exportWitness } from '../../engine/features/changes/export-witness';
import type { Witness, WitnessTest } from '../../engine/reports/check';
import { readJsonLines } from '../common/json-lines';
import { printTable } from '../common/table';
import { share } from './scores';

const textsSchema = z.record(z.string(), z.string());
/** A small repository, and the files that were then edited. One with a `command` counts only if that is `check`. */
const editSchema = z.object({
  id: z.string(),
  command: z.string().default('check'),
  commits: z.array(textsSchema),
  edited: textsSchema,
});
export type ProjectEdit = z.infer<typeof editSchema>;

export interface EditSetting {
  folder: string;
  python?: string;
  /** A `node_modules` that has what the projects need. */
  modules?: string;
}

export function writeTexts(root: string, texts: Record<string, string>): void {
  for (const [name, text] of Object.entries(texts)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), text);
  }
}

export function commitAll(cwd: string): void {
  const git = (...args: string[]) =>
    execFileSync('git', ['-c', 'user.name=Bench', '-c', 'user.email=bench@example.org', ...args], { cwd });
  git('init', '--quiet');
  git('add', '--all');
  git('commit', '--quiet', '--no-gpg-sign', '--allow-empty', '--message', 'Baseline');
}

/** The repository as it was before its edit. */
export function layOut({ id, commits }: ProjectEdit, { folder, modules }: EditSetting): string {
  const cwd = join(folder, id);
  for (const texts of commits) writeTexts(cwd, texts);
  commitAll(cwd);
  writeFileSync(join(cwd, '.git', 'info', 'exclude'), 'node_modules\n');
  if (modules && commits.some((texts) => 'package.json' in texts))
    symlinkSync(resolve(modules), join(cwd, 'node_modules'));
  return cwd;
}

export async function readEdits(file: string, wanted: RegExp): Promise<ProjectEdit[]> {
  const edits: ProjectEdit[] = [];
  for await (const edit of readJsonLines(file, editSchema))
    if (wanted.test(edit.id) && edit.command.startsWith('check')) edits.push(edit);
  return edits;
}

/** How many witnesses become a test that passes on the old code and fails on the new. */
export async function measureWitnessTests(edits: ProjectEdit[], setting: EditSetting): Promise<object[]> {
  const pool = new RunnerPool();
  const rows: { id: string; file: string; name: string; witness: Witness; test: WitnessTest }[] = [];
  try {
    for (const edit of edits) {
      const cwd = layOut(edit, setting);
      writeTexts(cwd, edit.edited);
      const request = { cwd, overrides: { python: { interpreter: setting.python } } };
      const { functions } = await checkChanges({ ...request, paths: [] }, { pool });
      for (const { name, location, witness } of functions) {
        if (!witness) continue;
        const test = await exportWitness({ ...request, file: location.file, function: name }, { pool });
        console.error(
          `${edit.id} ${location.file} ${name} (${witness.source}): ${test.outcome === 'offered' ? test.outcome : test.reason}`,
        );
        rows.push({ id: edit.id, file: location.file, name, witness, test });
      }
    }
  } finally {
    await pool.close();
  }
  const groups = Object.entries({
    All: rows,
    Python: rows.filter(({ file }) => file.endsWith('.py')),
    'TypeScript and JavaScript': rows.filter(({ file }) => !file.endsWith('.py')),
    ...Object.fromEntries(
      ['recorded', 'constructed', 'invented'].map((source) => [
        `With ${source} inputs`,
        rows.filter(({ witness }) => witness.source === source),
      ]),
    ),
  });
  printTable(
    ['Witnesses', 'Became a test'],
    groups.map(([name, some]) => [
      name,
      share(some.filter(({ test }) => test.outcome === 'offered').length, some.length),
    ]),
  );
  return rows;
}
