import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { auditClones } from '../../engine/features/clones/audit/audit-clones';
import type { DetectorAudit } from '../../engine/reports/clone-audit';
import { printTable } from '../common/table';
import { checkImport, checkMerge } from './check-labels';

/** The columns of the published table, with the number of decimals that it gives. */
const columns: [title: string, decimals: number, of: (audit: DetectorAudit) => number | null][] = [
  ['F1 %', 2, ({ f1 }) => f1 && 100 * f1],
  ['Alignment %', 2, ({ alignment }) => alignment],
  ['Confounding, core', 3, ({ confounding }) => confounding.core],
  ['Confounding, all', 3, ({ confounding }) => confounding.all],
  ['Consistency', 2, ({ consistency }) => consistency],
  ['ACE', 3, ({ ace }) => ace.aggregate.effect],
];

/** Checks the audit, the merge of people's labels and their import against a study's own results. */
export async function reproduceStudy(data: string): Promise<void> {
  if (existsSync(join(data, 'predictions.csv')) && !(await compareAudit(data))) process.exitCode = 1;
  if (!existsSync(join(data, 'pairs.jsonl'))) return;
  await checkMerge(data);
  if (existsSync(join(data, 'raw-labels'))) await checkImport(data);
}

async function compareAudit(data: string): Promise<boolean> {
  const { detectors, problem } = await auditClones({ cwd: data, pairs: 'predictions.csv' });
  if (problem) throw new Error(`${problem.cause} ${problem.cure}`);
  const published = publishedTable(join(data, 'README.md'));
  let [compared, equal] = [0, 0];
  const rows = detectors.map((audit) => [
    `${audit.rank}. ${audit.name}`,
    ...columns.map(([title, decimals, of]) => {
      const own = of(audit)?.toFixed(decimals) ?? 'no data';
      const theirs = published
        .get(audit.name)
        ?.get(title)
        ?.replace(/\s*\(.*/, '');
      if (theirs === undefined) return own;
      const isEqual = own === theirs || Number(own) === Number(theirs);
      compared++;
      equal += Number(isEqual);
      return `${own} ${isEqual ? '=' : '≠'} ${theirs}`;
    }),
  ]);
  printTable(['Inquest, then published', ...columns.map(([title]) => title)], rows);
  console.log(
    compared > 0
      ? `${equal} of ${compared} published figures are reproduced.`
      : 'README.md has no table to compare with.',
  );
  return equal === compared;
}

/** The cells of the Markdown table that has a column for alignment, by model and column. */
function publishedTable(file: string): Map<string, Map<string, string>> {
  const tables = existsSync(file) ? (readFileSync(file, 'utf8').match(/(^\|.*\r?\n?)+/gm) ?? []) : [];
  const lines =
    tables
      .find((table) => table.includes('Alignment'))
      ?.trim()
      .split('\n') ?? [];
  const [header = [], , ...rows] = lines.map((line) =>
    line
      .split('|')
      .slice(1, -1)
      .map((cell) => cell.trim()),
  );
  return new Map(rows.map((row) => [row[0] ?? '', new Map(header.map((title, at) => [title, row[at] ?? '']))]));
}
